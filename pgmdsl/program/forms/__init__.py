"""What each statement is, by its form alone: from trees to written factors."""
