"""A group's blanket and full conditional, in terms of its members' own indices.

To see a written factor from `q[t]`, solve the argument that it stands in for the factor's counters:
in `P(q[s] | q[s-1])`, the second argument gives s = t + 1. The counters that stay unsolved become a
product, and what could not be solved becomes a condition on that product.
"""

from collections.abc import Iterator, Sequence
from itertools import chain, count
from typing import NamedTuple

from pgmdsl.analysis.member_groups import Box, MemberGroup, Slot, boxes
from pgmdsl.ground.factorization import Factorization
from pgmdsl.ground.factors import Factor, Written
from pgmdsl.program.families import Family
from pgmdsl.program.terms import NOWHERE, Counter, Index, Size, Stretch, Term
from pgmdsl.program.values import Batch, value_of

_NEAR_THE_END = 3


class Condition(NamedTuple):
    left: Index
    relation: str  # "=" or "≤"
    right: Index

    def counters(self) -> set[Counter]:
        return self.left.counters() | self.right.counters()


class View(NamedTuple):
    """The instances of a factor that hold a member, in one of its arguments."""

    slot: Slot
    values: dict[Counter, Index]  # for each of the factor's counters
    free: tuple[Counter, ...]
    conditions: tuple[Condition, ...]


class Neighbour(NamedTuple):
    """Part of a blanket: a term, for each value of some counters that meets the conditions."""

    role: str  # "parents", "children", "co-parents" or "neighbours"
    term: Term
    free: tuple[Counter, ...] = ()
    conditions: tuple[Condition, ...] = ()
    includes_itself: bool = False  # the member is not in its own blanket


