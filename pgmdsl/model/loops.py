"""Runs loops a batch at a time, on columns of integers, within the limit on a model's size."""

import operator
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, repeat
from typing import NamedTuple

from pgmdsl.diagnostics import Fault, Span
from pgmdsl.model.terms import Atom, Counter, Index, Lookup, Named, Operation, Stretch, Term

MOST_ARGUMENTS = 10_000_000
LARGEST_INDEX = 10**18 - 1

_BATCH_ROWS = 1 << 14
_OPERATORS = {"*": operator.mul, "//": operator.floordiv, "%": operator.mod}


class Budget:
    """Counts factor arguments, or loop steps, against the limit."""

    def __init__(self) -> None:
        self.left = MOST_ARGUMENTS

    def spend(self, amount: int, span: Span) -> None:
        self.left -= amount
        if self.left < 0:
            message = f"this unrolls to more than {MOST_ARGUMENTS:,} factor arguments or loop steps"
            help = "a smaller size shows the same structure; `--set NAME=VALUE` overrides a `let`"
            raise Fault("too-large", message, span, help)


def bounded(number: int, span: Span) -> int:
    if abs(number) > LARGEST_INDEX:
        raise Fault("too-large", "an index or size may have at most 18 digits", span)
    return number


class Batch(NamedTuple):
    """Some instances of a loop: each counter's value in each. Faults point at `span`."""

    size: int
    columns: dict[Counter, list[int]]
    span: Span

    def evaluate(self, index: Index) -> list[int]:
        offset = index.offset
        total: list[int] | None = None
        for atom, weight in index.multiples:
            if isinstance(atom, Named):
                offset += atom.value * weight
                continue
            column = self._atom(atom)
            if weight != 1:
                column = [value * weight for value in column]
            total = column if total is None else list(map(operator.add, total, column))
        if total is None:
            return [offset] * self.size
        return [value + offset for value in total] if offset else total

    def lengths(self, low: Index, high: Index) -> list[int]:
        lengths = self.evaluate(high.plus(low, -1).plus(1))
        return lengths if min(lengths) >= 0 else [n if n > 0 else 0 for n in lengths]

    def instance(self, row: int) -> dict[Counter, int]:
        return {counter: column[row] for counter, column in self.columns.items()}

    def _atom(self, atom: Atom) -> list[int]:
        if isinstance(atom, Counter):
            return self.columns[atom]
        if isinstance(atom, Lookup):
            places = self.evaluate(atom.place)
            for place in min(places), max(places):
                if not 1 <= place <= len(atom.values):
                    message = (
                        f"`{atom.name}` has items 1 to {len(atom.values)}, and no item {place}"
                    )
                    raise Fault("unbound-index", message, self.span)
            return [atom.values[place - 1] for place in places]
        assert isinstance(atom, Operation)
        left, right = self.evaluate(atom.left), self.evaluate(atom.right)
        if atom.operator != "*" and 0 in right:
            raise Fault("unbound-index", "this index divides by zero", self.span)
        column = list(map(_OPERATORS[atom.operator], left, right))
        bounded(max(max(column), -min(column)), self.span)
        return column


def value_of(index: Index, span: Span) -> int:
    """For an index with no counter in it."""
    return bounded(Batch(1, {}, span).evaluate(index)[0], span)


def needed(counters: Sequence[Counter], used: Iterable[Counter]) -> tuple[Counter, ...]:
    """Those of the nested counters that are used, or that the bounds of such a one use."""
    kept = set(used)
    for counter in reversed(counters):
        if counter in kept:
            kept |= counter.low.counters() | counter.high.counters()
    return tuple(counter for counter in counters if counter in kept)


def batches(counters: Sequence[Counter], span: Span) -> Iterator[Batch]:
    """Every instance of nested loops, in order. No batch is empty."""
    if not counters:
        yield Batch(1, {}, span)
        return
    counter, steps = counters[-1], Budget()
    for outer in batches(counters[:-1], span):
        lows, lengths = outer.evaluate(counter.low), outer.lengths(counter.low, counter.high)
        steps.spend(sum(lengths), span)
        if not any(lengths):
            continue
        bounded(max(max(lows), -min(lows)), span)
        values = chain.from_iterable(map(range, lows, map(operator.add, lows, lengths)))
        repeated = {
            other: chain.from_iterable(map(repeat, column, lengths))
            for other, column in outer.columns.items()
        }
        while column := list(islice(values, _BATCH_ROWS)):
            columns = {other: list(islice(rest, len(column))) for other, rest in repeated.items()}
            yield Batch(len(column), columns | {counter: column}, span)


def measure(counters: Sequence[Counter], terms: Sequence[Term], span: Span, budget: Budget) -> int:
    """Charge what a factor will unroll to, without unrolling it, and return its instances.

    Only counters that a bound or a slice depends on are run; the others just multiply.
    """
    slices = [
        [position.ends() for position in term.positions if isinstance(position, Stretch)]
        for term in terms
    ]
    slices = [[ends for ends in term if len(ends) == 2] for term in slices]
    widths = [high.plus(low, -1) for term in slices for low, high in term]
    widths += [end for counter in counters for end in (counter.low, counter.high)]
    run = needed(counters, set().union(*(width.counters() for width in widths)))
    instances = 0
    for batch in batches(run, span):
        times, steps = [1] * batch.size, 0
        for counter in counters:
            if counter not in run:
                times = list(map(operator.mul, times, batch.lengths(counter.low, counter.high)))
                steps = max(steps, sum(times))
        arguments = sum(times) * slices.count([])
        for term in filter(None, slices):
            sizes = times
            for low, high in term:
                sizes = list(map(operator.mul, sizes, batch.lengths(low, high)))
            arguments += sum(sizes)
        budget.spend(max(arguments, steps, batch.size), span)
        instances += sum(times)
    return instances


def extremes(index: Index, counters: Sequence[Counter], span: Span) -> tuple[int, int] | None:
    """The least and greatest value that an index takes, or None in a loop that never runs."""
    found = []
    for batch in batches(needed(counters, index.counters()), span):
        values = batch.evaluate(index)
        found += [min(values), max(values)]
    return (min(found), max(found)) if found else None
