"""Answers that speak of families, and so cost the same at any size.

Each is worked out on a new `Structure`, and raises `MustUnroll` where that cannot be done.
"""
