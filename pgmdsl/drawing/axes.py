"""The directions in which an indexed model repeats itself.

In `P(o[t] | q[t])` one counter indexes both families, so they lie along one axis. Any other loop
over either family runs along that axis too.
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from pgmdsl.drawing.picture import Look
from pgmdsl.ground.factorization import Factorization
from pgmdsl.ground.factors import Factor, Written
from pgmdsl.program.families import Family, Key
from pgmdsl.program.terms import NOWHERE, Counter, Index, Size, Term
from pgmdsl.program.values import value_of

Kind = Family | Factor  # some variables, or the instances of a written factor


class Member(NamedTuple):
    """A variable, an input or one instance of a factor."""

    family: Kind
    key: Key
    look: Look


class Axis:
    def __init__(self) -> None:
        self.counters: list[Counter] = []
        self.whole: Counter | None = None  # one that runs over all of a family
        self.is_sequence = False  # some factor steps along it, as `q[t-1]` does
        self.singled_out: set[int] = set()  # values that a factor names outright
        self.sizes: set[str] = set()  # those on which its ends depend
        self.names: dict[int, Index] = {}  # values at which a loop starts or ends, as written


class Axes:
    def __init__(self, model: Factorization) -> None:
        self._axes: dict[Hashable, Axis] = {}  # of each counter, and each position in a family
        if model.is_indexed:
            uses = list(_uses(model))
            self._tie(uses)
            for use in uses:
                self._learn(model, use)

    def of(self, member: Member) -> tuple[Axis, ...]:
        """One for each part of its key."""
        family = member.family
        if isinstance(family, Factor):
            return tuple(map(self.along, family.counters))
        return tuple(self.along((family, place)) for place in range(len(member.key)))

    def along(self, slot: Hashable) -> Axis:
        return self._axes.get(slot) or self._axes.setdefault(slot, Axis())

    def _tie(self, uses: Iterable["_Use"]) -> None:
        from networkx.utils import UnionFind

        sets: UnionFind[Hashable] = UnionFind()
        for use in uses:
            if len(counters := use.value.counters()) == 1:
                sets.union(use.slot, *counters)
        for slots in sets.to_sets():
            self._axes.update(dict.fromkeys(slots, Axis()))

    def _learn(self, model: Factorization, use: "_Use") -> None:
        axis, index = self.along(use.slot), use.value
        if not index.counters():
            axis.singled_out.add(value := value_of(index, model.constants, NOWHERE))
            if index.multiples:
                axis.names.setdefault(value, index)
        ends = (end for each in index.counters() for end in (each.low, each.high))
        atoms = (atom for each in (index, *ends) for atom in each.atoms())
        axis.sizes.update(atom.name for atom in atoms if isinstance(atom, Size))
        if not (shifted := index.shifted_counter()):
            return
        counter, shift = shifted
        axis.counters.append(counter)
        fixed = (end.plus(shift) for end in (counter.low, counter.high) if not end.counters())
        axis.names = {value_of(end, model.constants, NOWHERE): end for end in fixed} | axis.names
        if shift != Index(0) or use.is_slice:
            axis.is_sequence = True
        elif not axis.whole:
            family = model.variables.members.get(use.slot[0], ())
            if len(set(use.factor.members(use.column))) == len(family):
                axis.whole = counter


class _Use(NamedTuple):
    """An index in a written factor."""

    factor: Factor
    column: int
    slot: tuple[Family, int]
    value: Index
    is_slice: bool


def _uses(model: Factorization) -> Iterator[_Use]:
    for factor in model.factors:
        terms: Sequence[Term] = factor.site.terms if isinstance(factor.site, Written) else ()
        for column, term in enumerate(terms):
            for place, position in enumerate(term.positions):
                is_slice = not isinstance(position, Index)
                for index in [position] if isinstance(position, Index) else position.ends():
                    if not index.selectors():
                        yield _Use(factor, column, (term.family, place), index, is_slice)
        if not terms and not factor.is_ragged:
            for column, variable in enumerate(factor.scope(0)):
                for place, value in enumerate(model.variables.keys[variable]):
                    slot = model.variables.family_of[variable], place
                    yield _Use(factor, column, slot, Index(value), False)
