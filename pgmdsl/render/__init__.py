"""Findings as text, JSON, HTML and drawings."""
