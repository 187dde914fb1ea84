"""Text to trees: `tokens`, then `typesetting`, `statements` and `parser`."""
