"""How far an index reaches over its loops when sizes are large, with no loop run."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product

from pgmdsl.program.terms import Atom, Counter, Index, ListItem, Operation, Size, needed

LARGE = 10**6
_SMALL = 100
_MOST_CORNERS = 64


def extremes(index: Index, counters: Sequence[Counter]) -> tuple[int, int]:
    """Its least and greatest value, with all sizes large, and with each far above the others."""
    counters = needed(counters, index.counters())
    indices = [index, *(end for counter in counters for end in (counter.low, counter.high))]
    sizes = sorted({atom for each in indices for atom in each.atoms() if isinstance(atom, Size)})
    choices: list[dict[Atom, int]] = [dict.fromkeys(sizes, LARGE)]
    for large in sizes[:_MOST_CORNERS]:
        choices.append({size: LARGE if size == large else _SMALL for size in sizes})
    values = [_value(index, corner) for each in choices for corner in _corners(counters, each)]
    return min(values), max(values)


def _corners(counters: Sequence[Counter], sizes: dict[Atom, int]) -> Iterator[dict[Atom, int]]:
    """Each way to put every counter at one of its ends."""
    for ends in islice(product(*((c.low, c.high) for c in counters)), _MOST_CORNERS):
        values = dict(sizes)
        for counter, end in zip(counters, ends):
            values[counter] = _value(end, values)
        yield values


def _value(index: Index, values: Mapping[Atom, int]) -> int:
    total = index.offset
    for atom, weight in index.multiples:
        if isinstance(atom, Operation):
            left, right = _value(atom.left, values), _value(atom.right, values)
            quotient, remainder = divmod(left, right or 1)
            total += weight * {"*": left * right, "//": quotient, "%": remainder}[atom.operator]
        else:
            total += weight * values.get(Size(atom.name) if isinstance(atom, ListItem) else atom, 1)
    return total
