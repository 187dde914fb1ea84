"""Text to a tree, recovering statement by statement."""
