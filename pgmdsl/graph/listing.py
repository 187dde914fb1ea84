"""The independences that a graph implies, listed in several ways.

`hidden` nodes appear nowhere in a listing: separators are searched for among the others.
"""

from collections.abc import Collection, Iterator, Sequence, Set
from itertools import combinations

from pgmdsl.graph.graph import Graph, Scope
from pgmdsl.graph.separation import pair_separator
from pgmdsl.graph.separators import Region, minimal_separators

Statement = tuple[Sequence[int], Sequence[int], Sequence[int]]


class Separators(dict[int, Scope]):
    """From a bit mask over a node's parents or neighbours to those that it selects."""

    def __init__(self, wall: Sequence[int]) -> None:
        self._wall = wall

    def __missing__(self, mask: int) -> Scope:
        self[mask] = chosen = tuple(v for place, v in enumerate(self._wall) if mask >> place & 1)
        return chosen


def separators_by_node(
    graph: Graph, hidden: Set[int] = frozenset()
) -> Iterator[tuple[int, list[int], list[Scope]]]:
    """Each node, others that it can be separated from, and a minimal separator for each.

    Every such pair comes once, with the separator of `pair_separator`, but a node's pairs share
    one sweep: label each piece of the moral graph above the node with the parents that it touches,
    and carry the labels down the arrows. That is O(n(n + m)) for all pairs.
    """
    order, parents, core_size = graph.order, graph.parents, len(graph.core)
    for place, node in enumerate(order):
        in_core = place < core_size
        if node in hidden or (not in_core and len(parents[node]) == place):
            continue
        wall = sorted(graph.neighbours(node) if in_core else parents[node])
        label = {member: 1 << bit for bit, member in enumerate(wall)}
        others = order[place + 1 : core_size] if in_core else order[:place]
        others = [other for other in others if other not in label]
        if not others:
            continue
        _label_pieces(Region(graph, wall), node, label)
        masks = []
        for other in others:
            mask = label.get(other)
            if mask is None:
                mask = 0
                for parent in parents[other]:
                    mask |= label[parent]
                label[other] = mask
            masks.append(mask)
        separators = list(map(Separators(wall).__getitem__, masks))
        if hidden:
            others, separators = _without_hidden(graph, node, others, separators, hidden)
        yield node, others, separators


def _label_pieces(region: Region, node: int, label: dict[int, int]) -> None:
    stops = set(label).__contains__
    for start in region.nodes:
        if start not in label and start != node:
            piece, boundary = region.spread([start], stops)
            label.update(dict.fromkeys(piece, sum(map(label.__getitem__, boundary))))


def _without_hidden(
    graph: Graph, node: int, others: list[int], separators: list[Scope], hidden: Set[int]
) -> tuple[list[int], list[Scope]]:
    found = {}
    for other, separator in zip(others, separators):
        if other in hidden:
            continue
        if hidden.isdisjoint(separator):
            found[other] = separator
        elif searched := next(minimal_separators(graph, [node], [other], hidden), None):
            found[other] = tuple(searched)
    return list(found), list(found.values())


def separable_pairs(graph: Graph, hidden: Set[int] = frozenset()) -> Iterator[tuple[int, int]]:
    """The pairs that no edge joins."""
    for first in range(graph.size):
        if first not in hidden:
            near = graph.adjacent(first)
            for second in range(first + 1, graph.size):
                if second not in near and second not in hidden:
                    yield first, second


def every_minimal(graph: Graph, hidden: Set[int]) -> Iterator[Statement]:
    for first, second in separable_pairs(graph, hidden):
        for separator in minimal_separators(graph, [first], [second], hidden):
            yield (first,), (second,), separator


def local(graph: Graph, hidden: Set[int]) -> Iterator[Statement]:
    """Each node from its non-descendants given its parents; with a core, from all the rest."""
    visible = set(range(graph.size)) - hidden
    for node in graph.order:
        if node in visible:
            scope = visible if graph.core else visible - graph.descendants([node])
            given = _boundary(graph, node, scope, hidden)
            if rest := scope - given - {node}:
                yield (node,), sorted(rest), sorted(given)


def pairwise(graph: Graph, hidden: Set[int]) -> Iterator[Statement]:
    """Each pair that is independent given all the other nodes."""
    visible = [node for node in range(graph.size) if node not in hidden]
    for place, first in enumerate(visible):
        near = _boundary(graph, first, visible, hidden)
        for later, second in enumerate(visible[place + 1 :], place + 1):
            if second not in near:
                rest = visible[:place] + visible[place + 1 : later] + visible[later + 1 :]
                yield (first,), (second,), rest


def _boundary(graph: Graph, node: int, scope: Collection[int], hidden: Set[int]) -> set[int]:
    """A node's Markov blanket once all but `scope` is summed out."""
    return Region(graph, [node, *scope]).spread([node], lambda other: other not in hidden)[1]


def candidates(graph: Graph, hidden: Set[int]) -> Iterator[Statement]:
    """Every statement about two nodes that no edge joins, pair by pair, small sets first."""
    for first, second in separable_pairs(graph, hidden):
        rest = _rest(graph, first, second, hidden)
        for size in range(len(rest) + 1):
            for given in combinations(rest, size):
                yield (first,), (second,), given


def likely_candidates(
    graph: Graph, hidden: Set[int], early_pairs: Collection[tuple[int, int]] = ()
) -> Iterator[Statement]:
    """The same, for when only the first few are wanted: sets near a minimal separator first."""
    early = dict.fromkeys(early_pairs)
    for changes in range(graph.size - 1):
        later = (pair for pair in separable_pairs(graph, hidden) if pair not in early)
        for pairs in early, later:
            for first, second in pairs:
                base = set(pair_separator(graph, first, second))
                if not hidden.isdisjoint(base):
                    base = set(next(minimal_separators(graph, [first], [second], hidden), ()))
                    if not base:
                        continue
                rest = _rest(graph, first, second, hidden) if changes else []
                for changed in combinations(rest, changes):
                    yield (first,), (second,), sorted(base.symmetric_difference(changed))


def _rest(graph: Graph, first: int, second: int, hidden: Set[int]) -> list[int]:
    return [v for v in range(graph.size) if v != first and v != second and v not in hidden]
