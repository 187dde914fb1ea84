"""Looks terms up: what each one means, and its variables in every instance of a loop.

An input's number is stored as its complement (`~n`), so inputs are the negative entries.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import chain, islice, product
from operator import itemgetter
from typing import NamedTuple

from pgmdsl.diagnostics import Span
from pgmdsl.graph.graph import Scope
from pgmdsl.model.factors import Column
from pgmdsl.model.loops import Batch, Budget, batches, measure, needed
from pgmdsl.model.scope import unbound
from pgmdsl.model.terms import Counter, Index, Mention, Part, Stretch, Term, fixed_values, stem_of
from pgmdsl.model.variables import Key, Variables

_MOST_SELECTING_PARTS = 12


class Missing(Exception):
    """No factor defines a name."""

    def __init__(self, name: str, span: Span, instance: dict[Counter, int] | None = None) -> None:
        super().__init__(name)
        self.name, self.span, self.instance = name, span, instance or {}


class Cells(NamedTuple):
    """An argument's variables in each instance: one number each, or a tuple each if ragged."""

    column: Column
    is_ragged: bool

    def ragged(self) -> Sequence[Scope]:
        return self.column if self.is_ragged else list(zip(self.column))

    def members(self) -> Iterator[int]:
        if self.is_ragged:
            return chain.from_iterable({id(cell): cell for cell in self.column}.values())
        return iter(self.column)


def is_open(term: Term) -> bool:
    """Whether the term takes whatever members there are, and so can define none."""
    stretches = (position for position in term.positions if isinstance(position, Stretch))
    return bool(term.selectors()) or any(len(stretch.ends()) < 2 for stretch in stretches)


def written_name(term: Term) -> str:
    """The name up to its first index that is not a plain number."""
    pieces = []
    for part in term.parts:
        if not isinstance(part, str) and (isinstance(part, Stretch) or part.multiples):
            break
        pieces.append(part if isinstance(part, str) else str(part.offset))
    return "_".join(pieces) + term.primes * (len(pieces) == len(term.parts))


