"""Diagnostics, for people and for other programs."""
