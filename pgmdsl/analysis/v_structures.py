"""V-structures, counted for each written factor without listing them all."""

from collections.abc import Container, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import combinations_with_replacement
from typing import NamedTuple

from pgmdsl.analysis.analyzer import Analyzer
from pgmdsl.analysis.statements import Independence
from pgmdsl.graph.graph import Scope
from pgmdsl.graph.separation.colliders import count_unjoined, unjoined_pairs, v_structures
from pgmdsl.graph.separation.paths import openers
from pgmdsl.ground.factors import Factor, Written, flatten

Triple = tuple[int, int, int]  # parent, collider, parent

_MOST_COLUMNS_APART = 6
_MOST_PAIRS_KEPT = 1_000_000


class Collision(NamedTuple):
    """The v-structures between two of a factor's arguments, or among all its parents."""

    factor: Factor
    columns: tuple[int, int] | None
    total: int
    sides: dict[tuple[Scope, Scope], int]  # each distinct pair of cells that has any, and how many
    row: int  # the first instance that has one
    example: Triple


class VStructures:
    """Those of some factors, or of all, with what observing and moralizing do to them."""

    def __init__(self, analyzer: Analyzer, factors: Iterable[Factor] | None = None) -> None:
        self._analyzer, self._graph = analyzer, analyzer.graph
        self._factors = factors or analyzer.model.factors

    @cached_property
    def by_factor(self) -> list[Collision]:
        return list(collisions(self._analyzer, self._factors))

    @property
    def total(self) -> int:
        return sum(collision.total for collision in self.by_factor)

    def each(self) -> Iterator[Triple]:
        return iter(v_structures(self._graph, range(self._graph.size)))

    @cached_property
    def openers(self) -> dict[int, int]:
        """For each variable that is observed or has an observed descendant, which that is."""
        return openers(self._graph, self._analyzer.model.observed)

    def has_observed_cause(self, triple: Triple) -> bool:
        return not self._analyzer.model.observed.isdisjoint(triple[::2])

    def first_descendants(self, collider: int) -> list[int]:
        """Up to two: enough to tell none, one and several apart."""
        children = list(self._graph.children[collider][:2])
        if len(children) == 1:
            children += self._graph.children[children[0]][:1]
        return children

    def count_explained(self, collision: Collision) -> int:
        """How many of them have their collider opened by an observation, and no parent observed."""
        factor, columns = collision.factor, collision.columns
        observed = self._analyzer.model.observed
        counts: dict[tuple[Scope, ...], int] = {}
        total = 0
        for row, heads, parents in instances(self._analyzer, factor):
            cells = (
                tuple(factor.cell(n, row) for n in dict.fromkeys(columns))
                if columns
                else (parents,)
            )
            if cells not in counts:
                sides = [tuple(v for v in cell if v not in observed) for cell in cells]
                counts[cells] = count_unjoined(self._graph, sides[0], sides[-1])
            total += counts[cells] * sum(head in self.openers for head in heads)
        return total

    def moral_edges(self, collision: Collision) -> Iterator[tuple[int, int]]:
        """The pairs that it marries, some perhaps more than once."""
        return (pair for sides in collision.sides for pair in unjoined_pairs(self._graph, *sides))

    def count_moral_edges(self, collision: Collision) -> int | None:
        """The distinct ones, unless they are too many to tell apart."""
        if len(collision.sides) == 1:
            return sum(collision.sides.values())
        if sum(collision.sides.values()) > _MOST_PAIRS_KEPT:
            return None
        return len(set(map(frozenset, self.moral_edges(collision))))

    def lost(self, first: int, second: int) -> Independence:
        """What two parents of one child lose by being joined."""
        return self._analyzer.minimal_statement(first, second)


def can_collide(factor: Factor) -> bool:
    fewest = 1 if factor.is_ragged else 2  # one ragged argument can name several parents
    return factor.heads > 0 and len(factor.columns) - factor.heads >= fewest


def instances(analyzer: Analyzer, factor: Factor) -> Iterator[tuple[int, Scope, Scope]]:
    """The number, the heads and the parents of each instance that makes a v-structure."""
    colliders = analyzer.colliders
    heads = flatten(factor.columns[: factor.heads], factor.is_ragged)
    parents = flatten(factor.columns[factor.heads :], factor.is_ragged)
    for row, (below, above) in enumerate(zip(heads, parents)):
        if not colliders.isdisjoint(below):
            yield row, tuple(filter(colliders.__contains__, below)), above


def collisions(analyzer: Analyzer, factors: Iterable[Factor]) -> Iterator[Collision]:
    for factor in filter(can_collide, factors):
        columns = range(factor.heads, len(factor.columns))
        is_family = isinstance(factor.site, Written) and (factor.is_ragged or factor.counters)
        pairs: Sequence[tuple[int, int] | None] = [None]
        if is_family and len(columns) <= _MOST_COLUMNS_APART:
            pairs = list(combinations_with_replacement(columns, 2))
        for pair in pairs:
            if pair is None or pair[0] != pair[1] or factor.is_ragged:
                yield from _collision(analyzer, factor, pair)


def _collision(
    analyzer: Analyzer, factor: Factor, columns: tuple[int, int] | None
) -> Iterator[Collision]:
    graph, total, first = analyzer.graph, 0, None
    counts: dict[tuple[Scope, Scope], int] = {}
    for row, heads, parents in instances(analyzer, factor):
        left = right = parents
        if columns:
            left = factor.cell(columns[0], row)
            right = left if columns[0] == columns[1] else factor.cell(columns[1], row)
        if (count := counts.get((left, right))) is None:
            count = counts[left, right] = count_unjoined(graph, left, right)
        if count and first is None:
            one, other = next(unjoined_pairs(graph, left, right))
            first = row, (one, heads[0], other)
        total += count * len(heads)
    if first:
        yield Collision(factor, columns, total, {s: n for s, n in counts.items() if n}, *first)


def first_marriage(
    analyzer: Analyzer, factor: Factor, among: Container[int] | None = None
) -> tuple[int, int, int, int] | None:
    """A factor's first v-structure, after its instance's number.

    With `among`, the first whose collider is one of those and whose parents are not observed.
    """
    graph, observed = analyzer.graph, analyzer.model.observed
    for row, heads, parents in instances(analyzer, factor):
        if among is not None:
            heads = tuple(head for head in heads if head in among)
            parents = tuple(parent for parent in parents if parent not in observed)
        if heads and (len(parents) < 8 or count_unjoined(graph, parents, parents)):
            for one, other in unjoined_pairs(graph, parents, parents):
                return row, one, heads[0], other
    return None
