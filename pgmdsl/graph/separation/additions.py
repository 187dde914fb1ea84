"""Which separations one more edge would undo."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pgmdsl.graph.graph import Graph, Scope
from pgmdsl.graph.separation.d_separation import oracle


class Addition(NamedTuple):
    first: int
    link: str  # `->`; `<->` for a hidden common cause; `--` for a potential
    second: int


def additions(graph: Graph, first: int, second: int) -> Iterator[Addition]:
    """The ways to join two nodes without a cycle."""
    if first in graph.core and second in graph.core:
        yield Addition(first, "--", second)
        return
    for tail, head in (first, second), (second, first):
        if head not in graph.core and head not in graph.ancestors([tail]):
            yield Addition(tail, "->", head)
    if graph.core.isdisjoint([first, second]):
        yield Addition(first, "<->", second)


def undone(
    graph: Graph, addition: Addition, separations: Sequence[tuple[int, int, Scope]]
) -> list[int]:
    """The places of the separations that no longer hold."""
    first, link, second = addition
    parents, cliques = list(graph.parents), list(graph.cliques)
    if link == "--":
        cliques.append((first, second))
    elif link == "->":
        parents[second] += (first,)
    else:
        parents[first] += (graph.size,)
        parents[second] += (graph.size,)
        parents.append(())
    holds = oracle(Graph(parents, cliques))
    return [place for place, (x, y, given) in enumerate(separations) if not holds([x], [y], given)]
