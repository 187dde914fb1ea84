"""Whether an unknown name could be a slip for a random variable, and so must be refused."""

import re

from pgmdsl.program.families import Families
from pgmdsl.syntax.spellings import GREEK

_SHORTEST_NEAR_MISS = 4
_MOST_NAMES_COMPARED = 2000
_GREEK_NAMES = {letter: name for name, letter in GREEK.items()}


def could_be_slip(name: str, random: Families, has_siblings: bool = True) -> bool:
    """As `theta` is for `θ`, `b1` for `b_1`, `Rain` or `rian` for `rain`, and `b3` beside `b1`."""
    stem = re.sub(r"(?<=[^\d_])\d+\Z", "", name)
    twin = GREEK.get(name) or _GREEK_NAMES.get(name) or ""
    if random.has_stem(twin) or (stem != name and stem in random.indexed):
        return True
    if len(name) < 2 or len(random.single) > _MOST_NAMES_COMPARED:
        return False
    others = [other for other in random.stems() if other != name]
    if (
        stem != name
        and has_siblings
        and any(re.fullmatch(rf"{re.escape(stem)}\d+", o) for o in others)
    ):
        return True
    return any(_is_near(name, other) for other in others if abs(len(other) - len(name)) <= 2)


def _is_near(name: str, other: str) -> bool:
    if "_" in name[:2] or "^" in name or "'" in name:  # `σ_a` beside `σ_b` is a way of naming
        return False
    name, other = name.casefold(), other.casefold()
    if name == other or (len(name) > 2 and sorted(name) == sorted(other)):
        return True
    same_start = name.rpartition("_")[0] and name.rpartition("_")[0] == other.rpartition("_")[0]
    is_numbered = re.sub(r"[\d_]", "", name) == re.sub(r"[\d_]", "", other)
    if len(name) < _SHORTEST_NEAR_MISS or name[0] != other[0] or is_numbered:
        return False
    if (same_start and len(name.rpartition("_")[2]) < 3) or name.rpartition("_")[0] == other:
        return False
    from rapidfuzz.distance import OSA

    allowed = 1 if len(name) < 2 * _SHORTEST_NEAR_MISS else 2
    return OSA.distance(name, other, score_cutoff=allowed) <= allowed
