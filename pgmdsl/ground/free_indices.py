"""The values worth trying for a claim's free indices, in a model that is unrolled."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from pgmdsl.ground.factorization import Factorization
from pgmdsl.ground.loops import Loops
from pgmdsl.program.families import Family
from pgmdsl.program.program import SymbolicClaim
from pgmdsl.program.terms import Counter, Index, fixed_values
from pgmdsl.program.values import value_of


class _Use(NamedTuple):
    """An index of a term."""

    written: Index
    family: Family
    place: int
    is_point: bool  # not the end of a slice


def are_bounded(claim: SymbolicClaim) -> bool:
    """Whether `assignments` leaves out nothing that the claim says."""
    return all(uses for _, uses in _bounding_uses(claim))


def assignments(claim: SymbolicClaim, model: Factorization) -> Iterator[dict[Counter, int]]:
    """Each pass of the claim's loops, with each value that lets a free index name something."""
    order = _bounding_uses(claim)
    extents = {
        (use.family, use.place): _extent(model, use.family, use.place) for use in _uses(claim)
    }
    farthest = max((abs(end) for extent in extents.values() for end in extent), default=0)

    def candidates(counter: Counter, uses: Sequence[_Use], known: Mapping[Counter, int]) -> range:
        ends: list[int] = []
        for index, family, place, is_point in uses:
            weight = dict(index.multiples)[counter]
            rest = index.substitute(fixed_values({**known, counter: 0}))
            shift, (low, high) = value_of(rest, model.constants, claim.span), extents[family, place]
            margin = 0 if is_point else 1  # a slice that is just empty
            ends += (low - margin - shift) // weight, -((shift - high - margin) // weight)
            ends += (high + margin - shift) // weight, -((shift - low + margin) // weight)
        return range(min(ends), max(ends) + 1) if ends else range(2 * farthest + 2)

    def extended(known: dict[Counter, int], depth: int) -> Iterator[dict[Counter, int]]:
        if depth == len(order):
            yield known
            return
        values = candidates(*order[depth], known)
        for part in (
            range(max(values.start, 1), values.stop),
            range(min(values[-1], 0), values.start - 1, -1),
        ):
            for value in part:
                yield from extended({**known, order[depth][0]: value}, depth + 1)

    for batch in Loops(claim.counters, model.constants, claim.span).batches():
        for row in range(batch.size):
            yield from extended(batch.instance(row), 0)


def _extent(model: Factorization, family: Family, place: int) -> tuple[int, int]:
    tables = model.variables, model.inputs
    keys = [key[place] for table in tables for key in table.members.get(family, ())]
    return min(keys, default=1), max(keys, default=1)


def _uses(claim: SymbolicClaim) -> Iterator[_Use]:
    for term in (each.term for each in claim.arguments() if not each.is_fixed):
        for place, position in enumerate(term.positions):
            if isinstance(position, Index):
                yield _Use(position, term.family, place, True)
            else:
                yield from (_Use(end, term.family, place, False) for end in position.ends())


def _bounding_uses(claim: SymbolicClaim) -> list[tuple[Counter, list[_Use]]]:
    """The free indices in an order in which each is bounded by some uses, where it can be.

    One member that must exist bounds an index. Slices bound it only all together, and only when
    the rest of each of their ends is known.
    """
    uses, found = list(_uses(claim)), []
    waiting = list(claim.free)

    def bounding(counter: Counter) -> list[_Use]:
        own = [use for use in uses if counter in use.written.counters()]
        weights = [(use, dict(use.written.multiples).get(counter, 0)) for use in own]
        solved = [
            use
            for use, weight in weights
            if weight
            and use.written.plus(Index.of(counter), -weight).counters().isdisjoint(waiting)
        ]
        if points := [use for use in solved if use.is_point]:
            return points[:1]
        return solved if len(solved) == len(own) else []

    while waiting:
        options = [(counter, bounding(counter)) for counter in waiting]
        found.append(next((option for option in options if option[1]), options[0]))
        waiting.remove(found[-1][0])
    return found