class Pattern:
    def __init__(self, model: Factorization, group: MemberGroup, is_symbolic: bool = True) -> None:
        self.model, self.group, self._is_symbolic = model, group, is_symbolic
        keys = list(map(model.variables.keys.__getitem__, group.members))
        self._keys, self._boxes = keys, boxes(keys)
        self.letters: dict[int, Counter] = {}  # for each index in which the members differ
        self.own: list[Index] = []
        for place, value in enumerate(keys[0]):
            if all(box[place] == (value, value) for box in self._boxes):
                self.own.append(self._symbolic(place, value))
            else:
                self.letters[place] = Counter(self._letter(place), Index(0), Index(0))
                self.own.append(Index.of(self.letters[place]))
        self.term = Term.of(model.variables.family_of[group.members[0]], self.own)

    def _written_at(self, place: int) -> Iterator[tuple[Counter, Index]]:
        """Each `t + c` that a factor writes for this index of the family."""
        for factor, column, _ in self.group.slots:
            if isinstance(factor.site, Written):
                for position in factor.site.terms[column].positions[place : place + 1]:
                    if isinstance(position, Index) and (shifted := position.shifted_counter()):
                        yield shifted

    def _letter(self, place: int) -> str:
        return self._unused(chain((c.name for c, _ in self._written_at(place)), "ijklm"), ())

    def _unused(self, wishes: Iterator[str], others: Sequence[Counter]) -> str:
        taken = {c.name for c in (*self.letters.values(), *others)} | self.model.constants.keys()
        spare = (f"i{number}" for number in count(1))
        return next(name for name in chain(wishes, spare) if name not in taken)

    def _symbolic(self, place: int, value: int) -> Index:
        """99 as `T-1`, where the family runs to about `T`."""
        for counter, _ in self._written_at(place) if self._is_symbolic else ():
            top = counter.high.plus(-counter.high.offset)
            if not top.counters() and any(isinstance(atom, Size) for atom in top.atoms()):
                gap = value - value_of(top, self.model.constants, NOWHERE)
                if abs(gap) <= _NEAR_THE_END and -gap < value - 1:
                    return top.plus(gap)
        return Index(value)

    def ranges(self) -> Iterator[list[Counter]]:
        """The members: those of the first list of ranges, and of the second, and so on."""
        if len(self._boxes) > 1 and (written := self._written_ranges()):
            yield written
        elif self.letters:
            yield from map(self._box_ranges, self._boxes)

    def _box_ranges(self, box: Box) -> list[Counter]:
        return [
            Counter(letter.name, self._symbolic(place, low), self._symbolic(place, high))
            for place, letter in self.letters.items()
            for low, high in [box[place]]
        ]

    def _written_ranges(self) -> list[Counter]:
        """The loops of the members' conditional, if it defines them and no others."""
        factor, column, _ = self.group.slots[0]
        if (
            isinstance(factor.site, Written)
            and column < factor.heads
            and len(factor) == len(self._keys)
        ):
            loops = factor.counters
            names = [letter.name for letter in self.letters.values()]
            if factor.site.terms[column].positions == list(map(Index.of, loops)):
                return list(loops) if names == [counter.name for counter in loops] else []
        return []

    def may_repeat(self, slot: Slot) -> bool:
        """Whether some of a slot's instances may also be those of an earlier slot."""
        site = slot.factor.site
        if not isinstance(site, Written) or not site.has_overlaps:
            return False
        return any(s.factor is slot.factor and s.column < slot.column for s in self.group.slots)

    def views(self) -> Iterator[View]:
        return map(self._view, self.group.slots)

    def _view(self, slot: Slot) -> View:
        site = slot.factor.site
        if not isinstance(site, Written) or not site.loops.counters:
            return View(slot, {}, (), ())
        values: dict[Counter, Index] = {}
        conditions = []
        for position, own in zip(site.terms[slot.column].positions, self.own):
            if isinstance(position, Stretch):
                conditions += [Condition(position.low, "≤", own)] if position.low else []
                conditions += [Condition(own, "≤", position.high)] if position.high else []
            elif (shifted := position.shifted_counter()) and shifted[0] not in values:
                values[shifted[0]] = own.plus(shifted[1], -1)
            else:
                conditions.append(Condition(position, "=", own))
        for counter in values:
            here = Index.of(counter)
            conditions += [Condition(counter.low, "≤", here), Condition(here, "≤", counter.high)]
        free: list[Counter] = []
        for counter in site.loops.counters:
            if counter not in values:
                low, high = counter.low.substitute(values), counter.high.substitute(values)
                variables = self.model.variables
                spare = (c for c in "srjklm" if not variables.families.has_stem(c))
                letters = chain([counter.name], spare)
                free.append(Counter(self._unused(letters, free), low, high))
                values[counter] = Index.of(free[-1])
        stated = (
            Condition(a.substitute(values), r, b.substitute(values)) for a, r, b in conditions
        )
        # A condition on no free counter holds for every member, or it would not be in this slot.
        open_ones = [c for c in stated if not c.counters().isdisjoint(free)]
        kept = tuple(c for c in open_ones if not self._absorb(c, free))
        return View(slot, values, tuple(free), kept)

    def _absorb(self, condition: Condition, free: list[Counter]) -> bool:
        """Make `t ≤ s-1` the lower bound of `s`, if it is tighter for all members or for none."""
        slack = condition.right.plus(condition.left, -1)
        counter, *others = (c for c in free if c in slack.counters())
        weight = dict(slack.multiples).get(counter, 0)
        if others or condition.relation != "≤" or abs(weight) != 1:
            return False
        bound = Index(0).plus(slack.plus(Index.of(counter), -weight), -weight)
        gain = bound.plus(counter.low if weight > 0 else counter.high, -1)
        if not gain.counters().isdisjoint(free):
            return False
        columns = {letter: [key[n] for key in self._keys] for n, letter in self.letters.items()}
        batch = Batch(len(self._keys), columns, self.model.constants, NOWHERE)
        gains = [weight * g for g in batch.evaluate(gain)]
        if max(gains) > 0 and min(gains) >= 0:
            setattr(counter, "low" if weight > 0 else "high", bound)
        return min(gains) >= 0 or max(gains) <= 0

    def neighbours(self) -> Iterator[Neighbour]:
        """The blanket. A variable may be in more than one part."""
        for view in self.views():
            factor, own, empty = view.slot
            for column in range(len(factor.columns)):
                is_several = factor.is_ragged and max(map(len, factor.columns[column])) > 1
                if column not in empty and (column != own or is_several):
                    yield from self._neighbours(view, column)

    def _neighbours(self, view: View, column: int) -> Iterator[Neighbour]:
        factor, own, _ = view.slot
        role = _role(factor, own, column)
        if not isinstance(factor.site, Written) or (not factor.counters and not factor.is_ragged):
            others = (v for v in factor.cell(column, 0) if v != self.group.members[0])
            yield from (Neighbour(role, Term.named(self.model.name(v))) for v in others)
            return
        term = factor.site.terms[column].substitute(view.values)
        used = term.counters()
        if used.isdisjoint(view.free):
            yield Neighbour(role, term, includes_itself=column == own)
        elif self._is_whole_family(view, column, term):
            whole = Term(tuple(p if isinstance(p, str) else Stretch() for p in term.parts))
            yield Neighbour(role, whole, includes_itself=column == own)
        elif sliced := _as_slice(term, view):
            yield Neighbour(role, sliced, includes_itself=column == own)
        else:
            yield Neighbour(role, term, view.free, view.conditions, column == own)

    def _is_whole_family(self, view: View, column: int, term: Term) -> bool:
        factor, variables = view.slot.factor, self.model.variables
        if len(view.free) < len(factor.counters) or view.conditions:
            return False
        if variables.families.named_by(Family(term.stem)) != [term.family]:
            return False
        is_as_written = all(
            (old.low.substitute(view.values), old.high.substitute(view.values))
            == (new.low, new.high)
            for old, new in zip(factor.counters, view.free)
        )
        covers = len(set(factor.members(column))) == len(variables.members[term.family])
        return is_as_written and covers


def _role(factor: Factor, own: int, column: int) -> str:
    if not factor.heads or (column == own < factor.heads):
        return "neighbours"
    if own < factor.heads:
        return "children" if own < column < factor.heads else "parents"
    return "children" if column < factor.heads else "co-parents"


def _as_slice(term: Term, view: View) -> Term | None:
    """`w[d, n]` for `n in 1..N` as `w[d, 1..N]`."""
    free = set(view.free)
    bounds = (counter.low.counters() | counter.high.counters() for counter in view.free)
    if view.conditions or not all(map(free.isdisjoint, bounds)):
        return None
    parts = list(term.parts)
    for place, part in enumerate(parts):
        shifted = part.shifted_counter() if isinstance(part, Index) else None
        if shifted and shifted[0] in free:
            counter, shift = shifted
            free.remove(counter)
            parts[place] = Stretch(counter.low.plus(shift), counter.high.plus(shift))
    sliced = Term(tuple(parts), term.primes)
    return sliced if sliced.counters().isdisjoint(view.free) else None
