"""A program at given sizes, as columns of integers; and tables."""
