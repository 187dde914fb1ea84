"""Sets that separate: every minimal one, and a smallest one.

A minimal separator of X and Y lies among their ancestors, and there d-separation is plain
separation in the moral graph of those ancestors (Tian, Paz and Pearl 1998). Enumeration follows
Takata (2010), as van der Zander, Liśkiewicz and Textor (2019) restrict it to allowed nodes.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Container, Iterable, Iterator
from itertools import pairwise

from pgmdsl.graph.graph import Graph, Scope


class Region:
    """The moral graph of some nodes, their ancestors and the core."""

    def __init__(self, graph: Graph, nodes: Iterable[int]) -> None:
        self.nodes = graph.ancestors(nodes) | graph.core
        self._scopes_of = graph.moral.cliques_of

    def scopes_of(self, node: int) -> list[Scope]:
        # A conditional's scope starts with its head, and belongs here if its head does.
        return [scope for scope in self._scopes_of[node] if scope[0] in self.nodes]

    def spread(
        self, start: Iterable[int], stops: Callable[[int], bool]
    ) -> tuple[set[int], set[int]]:
        """The nodes connected to `start` short of any that stops the way, and those that did."""
        inside = set(start)
        boundary: set[int] = set()
        crossed: set[int] = set()
        pending = list(inside)
        for node in pending:
            for scope in self._scopes_of[node]:
                if scope[0] not in self.nodes or id(scope) in crossed:
                    continue
                crossed.add(id(scope))
                for other in scope:
                    if other in inside:
                        continue
                    if stops(other):
                        boundary.add(other)
                    else:
                        inside.add(other)
                        pending.append(other)
        return inside, boundary


def minimal_separators(
    graph: Graph,
    xs: Collection[int],
    ys: Collection[int],
    banned: Container[int] = (),
    given: Collection[int] = (),
) -> Iterator[list[int]]:
    """Each minimal set with no banned node that separates, together with `given`.

    The first is the one nearest to `xs`, and comes in linear time.
    """
    region = Region(graph, [*xs, *ys, *given])
    targets, fixed = set(ys), set(given)

    def nearest(side: Iterable[int]) -> set[int] | None:
        near = region.spread(side, lambda v: v not in banned or v in targets or v in fixed)[1]
        return None if near & targets else region.spread(ys, (near | fixed).__contains__)[1] - fixed

    # Each branch moves one node of a separator to the side of xs and pins those before it.
    branches: list[tuple[set[int], list[int], frozenset[int]]] = [(set(xs), [], frozenset())]
    while branches:
        side, movable, pinned = branches.pop()
        if movable:
            *earlier, moved = movable
            if earlier:
                branches.append((side, earlier, pinned))
            side, pinned = side | {moved}, pinned.union(earlier)
        separator = nearest(side)
        if separator is None or not pinned <= separator:
            continue
        yield sorted(separator)
        if movable := sorted(separator - pinned):
            side = region.spread(xs, (separator | fixed).__contains__)[0]
            branches.append((side, movable, pinned))


def smallest_separator(
    region: Region,
    xs: Collection[int],
    ys: Collection[int],
    banned: Container[int] = (),
    given: Collection[int] = (),
) -> list[int] | None:
    """The fewest nodes, none banned, that cut `xs` from `ys` in the region, along with `given`.

    By Menger's theorem, it is as large as the most paths that share no allowed node.
    """
    targets, sources, fixed = set(ys), set(xs), set(given)
    near = region.spread(xs, lambda v: v not in banned or v in targets or v in fixed)[1]
    if near & targets:
        return None
    flow = _Flow(region, sources, targets, banned, fixed)
    while flow.push():
        pass
    return sorted(
        node for node in region.nodes if (_IN, node) in flow.seen and (_OUT, node) not in flow.seen
    )


_IN, _OUT, _SCOPE = range(3)
_Vertex = tuple[int, int]


class _Flow:
    """Paths through a network in which an allowed node is an arc that carries one path."""

    def __init__(
        self,
        region: Region,
        sources: set[int],
        targets: set[int],
        banned: Container[int],
        removed: set[int],
    ) -> None:
        self._region, self._targets, self._banned = region, targets, banned
        self._closed = sources | removed
        self._scopes: dict[int, Scope] = {}
        self._starts = [step for node in sorted(sources) for step in self._scope_steps(node)]
        self._inflow: defaultdict[_Vertex, Counter[_Vertex]] = defaultdict(Counter)
        self.seen: set[_Vertex] = set()

    def push(self) -> bool:
        """Add as many paths as one depth-first sweep finds."""
        self.seen = set()
        return sum(self._push_from(start) for start in self._starts if start not in self.seen) > 0

    def _push_from(self, start: _Vertex) -> bool:
        self.seen.add(start)
        trail = [(start, self._steps(start))]
        while trail:
            step = next(trail[-1][1], None)
            if step is None:
                trail.pop()
            elif step[0] == _IN and step[1] in self._targets:
                for (before, _), (after, _) in pairwise(trail):
                    if self._inflow[before][after]:
                        self._inflow[before][after] -= 1
                    else:
                        self._inflow[after][before] += 1
                return True
            elif step not in self.seen:
                self.seen.add(step)
                trail.append((step, self._steps(step)))
        return False

    def _steps(self, vertex: _Vertex) -> Iterator[_Vertex]:
        kind, number = vertex
        if kind == _SCOPE:
            yield from ((_IN, node) for node in self._scopes[number] if node not in self._closed)
        elif kind == _OUT:
            yield from self._scope_steps(number)
        elif number in self._banned or not self._inflow[_OUT, number][vertex]:
            yield _OUT, number
        if vertex in self._inflow:
            yield from [before for before, paths in self._inflow[vertex].items() if paths]

    def _scope_steps(self, node: int) -> Iterator[_Vertex]:
        for scope in self._region.scopes_of(node):
            self._scopes[id(scope)] = scope
            yield _SCOPE, id(scope)
