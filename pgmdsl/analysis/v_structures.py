"""V-structures, counted for each written factor without listing them all."""

from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import combinations_with_replacement
from typing import NamedTuple

from pgmdsl.analysis.analyzer import Analyzer
from pgmdsl.graph.graph import Graph, Scope
from pgmdsl.graph.separation.colliders import count_unjoined, unjoined_pairs
from pgmdsl.ground.factors import Factor, Written, flatten

_MOST_COLUMNS_APART = 6
_MOST_PAIRS_KEPT = 1_000_000


class Collision(NamedTuple):
    """The v-structures between two of a factor's arguments, or among all its parents."""

    factor: Factor
    columns: tuple[int, int] | None
    total: int
    sides: dict[tuple[Scope, Scope], int]  # each distinct pair of cells that has any, and how many
    row: int  # the first instance that has one
    example: tuple[int, int, int]  # parent, collider, parent

    def count_moral_edges(self, graph: Graph) -> int | None:
        """How many distinct pairs it marries, unless they are too many to tell apart."""
        if len(self.sides) == 1:
            return sum(self.sides.values())
        if sum(self.sides.values()) > _MOST_PAIRS_KEPT:
            return None
        return len({frozenset(p) for sides in self.sides for p in unjoined_pairs(graph, *sides)})


def can_collide(factor: Factor) -> bool:
    return bool(factor.heads) and len(factor.columns) - factor.heads > (not factor.is_ragged)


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


def count_explained(analyzer: Analyzer, collision: Collision, seen: Container[int]) -> int:
    """How many of them have their collider among `seen`, and neither parent observed."""
    factor, columns, observed = collision.factor, collision.columns, analyzer.model.observed
    counts: dict[tuple[Scope, ...], int] = {}
    total = 0
    for row, heads, parents in instances(analyzer, factor):
        cells = (
            tuple(factor.cell(n, row) for n in dict.fromkeys(columns)) if columns else (parents,)
        )
        if cells not in counts:
            sides = [tuple(v for v in cell if v not in observed) for cell in cells]
            counts[cells] = count_unjoined(analyzer.graph, sides[0], sides[-1])
        total += counts[cells] * sum(head in seen for head in heads)
    return total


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
