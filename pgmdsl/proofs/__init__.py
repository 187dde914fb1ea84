"""Proofs about a program for every size at once, on integer sets with the sizes as parameters.

Its modules, but for `loading`, import islpy: ask `is_available` first.
"""

from functools import cache
from importlib.util import find_spec


class OutOfSteps(Exception):
    """An attempt has spent the steps that it was allowed."""


@cache
def is_available() -> bool:
    """islpy has no build for Windows."""
    return find_spec("islpy") is not None
