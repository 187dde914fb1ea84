"""What to control for to estimate an effect, reading the arrows as causes.

A set adjusts for the effect of X on Y exactly when it holds no descendant of a node on a causal
path, X aside, and separates X from Y once the first arrow of each causal path is removed (Shpitser,
VanderWeele and Robins 2010; van der Zander, Liśkiewicz and Textor 2019). For the direct effect, the
causal paths are the arrows from X to Y.
"""

from collections.abc import Collection, Iterator, Set
from itertools import islice

from pgmdsl.graph.graph import Graph, reachable
from pgmdsl.graph.paths import Path, open_path
from pgmdsl.graph.separation import separated
from pgmdsl.graph.separators import Region, minimal_separators

# Bounds on the work spent on alternatives to adjustment, in nodes visited.
_SEARCH_STEPS = 2_000_000


def _without_arrows(graph: Graph, tails: Set[int], heads: Collection[int]) -> Graph:
    parents = list(graph.parents)
    for head in heads:
        parents[head] = tuple(parent for parent in parents[head] if parent not in tails)
    return Graph(parents, order=graph.order)


def _without_effects(graph: Graph, causes: Set[int]) -> Graph:
    return _without_arrows(graph, causes, {c for node in causes for c in graph.children[node]})


class Effect:
    """The effect of some nodes on others, in a graph with no core."""

    def __init__(
        self, graph: Graph, xs: Set[int], ys: Set[int], hidden: Set[int], direct: bool = False
    ) -> None:
        self.graph, self.xs, self.ys, self.hidden, self.direct = graph, xs, ys, hidden, direct
        self._intervened = _without_effects(graph, xs)
        if direct:
            self.on_causal_paths = {y for y in ys if not xs.isdisjoint(graph.parents[y])}
            self.forbidden = graph.descendants(ys)
        else:
            self.on_causal_paths = (graph.descendants(xs) & self._intervened.ancestors(ys)) - xs
            self.forbidden = graph.descendants(self.on_causal_paths)
        self.back_door = _without_arrows(graph, xs, self.on_causal_paths)
        self._banned = self.forbidden | hidden

    def minimal_sets(self) -> Iterator[list[int]]:
        return minimal_separators(self.back_door, self.xs, self.ys, self._banned)

    def biasing_path(self, given: Collection[int]) -> Path | None:
        return open_path(self.back_door, self.xs, self.ys, given)

    def optimal_set(self) -> list[int] | None:
        """The set with the least asymptotic variance, where the graph alone proves one best.

        It is the outside parents of the causal paths if those are measured (Henckel, Perković and
        Maathuis 2022), or else the measured nodes nearest to Y, provided that all measured nodes
        are ancestors of X or Y (Smucler, Sapienza and Rotnitzky 2022).
        """
        if self.direct or not self.ys <= self.on_causal_paths:
            return None
        best = {p for node in self.on_causal_paths for p in self.graph.parents[node]}
        best -= self.forbidden | self.xs
        if not best.isdisjoint(self.hidden):
            region = Region(self.back_door, self.xs | self.ys)
            if len(self.xs | self.ys) > 2 or len(region.nodes | self._banned) < self.graph.size:
                return None
            best = region.spread(self.ys, lambda node: node not in self._banned)[1] - self.xs
        return sorted(best) if separated(self.back_door, self.xs, self.ys, best) else None

    def instruments(self) -> Iterator[tuple[int, list[int]]]:
        """Nodes tied to X and, except through X, not to Y; each with the set that it needs given.

        That set is the separator nearest to Y (van der Zander, Textor and Liśkiewicz 2015).
        """
        banned = self.graph.descendants(self.xs) | self.hidden | self.ys
        near = sorted(self.xs)
        seen = set(near)
        for node in near:
            fresh = sorted(self.graph.adjacent(node) - seen)
            seen.update(fresh)
            near += fresh
        nearest = (node for node in near if node not in banned)
        for node in islice(nearest, _SEARCH_STEPS // self.graph.size // 10 + 1):
            given = next(minimal_separators(self.back_door, self.ys, [node], banned), None)
            if given is not None and not separated(self.graph, [node], self.xs, given):
                yield node, given

    def front_door_set(self) -> list[int] | None:
        """A set that meets Pearl's front-door criterion, if any does.

        The union of all such sets is what remains once each node with an open back door is
        dropped (Jeong, Tian and Bareinboim 2022); then it is thinned.
        """
        confounded = self._intervened.descendants(self._intervened.ancestors(self.xs))
        chosen = self.graph.ancestors(self.ys) - confounded - self.hidden - self.ys
        while self._intercepts(chosen) and (path := self._back_door_to_outcome(chosen)):
            chosen.remove(path[-1])
        if not chosen or not self._intercepts(chosen):
            return None
        first_met = chosen & self._downstream(chosen)
        if first_met and not self._back_door_to_outcome(first_met):
            chosen = first_met
        for node in sorted(chosen)[: _SEARCH_STEPS // self.graph.size // 10]:
            fewer = chosen - {node}
            if fewer and self._intercepts(fewer) and not self._back_door_to_outcome(fewer):
                chosen = fewer
        return sorted(chosen)

    def _downstream(self, stops: Set[int]) -> set[int]:
        children = self.graph.children
        return reachable([() if v in stops else below for v, below in enumerate(children)], self.xs)

    def _intercepts(self, mediators: Set[int]) -> bool:
        return self.ys.isdisjoint(self._downstream(mediators))

    def _back_door_to_outcome(self, mediators: Set[int]) -> Path | None:
        return open_path(_without_effects(self.graph, mediators), self.ys, mediators, self.xs)
