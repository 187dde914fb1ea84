"""The mathematics, on integers. Nothing here knows of text, names or files."""
