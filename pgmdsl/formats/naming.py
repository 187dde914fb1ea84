"""Gives a name that a format cannot hold a readable stand-in, different from every other name."""

import re
from collections.abc import Callable, Sequence
from unicodedata import combining, normalize

from pgmdsl.syntax.symbols import GREEK

_SPELT_OUT = {letter: name for name, letter in GREEK.items()} | {
    "<": "_lt_",
    ">": "_gt_",
    "=": "_eq_",
    "+": "_plus_",
    "%": "_percent_",
    "'": "_prime_",
}


def fitted(names: Sequence[str], holds: Callable[[str], object], prefix: str) -> list[str]:
    """`holds` must accept ASCII letters, digits and underscores that follow `prefix`."""
    taken = set(names)
    tries: dict[str, int] = {}

    def stand_in(name: str) -> str:
        base = _in_ascii(name) or prefix
        if not holds(base):
            base = f"{prefix}_{base}"
        found = base
        while found in taken or not holds(found):
            tries[base] = tries.get(base, 1) + 1
            found = f"{base}_{tries[base]}"
        taken.add(found)
        return found

    return [name if holds(name) else stand_in(name) for name in names]


def _in_ascii(name: str) -> str:
    letters = normalize("NFKD", re.sub(r"(?<!\w)-(?=[0-9])", "minus_", name))
    spelt = "".join(_SPELT_OUT.get(letter, letter) for letter in letters if not combining(letter))
    return re.sub(r"[^A-Za-z0-9]+", "_", spelt).strip("_")
