"""Whether an unknown name could be a slip for a random variable, and so must be refused."""

import re

from pgmdsl.program.families import Families
from pgmdsl.syntax.spellings import GREEK

_SHORTEST_NEAR_MISS = 4
_MOST_NAMES_COMPARED = 2000
_GREEK_NAMES = {letter: name for name, letter in GREEK.items()}


def could_be_slip(name: str, random: Families) -> bool:
    """As `theta` is for `θ`, `b1` for `b_1`, and `Rain` or `rian` for `rain`."""
    stem = re.sub(r"(?<=[^\d_])\d+\Z", "", name)
    twin = GREEK.get(name) or _GREEK_NAMES.get(name) or ""
    if random.has_stem(twin) or (stem != name and stem in random.indexed):
        return True
    if len(name) < _SHORTEST_NEAR_MISS or len(random.single) > _MOST_NAMES_COMPARED:
        return False
    from rapidfuzz.distance import OSA

    allowed = 1 if len(name) < 2 * _SHORTEST_NEAR_MISS else 2
    return any(
        OSA.distance(name.casefold(), other.casefold(), score_cutoff=allowed) <= allowed
        # `x_in` beside `y_in`, or `beta1` beside `beta2`, is a way of naming.
        and name[0].casefold() == other[0].casefold()
        and re.sub(r"\d", "", name) != re.sub(r"\d", "", other)
        for other in random.stems()
    )
