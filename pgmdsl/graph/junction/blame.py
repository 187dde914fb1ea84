"""Why a junction tree is large, and which one edge to remove to shrink it.

Elimination joins two nodes only if they share a scope, or if a path joins them through nodes that
were eliminated before both (Rose, Tarjan and Lueker, SIAM J. Comput. 5, 1976). In a minimal
triangulation such a path can be found outside any maximal clique that holds the two (Bouchitté and
Todinca, "Treewidth and minimum fill-in: grouping the minimal separators", SIAM J. Comput. 31,
2001). So a clique is forced by the scopes inside it and by those along such paths.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from pgmdsl.graph.graph import Scope
from pgmdsl.graph.junction.clique_tree import CliqueTree
from pgmdsl.graph.junction.effort import Effort, OutOfSteps
from pgmdsl.graph.junction.elimination import Pair, scopes_of_nodes
from pgmdsl.graph.junction.greedy import adjacency_of
from pgmdsl.graph.junction.triangulation import Triangulation, search

Holders = Mapping[int, Sequence[int]]

_PATH_STEPS = 300_000
_SCREENING_STEPS = 5_000_000
_TRIAL_STEPS = 400_000
_MOST_TRIALS = 8
# The nodes in cliques, summed over all trials: each trial has to go over the whole tree.
_MOST_TRIED_NODES = 10_000


@dataclass(frozen=True)
class ParentEdge:
    """A parent, to be dropped from the scope with this index."""

    scope: int
    node: int


@dataclass(frozen=True)
class PairEdge:
    """An undirected edge. A scope with both its ends is split in two, each without one end."""

    first: int
    second: int


Removable = ParentEdge | PairEdge


@dataclass(frozen=True)
class Saving:
    edge: Removable
    before: Triangulation
    """The best tree found with the edge: the one given, unless the search came on a smaller."""
    after: Triangulation
    """A tree without the edge, which has a smaller total."""


def forcing_scopes(scopes: Sequence[Scope], clique: Scope) -> list[int]:
    """The indices of the scopes that force a clique, most to blame first.

    Those with most nodes in it lead, and then those on most of the shortest paths behind its added
    edges. The search for paths is bounded, so in a very large model some may be missing.
    """
    members = set(clique)
    holders = scopes_of_nodes(scopes)
    inside = Counter(index for node in members for index in set(holders[node]))
    paths: Counter[int] = Counter()
    effort = Effort(_PATH_STEPS)
    with suppress(OutOfSteps):
        for node in sorted(members):
            paths.update(_scopes_on_paths(node, members, scopes, holders, effort))
    blamed = {index for index, count in inside.items() if count >= min(2, len(members))}
    return sorted(blamed.union(paths), key=lambda i: (-max(1, inside[i]), -paths[i], i))


def _scopes_on_paths(
    start: int, members: set[int], scopes: Sequence[Scope], holders: Holders, effort: Effort
) -> Iterator[int]:
    """The scopes on a shortest path outside the clique to each later member not next to `start`."""
    wanted = {node for node in members if node > start}
    effort.spend(len(members))
    came_from: dict[int, Pair] = {start: (start, -1)}
    pending = [start]
    for node in pending:
        if not wanted:
            return
        for index in holders[node]:
            effort.spend(len(scopes[index]))
            for other in scopes[index]:
                if other in came_from:
                    continue
                came_from[other] = node, index
                if other not in members:
                    pending.append(other)
                elif other in wanted:
                    wanted.remove(other)
                    while node != start and other != start:
                        effort.spend(1)
                        other, step = came_from[other]
                        yield step


def without(scopes: Sequence[Scope], edge: Removable) -> list[Scope]:
    """The scopes once an edge is removed. Every node is still in one."""
    remaining = list(scopes)
    if isinstance(edge, ParentEdge):
        remaining[edge.scope] = _dropping(scopes[edge.scope], edge.node)
        return [*remaining, (edge.node,)]
    for index, scope in enumerate(scopes):
        if edge.first in scope and edge.second in scope:
            remaining[index] = _dropping(scope, edge.first)
            remaining.append(_dropping(scope, edge.second))
    return remaining


def _dropping(scope: Scope, dropped: int) -> Scope:
    return tuple(node for node in scope if node != dropped)


def best_removal(tree: Triangulation, candidates: Iterable[Removable]) -> Saving | None:
    """The candidate whose removal was found to shrink the total most, if any shrinks it at all.

    The likeliest few each get a short search, starting from the tree's own order. That search
    might have shrunk the tree with the edge left in, so the model with the edge is searched too,
    from both orders, and only the saving over the best of those is put down to the edge.
    """
    scopes, sizes = tree.scopes, tree.sizes
    count = min(_MOST_TRIALS, 1 + _MOST_TRIED_NODES // (1 + sum(map(len, tree.cliques))))
    trials = {
        edge: search(without(scopes, edge), sizes, _TRIAL_STEPS, tree.order)
        for edge in _likeliest(tree, candidates, count)
    }
    if not trials:
        return None
    edge = min(trials, key=lambda edge: trials[edge].total)
    before, after = tree, trials[edge]
    for order in () if tree.optimal else (tree.order, after.order):
        control = search(scopes, sizes, _TRIAL_STEPS, order)
        before = min(before, control, key=lambda found: found.total)
    if before is not tree:
        retrial = search(after.scopes, sizes, 0, before.order)
        after = min(after, retrial, key=lambda found: found.total)
    return Saving(edge, before, after) if after.total < before.total else None


def _likeliest(tree: Triangulation, candidates: Iterable[Removable], count: int) -> list[Removable]:
    """The edges that save most at once, and those that lie in the heaviest cliques.

    The second kind may save nothing until the cliques around them are rearranged.
    """
    load = [0] * len(tree.sizes)
    for clique, table in zip(tree.cliques, tree.cells):
        # A share in fixed point, since a wide clique's cells can run to thousands of digits.
        share = (table << 40) // tree.total
        for node in clique:
            load[node] += share
    scope_load = [sum(map(load.__getitem__, scope)) for scope in tree.scopes]

    def load_at_ends(edge: Removable) -> int:
        if isinstance(edge, ParentEdge):
            return scope_load[edge.scope] + load[edge.node]
        return 2 * (load[edge.first] + load[edge.second])

    edges = sorted(candidates, key=load_at_ends, reverse=True)
    saved: dict[Removable, int] = {}
    weight: dict[Removable, int] = {}
    with suppress(OutOfSteps):
        for edge, saving, heaviness in _screen(tree, edges):
            saved[edge], weight[edge] = saving, heaviness
    if not saved:
        return edges[:count]
    by_saving = sorted(saved, key=saved.__getitem__, reverse=True)
    by_weight = sorted(weight, key=weight.__getitem__, reverse=True)
    in_turn = dict.fromkeys(edge for pair in zip(by_saving, by_weight) for edge in pair)
    return list(in_turn)[:count]


def _screen(
    tree: Triangulation, edges: Iterable[Removable]
) -> Iterator[tuple[Removable, int, int]]:
    """Each edge that parts nodes, with the cells that their cliques save by splitting, and hold."""
    effort = Effort(_SCREENING_STEPS)
    graph = adjacency_of(tree.scopes, effort)
    whole = CliqueTree(graph, tree.sizes, tree.order, effort)
    scopes_of = {node: set(found) for node, found in scopes_of_nodes(tree.scopes).items()}
    cliques_of: dict[int, set[int]] = {node: set() for node in graph}
    for key, clique in whole.cliques.items():
        for node in clique:
            cliques_of[node].add(key)
    for edge in edges:
        if isinstance(edge, ParentEdge):
            node, scope = edge.node, tree.scopes[edge.scope]
            effort.spend(5 * len(scope))
            parted = {o for o in scope if o != node and len(scopes_of[node] & scopes_of[o]) == 1}
        else:
            node, parted = edge.first, graph[edge.first] & {edge.second}
        if not parted:
            continue
        suspects = sorted({key for o in parted for key in cliques_of[node] & cliques_of[o]})
        trial = whole.copy(effort)
        trial.graph = graph | {other: graph[other] - {node} for other in parted}
        trial.graph[node] = graph[node] - parted
        trial.tighten(suspects, effort)
        yield edge, whole.total - trial.total, sum(map(whole.cells.__getitem__, suspects))
