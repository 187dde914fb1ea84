"""The smallest change to a given set that makes it separate.

Two minimum cuts give good changes at once. A smaller one must close the present open path, by
giving one of its chains or forks or by withdrawing what opens one of its colliders: that bounds a
breadth-first search over changes.
"""

from collections.abc import Collection, Container
from typing import NamedTuple

from pgmdsl.graph.graph import Graph
from pgmdsl.graph.separation.paths import open_path, roles
from pgmdsl.graph.separation.separators import Region, smallest_separator

_NODE_VISITS = 300_000


class Repair(NamedTuple):
    given: list[int]
    is_smallest: bool  # False when the search for a smaller change ran out of steps


def repair(
    graph: Graph,
    xs: Collection[int],
    ys: Collection[int],
    given: Collection[int],
    unwanted: Container[int] = (),
) -> Repair | None:
    """For a `given` that does not separate. None when no set does. Ties avoid unwanted nodes."""
    start = frozenset(given)
    candidates = []
    regions = [Region(graph, [*xs, *ys])]
    if not start <= regions[0].nodes:
        regions.append(Region(graph, [*xs, *ys, *given]))
    for region in regions:
        for banned in (unwanted, ()) if unwanted else ((),):
            cut = smallest_separator(region, xs, ys, banned, start)
            if cut is not None:
                candidates.append((start & region.nodes).union(cut))
    if not candidates:
        return None
    best = min(candidates, key=lambda candidate: len(candidate ^ start))
    searches_left = max(_NODE_VISITS // graph.size, 2)
    seen = {start}
    pending = [start]
    for trial in pending:
        if not (searches_left := searches_left - 1):
            return Repair(sorted(best), is_smallest=False)
        path = open_path(graph, xs, ys, trial)
        if path is None:
            return Repair(sorted(trial), is_smallest=True)
        if len(trial ^ start) + 1 >= len(best ^ start):
            continue
        steps = list(zip(path[1:], roles(graph, path)))
        below = graph.descendants(node for node, role in steps if role == "collider")
        passable = [node for node, role in steps if role != "collider" and node not in start]
        changes = [*sorted(below & trial & start), *sorted(passable, key=unwanted.__contains__)]
        # More than this could never be tried, and the budget then runs out before the list does.
        for node in changes[:searches_left]:
            if len(pending) <= _NODE_VISITS and (changed := trial ^ {node}) not in seen:
                seen.add(changed)
                pending.append(changed)
    return Repair(sorted(best), is_smallest=True)
