"""Whether a set separates two others (d-separation), by flooding upwards.

Flood towards the ancestors from X, from Y and from the parents of each given node, never entering
a given node. The floods are the pieces of the moral graph of the ancestors once the given nodes are
taken out (Lauritzen, Dawid, Larsen and Leimer 1990), so X and Y are connected exactly when a chain
of floods overlaps. In the core, a flood follows undirected edges instead.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial, reduce
from heapq import heappop, heappush
from operator import or_
from typing import Any

from pgmdsl.graph.graph import Graph, Label

Oracle = Callable[[Collection[int], Collection[int], Collection[int]], bool]
PairOracle = Callable[[Label, Label, Collection[Label]], bool]
_Steps = list[tuple[int, int, Any]]  # each parent's bit, its lineage and its own steps

# Bitsets take quadratic memory: about 15 MB at this size.
_MOST_NODES_FOR_BITSETS = 8000
_X, _Y = 0, 1


def oracle(graph: Graph) -> Oracle:
    """The quickest way to ask `separated` many times of one graph."""
    if not _suits_bitsets(graph):
        return partial(separated, graph)
    ask_sets, ask_pair = _bitset_oracles(graph, range(graph.size))
    return lambda xs, ys, given: (
        ask_pair(*xs, *ys, given) if len(xs) == 1 == len(ys) else ask_sets(xs, ys, given)  # type: ignore[call-arg]
    )


def pair_oracle(graph: Graph, labels: Sequence[Label]) -> PairOracle[Label] | None:
    """Quicker still, for two nodes by their labels; None if the graph does not suit it.

    An unknown label is a KeyError, and so is a node in two of the sets.
    """
    return _bitset_oracles(graph, labels)[1] if _suits_bitsets(graph) else None


def _suits_bitsets(graph: Graph) -> bool:
    return not graph.core and graph.size <= _MOST_NODES_FOR_BITSETS


def separated(
    graph: Graph, xs: Collection[int], ys: Collection[int], given: Collection[int]
) -> bool:
    """Whether `given` separates `xs` from `ys`. The three must not overlap."""
    floods = _Floods(graph, xs, ys, given)
    while floods.find(_X) != floods.find(_Y):
        if floods.is_still(_X) or floods.is_still(_Y):
            return True
        floods.advance()
    return False


def pair_separator(graph: Graph, first: int, second: int) -> list[int]:
    """A minimal separator of two nodes that no edge joins.

    The later one's parents (in the core, its neighbours) separate the two, and those that the
    earlier one's flood touches are a minimal subset that does.
    """
    early, late = sorted((first, second), key=graph.rank.__getitem__)
    if late in graph.core:
        early, late = late, early
    elif graph.share_no_ancestor(early, late):
        return []
    wall = graph.neighbours(late) or graph.parents[late]
    floods = _Floods(graph, [early], [], wall)
    while not floods.is_still(_X) and len(floods.touched(_X)) < len(wall):
        floods.advance()
    return sorted(floods.touched(_X))


class _Floods:
    """All the floods at once, merged as they meet.

    Later nodes go first, so a flood with no node waiting can never be met again: a question about
    a small corner of a large graph ends early.
    """

    def __init__(
        self, graph: Graph, xs: Iterable[int], ys: Iterable[int], given: Collection[int]
    ) -> None:
        self._graph = graph
        self._given = set(given)
        self._leader = list(range(len(self._given) + 2))
        self._waiting = [0] * len(self._leader)
        self._touched: list[set[int]] = [set(), set(), *({node} for node in self._given)]
        self._owner: dict[int, int] = {}
        self._queue: list[tuple[int, int]] = []
        self._crossed: set[int] = set()
        self._enter(xs, _X)
        self._enter(ys, _Y)
        for flood, node in enumerate(self._given, 2):
            self._enter(graph.parents[node], flood)

    def find(self, flood: int) -> int:
        leader = self._leader
        while leader[flood] != flood:
            leader[flood] = leader[leader[flood]]
            flood = leader[flood]
        return flood

    def is_still(self, flood: int) -> bool:
        return not self._waiting[self.find(flood)]

    def touched(self, flood: int) -> set[int]:
        """The given nodes that a flood has run into."""
        return self._touched[self.find(flood)]

    def advance(self) -> None:
        node = heappop(self._queue)[1]
        flood = self.find(self._owner[node])
        self._waiting[flood] -= 1
        if node not in self._graph.core:
            self._enter(self._graph.parents[node], flood)
            return
        for clique in self._graph.cliques_of[node]:
            if id(clique) not in self._crossed:
                self._crossed.add(id(clique))
                self._enter(clique, self.find(flood))

    def _enter(self, nodes: Iterable[int], flood: int) -> None:
        owner, graph = self._owner, self._graph
        for node in nodes:
            if node in self._given:
                self._touched[flood].add(node)
            elif node in owner:
                flood = self._merge(flood, self.find(owner[node]))
            else:
                owner[node] = flood
                self._waiting[flood] += 1
                # The core comes last, breadth first, so that the smaller side ends the search.
                turn = len(owner) if node in graph.core else -graph.rank[node]
                heappush(self._queue, (turn, node))

    def _merge(self, kept: int, lost: int) -> int:
        if kept != lost:
            if len(self._touched[kept]) < len(self._touched[lost]):
                kept, lost = lost, kept
            self._leader[lost] = kept
            self._waiting[kept] += self._waiting[lost]
            self._touched[kept] |= self._touched[lost]
        return kept


def _bitset_oracles(
    graph: Graph, labels: Sequence[Label]
) -> tuple[
    Callable[[Iterable[Label], Iterable[Label], Collection[Label]], bool], PairOracle[Label]
]:
    """Floods as bitsets. With no given node above it, a node's flood is its stored ancestors."""
    bit = {label: 1 << node for node, label in enumerate(labels)}
    above: dict[Label, int] = {}
    lineage: dict[Label, int] = {}  # the ancestors and the node itself
    steps: dict[Label, _Steps] = {}
    for node in graph.order:
        label, ancestors, upwards = labels[node], 0, []
        for parent in map(labels.__getitem__, graph.parents[node]):
            ancestors |= lineage[parent]
            upwards.append((bit[parent], lineage[parent], steps[parent]))
        above[label], lineage[label], steps[label] = ancestors, ancestors | bit[label], upwards

    def rise(start: Label, blocked: int) -> int:
        seen = blocked
        pending = steps[start][:]
        for own, whole, onwards in pending:
            if not own & seen:
                if whole & blocked:
                    seen |= own
                    pending += onwards
                else:
                    seen |= whole
        return seen ^ blocked

    def stay_apart(left: int, right: int, given: Collection[Label], blocked: int) -> bool:
        """Grow the left flood by the given nodes' floods that it meets, until none is left."""
        while True:
            before = left
            apart = []
            for node in given:
                flood = above[node]
                if flood & left:
                    if flood & blocked:
                        flood = rise(node, blocked)
                        if not flood & left:
                            apart.append(node)
                            continue
                    if flood & right:
                        return False
                    left |= flood
                else:
                    apart.append(node)
            if left == before or not apart:
                return True
            given = apart

    def ask_sets(xs: Iterable[Label], ys: Iterable[Label], given: Collection[Label]) -> bool:
        blocked = reduce(or_, map(bit.__getitem__, given), 0)
        left, right = (
            reduce(
                or_, (rise(v, blocked) | bit[v] if above[v] & blocked else lineage[v] for v in side)
            )
            for side in (xs, ys)
        )
        return not left & right and stay_apart(left, right, given, blocked)

    def ask_pair(x: Label, y: Label, given: Collection[Label]) -> bool:
        blocked = 0
        for node in given:
            blocked |= bit[node]
        left, right = lineage[x], lineage[y]
        if left & blocked:
            if bit[x] & blocked:
                raise KeyError(x)
            left = rise(x, blocked) | bit[x]
        if right & blocked:
            if bit[y] & blocked:
                raise KeyError(y)
            right = rise(y, blocked) | bit[y]
        if left & right:
            if x == y:
                raise KeyError(y)
            return False
        return not blocked or stay_apart(left, right, given, blocked)

    return ask_sets, ask_pair
