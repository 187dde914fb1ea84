"""The forms that any result can be written in."""
