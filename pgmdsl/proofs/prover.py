"""Proves a claim for every size and index, or names the smallest at which it may fail."""

from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

import islpy as isl

from pgmdsl.program.program import Program, SymbolicClaim
from pgmdsl.program.terms import Counter, Index
from pgmdsl.proofs import OutOfSteps, folding, reaching
from pgmdsl.proofs.claims import ClaimSets
from pgmdsl.proofs.relations import Point

# isl counts its allocations and pivots. A million take from a tenth of a second to three seconds.
_STEPS_TO_READ = 3_000_000
_STEPS_TO_FOLD = 2_000_000
_STEPS_TO_CLOSE = 1_000_000
_MOST_CHOICES = 12


class Choice(NamedTuple):
    sizes: dict[str, int]
    indices: dict[Counter, int]


class Doubts(NamedTuple):
    choices: list[Choice]  # the smallest. With none, there is no doubt.
    is_exact: bool  # the claim does fail at each


class Prover:
    """For the sizes from `least` up. Every method may raise OutOfSteps."""

    def __init__(self, program: Program, claim: SymbolicClaim, least: Mapping[str, int]) -> None:
        self._claim, self._sets = claim, ClaimSets(program, claim)
        relations = self._relations = self._sets.relations
        with relations.allowing(_STEPS_TO_READ):
            bounds = (f"{relations.sizes[name]} >= {value}" for name, value in least.items())
            self._range = self._sets.range.intersect(relations.where(*bounds)).coalesce()
        self._unproved = list(range(len(claim.separations)))

    @property
    def widened(self) -> list[Index]:
        return self._sets.widened

    def in_range(self, most: int = _MOST_CHOICES) -> list[Choice]:
        """The smallest choices at which the claim says something."""
        with self._relations.allowing(_STEPS_TO_READ):
            return self._choices(self._range, most)

    def lowest_sizes(self) -> dict[str, int]:
        """Below any of these, the claim says nothing. Its range must not be empty."""
        relations = self._relations
        with relations.allowing(_STEPS_TO_READ):
            return {name: relations.least(self._range, p) for name, p in relations.sizes.items()}

    def ill_formed(self) -> list[Choice]:
        """The first pass of its loops, if any, in which a member is missing or sets overlap."""
        with self._relations.allowing(_STEPS_TO_READ):
            return self._choices(self._sets.passes.subtract(self._sets.well_formed), 1)

    def folds(self) -> bool:
        """Whether the quick method proves it. What it does prove is not tried again."""
        with suppress(OutOfSteps), self._relations.allowing(_STEPS_TO_FOLD):
            for place in list(self._unproved):
                if self._folds(place):
                    self._relations.check()
                    self._unproved.remove(place)
        return not self._unproved

    def _folds(self, place: int) -> bool:
        shapes, question = self._sets.shapes, self._sets.graph(place, self._range)
        if reaching.is_walled_in(question):
            return True
        families = dict.fromkeys(term.family for shape in shapes for term in shape.terms)
        return any(
            folding.separates(self._relations, families, question, scales)
            for scales in folding.foldings(shapes, self._claim.separations[place])
        )

    def doubts(self) -> Doubts:
        """Where a path may be open."""
        with self._relations.allowing(_STEPS_TO_CLOSE):
            connected, is_exact = self._connected()
        with self._relations.allowing(_STEPS_TO_READ):
            return Doubts(self._choices(connected, _MOST_CHOICES), is_exact)

    def closed_passes(self) -> Doubts:
        """Passes of the claim's loops in which no path is open at any size.

        These are certain, and it is their absence that is certain only if the result is exact.
        """
        relations = self._relations
        counters = [relations.pinned.counters[counter] for counter in self._claim.counters]
        with relations.allowing(_STEPS_TO_CLOSE):
            connected, is_exact = self._connected()
            closed = self._range.subtract(relations.only(connected, counters))
            return Doubts(self._choices(closed, _MOST_CHOICES), is_exact)

    def _connected(self) -> tuple[isl.Set, bool]:
        found, is_exact = self._relations.where("1 = 0"), not self.widened
        for place in self._unproved:
            reached = reaching.connected(self._sets.graph(place, self._range))
            found = found.union(self._relations.some(reached.nodes))
            is_exact = is_exact and reached.is_exact
        return found.intersect(self._range).coalesce(), is_exact

    def _choices(self, parameters: isl.Set, most: int) -> list[Choice]:
        return list(map(self._choice, self._relations.ascending(parameters, most)))

    def _choice(self, point: Point) -> Choice:
        indices = {counter: point[p] for counter, p in self._relations.pinned.counters.items()}
        return Choice(self._relations.sizes_at(point), indices)
