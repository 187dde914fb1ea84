"""Whether a set separates two others (d-separation), by flooding upwards.

Flood towards the ancestors from X, from Y and from the parents of each given node, never entering
a given node. The floods are the pieces of the moral graph of the ancestors once the given nodes are
taken out (Lauritzen, Dawid, Larsen and Leimer 1990), so X and Y are connected exactly when a chain
of floods overlaps. In the core, a flood follows undirected edges instead.
"""

from collections.abc import Callable, Collection, Iterable
from functools import partial
from heapq import heappop, heappush

from pgmdsl.graph.graph import Graph

Oracle = Callable[[Collection[int], Collection[int], Collection[int]], bool]

# Bitsets take quadratic memory: about 10 MB at this size.
_MOST_NODES_FOR_BITSETS = 8000
_X, _Y = 0, 1


def oracle(graph: Graph) -> Oracle:
    """The quickest way to ask `separated` many times of one graph."""
    if graph.core or graph.size > _MOST_NODES_FOR_BITSETS:
        return partial(separated, graph)
    return _bitset_oracle(graph)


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


def _bitset_oracle(graph: Graph) -> Oracle:
    """Floods as bitsets. With no given node above it, a node's flood is its stored ancestors."""
    parents = graph.parents
    bit = [1 << node for node in range(graph.size)]
    above = [0] * graph.size
    lineage = [0] * graph.size
    for node in graph.order:
        for parent in parents[node]:
            above[node] |= lineage[parent]
        lineage[node] = above[node] | bit[node]

    def rise(start: int, blocked: int) -> int:
        seen = blocked
        pending = [start]
        for node in pending:
            for parent in parents[node]:
                if not above[parent] & blocked:
                    seen |= lineage[parent] if not bit[parent] & blocked else 0
                elif not bit[parent] & seen:
                    seen |= bit[parent]
                    pending.append(parent)
        return seen ^ blocked

    def ask(xs: Collection[int], ys: Collection[int], given: Collection[int]) -> bool:
        blocked = left = right = 0
        for node in given:
            blocked |= bit[node]
        for node in xs:
            left |= rise(node, blocked) | bit[node] if above[node] & blocked else lineage[node]
        for node in ys:
            right |= rise(node, blocked) | bit[node] if above[node] & blocked else lineage[node]
        if left & right:
            return False
        floods: dict[int, int] = {}
        while True:
            apart = []
            for node in given:
                flood = above[node]
                if flood & left and flood & blocked:
                    flood = floods.get(node) or floods.setdefault(node, rise(node, blocked))
                if not flood & left:
                    apart.append(node)
                elif flood & right:
                    return False
                else:
                    left |= flood
            if len(apart) == len(given):
                return True
            given = apart

    return ask