class Resolver:
    def __init__(self, variables: Variables, inputs: Variables) -> None:
        self.variables, self.inputs = variables, inputs
        self.budget = Budget()
        self.selected: set[str] = set()  # the stems of families that a variable selects from
        self.used_inputs: set[str] = set()  # stems
        self.input_keys: dict[int, set[Key]] = {}  # the members named, of each input
        self._groups: dict[tuple[str, tuple[int, ...]], dict[Key, list[Key]]] = {}

    def is_input(self, term: Term) -> bool:
        return not self.variables.shapes_under(term.shape) and self.knows(term)

    def knows(self, term: Term) -> bool:
        shape = term.shape
        return bool(
            self.variables.shapes_under(shape)
            or self.inputs.shapes_under(shape)
            or stem_of(shape) in self.inputs.members
        )

    def meaning(self, mention: Mention) -> list[Term]:
        """The term itself or, if it selects, what it selects from and then the selectors."""
        term, span = mention
        if not term.selectors() and self.knows(term):
            return [term]
        picked = self.with_selectors(term)
        found = []
        for selector in picked.selectors():
            if len(selector.parts) == 1 and not self.knows(selector):
                raise unbound(written_name(selector), span)
            found += self.meaning(Mention(selector, span))
        every = (Stretch() if _selects(part) else part for part in picked.parts)
        one = (part for part in picked.parts if not _selects(part))
        for source in Term(tuple(every), picked.primes), Term(tuple(one), picked.primes):
            if found and self.knows(source):
                if len(source.parts) == len(picked.parts):
                    self.selected.add(source.stem)
                return [source, *found]
        raise Missing(written_name(term), span)

    def with_selectors(self, term: Term) -> Term:
        """Reads `μ_z` as `μ[z]`, wherever `z` is known."""
        parts = list(term.parts)
        place = 1
        while place < len(parts) <= _MOST_SELECTING_PARTS:
            for end in (
                range(len(parts), place, -1)
                if isinstance(parts[place], str) and parts[place]
                else ()
            ):
                if self.knows(selector := Term(tuple(parts[place:end]))):
                    parts[place:end] = [Index.of(selector)]
                    break
            place += 1
        return Term(tuple(parts), term.primes)

    def define(
        self, table: Variables, mentions: Sequence[Mention], counters: Sequence[Counter]
    ) -> list[Cells]:
        """Add the variables that closed terms name, and return their cells."""
        shapes = [term.shape for term, _ in mentions]
        columns: list[list[object]] = [[] for _ in mentions]
        for batch in batches(counters, mentions[0].span) if mentions else ():
            listed = [_keys(term, batch._replace(span=span)) for term, span in mentions]
            by_shape: dict[str, list[list[Key]]] = {}
            for shape, (keys, _) in zip(shapes, listed):
                by_shape.setdefault(shape, []).append(keys)
            for shape, key_lists in by_shape.items():
                table.define_all(shape, chain.from_iterable(key_lists))
            for shape, column, (keys, lengths) in zip(shapes, columns, listed):
                members = table.members.get(shape, {})
                column += _grouped(list(map(members.__getitem__, keys)), lengths)
        return [Cells(c, _has_stretch(term)) for c, (term, _) in zip(columns, mentions)]

    def named(self, mention: Mention, counters: Sequence[Counter]) -> Cells:
        """For a term outside a factor, where nothing selects."""
        for selector in mention.term.selectors():
            raise unbound(written_name(selector), mention.span)
        if not self.knows(mention.term):
            raise Missing(written_name(mention.term), mention.span)
        return self.cells(mention, counters)

    def listed(self, mention: Mention, counters: Sequence[Counter]) -> Iterator[int]:
        """All that a term names, over the loops that it uses."""
        counters = needed(counters, mention.term.counters())
        if not measure(counters, [mention.term], mention.span, self.budget):
            return iter(())
        return self.named(mention, counters).members()

    def cells(self, mention: Mention, counters: Sequence[Counter]) -> Cells:
        """For a term that `meaning` gave."""
        term, span = mention
        self.used_inputs.add(term.stem)
        shapes = self.variables.shapes_under(term.shape)
        is_exact = not is_open(term) and shapes in ([], [term.shape])
        if not shapes and not (is_exact and self._names_inputs(term)):
            whole = self.inputs.members.get(term.stem, {}).get(())
            members = self.inputs.family(term.stem % ()) if whole is None else [whole]
            cell = tuple(~member for member in members)
            return Cells([cell] * sum(batch.size for batch in batches(counters, span)), True)
        column: list[object] = []
        for batch in batches(counters, span):
            column += self._exact(term, batch) if is_exact else self._matching(term, shapes, batch)
        return Cells(column, not is_exact or _has_stretch(term))

    def _names_inputs(self, term: Term) -> bool:
        return term.shape in self.inputs.members or term.stem in self.inputs.members

    def _exact(self, term: Term, batch: Batch) -> Sequence[object]:
        shape = term.shape
        keys, lengths = _keys(term, batch)
        found = list(map(self.variables.members.get(shape, {}).get, keys))
        if None in found:
            inputs = self.inputs.members.get(shape, {})
            whole = self.inputs.members.get(stem_of(shape), {}).get(())
            for place, key in enumerate(keys):
                if found[place] is None:
                    number = inputs.get(key, whole)
                    if number is None:
                        rows = chain.from_iterable([r] * n for r, n in enumerate(lengths or []))
                        row = next(islice(rows, place, None), place)
                        raise Missing(shape % key, batch.span, batch.instance(row))
                    found[place] = ~number
                    self.input_keys.setdefault(number, set()).add(key)
        return _grouped(found, lengths)

    def _matching(self, term: Term, shapes: list[str], batch: Batch) -> list[Scope]:
        """For a term with an open end, or with fewer indices than the members have."""
        positions = term.positions
        fixed = tuple(n for n, position in enumerate(positions) if isinstance(position, Index))
        limits = [
            (n, [batch.evaluate(end) if end else [default] * batch.size for end, default in ends])
            for n, position in enumerate(positions)
            if isinstance(position, Stretch) and position.ends()
            for ends in [((position.low, -(10**19)), (position.high, 10**19))]
        ]
        values = [batch.evaluate(p) for p in positions if isinstance(p, Index)]
        groups = [self._grouped_by(shape, fixed) for shape in shapes]
        is_sorted = bool(limits) and all(n in fixed for n in range(limits[0][0]))
        known: dict[tuple[Key, Key], Scope] = {}
        cells = []
        for row in range(batch.size):
            key = tuple(column[row] for column in values)
            bounds = tuple(end[row] for _, ends in limits for end in ends)
            if (cell := known.get((key, bounds))) is None:
                if not any(key in group for group in groups):
                    name = written_name(term.substitute(fixed_values(batch.instance(row))))
                    raise Missing(name, batch.span, batch.instance(row))
                cell = ()
                for shape, group in zip(shapes, groups):
                    keys = group.get(key, [])
                    for turn, (n, (lows, highs)) in enumerate(limits):
                        keys = _between(keys, n, lows[row], highs[row], is_sorted and not turn)
                    cell += tuple(map(self.variables.members[shape].__getitem__, keys))
                known[key, bounds] = cell
            self.budget.spend(len(cell), batch.span)
            cells.append(cell)
        return cells

    def _grouped_by(self, shape: str, fixed: tuple[int, ...]) -> dict[Key, list[Key]]:
        if (shape, fixed) not in self._groups:
            keys = sorted(self.variables.members[shape])
            groups = self._groups[shape, fixed] = {} if fixed else {(): keys}
            for key in keys if fixed else ():
                groups.setdefault(tuple(key[n] for n in fixed), []).append(key)
        return self._groups[shape, fixed]


def _between(keys: list[Key], place: int, low: int, high: int, is_sorted: bool) -> list[Key]:
    if not is_sorted:
        return [key for key in keys if low <= key[place] <= high]
    index = itemgetter(place)
    return keys[bisect_left(keys, low, key=index) : bisect_right(keys, high, key=index)]


def _selects(part: Part) -> bool:
    return isinstance(part, Index) and bool(part.selectors())


def _has_stretch(term: Term) -> bool:
    return any(isinstance(part, Stretch) for part in term.parts)


def _keys(term: Term, batch: Batch) -> tuple[list[Key], list[int] | None]:
    """A closed term's keys in each instance, end to end; for a slice, also how many in each."""
    positions = term.positions
    if not positions:
        return [()] * batch.size, None
    if not _has_stretch(term):
        return list(zip(*map(batch.evaluate, term.indices()))), None
    axes = []
    for position in positions:
        low, high = [position] * 2 if isinstance(position, Index) else position.ends()
        spans = map(range, batch.evaluate(low), batch.evaluate(high.plus(1)))
        is_reversed = isinstance(position, Stretch) and position.is_reversed
        axes.append([span[::-1] for span in spans] if is_reversed else list(spans))
    keys: list[Key] = []
    lengths = []
    for row in zip(*axes):
        before = len(keys)
        keys += product(*row) if all(row) else ()
        lengths.append(len(keys) - before)
    return keys, lengths


def _grouped(numbers: Sequence[object], lengths: list[int] | None) -> Sequence[object]:
    if lengths is None:
        return numbers
    rest = iter(numbers)
    return [tuple(islice(rest, length)) for length in lengths]
