"""Every open path between two sets, in a graph with no core."""

from collections.abc import Callable, Iterator, Set

from pgmdsl.graph.graph import Graph
from pgmdsl.graph.separation.paths import NodePath

# A node, and whether it was entered along an arrow.
State = tuple[int, bool]

_SEARCH_STEPS = 200_000
_STEPS_PER_PATH = 100


class Walker:
    """The moves that keep a walk open."""

    def __init__(self, graph: Graph, given: Set[int]) -> None:
        self._graph, self._given = graph, given
        self.open_colliders = graph.ancestors(given)

    def may_rise(self, state: State) -> bool:
        node, along_arrow = state
        return node in self.open_colliders if along_arrow else node not in self._given

    def moves(self, state: State) -> list[State]:
        node = state[0]
        above = self._graph.parents[node] if self.may_rise(state) else ()
        below = () if node in self._given else self._graph.children[node]
        return [(parent, False) for parent in above] + [(child, True) for child in below]

    def reach(self, starts: Set[int], stops: Set[int] = frozenset()) -> dict[State, list[State]]:
        """Each state that a walk comes to, and those that it comes from."""
        origins: dict[State, list[State]] = {(node, False): [] for node in starts}
        pending = list(origins)
        for state in pending:
            for step in () if state[0] in stops else self.moves(state):
                if step[0] not in starts:
                    if step not in origins:
                        pending.append(step)
                    origins.setdefault(step, []).append(state)
        return origins


def open_paths(
    graph: Graph,
    xs: Set[int],
    ys: Set[int],
    given: Set[int],
    is_wanted: Callable[[NodePath], bool],
    most: int,
) -> tuple[list[NodePath], bool]:
    """Up to `most` that meet `xs` and `ys` only at their ends, and whether they are all there are.

    The search enters only states from which some walk leads to `ys`, the nearest first. Such a
    walk may cross the path so far, so there can still be many dead ends, and there is a budget.
    """
    walker = Walker(graph, given)
    distance = _distances(walker.reach(xs, ys), ys)
    steps_left = _SEARCH_STEPS + _STEPS_PER_PATH * most + 4 * len(distance)

    def nearest_first(states: list[State]) -> Iterator[State]:
        nonlocal steps_left
        steps_left -= len(states)
        return iter(sorted(filter(distance.__contains__, states), key=distance.__getitem__))

    found: list[NodePath] = []
    starts = nearest_first([(x, False) for x in sorted(xs)])
    trail: dict[int, Iterator[State]] = {}
    while len(found) <= most and steps_left > 0:
        state = next(trail[next(reversed(trail))] if trail else starts, None)
        if state is None:
            if not trail:
                return sorted(found, key=len), True
            trail.popitem()
        elif state[0] in ys:
            steps_left -= len(trail)
            if is_wanted(path := [*trail, state[0]]):
                found.append(path)
        elif state[0] not in trail:
            trail[state[0]] = nearest_first([s for s in walker.moves(state) if s[0] not in xs])
    return sorted(found, key=len)[:most], False


def _distances(origins: dict[State, list[State]], ys: Set[int]) -> dict[State, int]:
    distance = {state: 0 for state in origins if state[0] in ys}
    pending = list(distance)
    for state in pending:
        for origin in origins[state]:
            if origin not in distance:
                distance[origin] = distance[state] + 1
                pending.append(origin)
    return distance
