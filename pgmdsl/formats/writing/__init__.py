"""What the writers of other formats share."""
