"""What exact inference will cost: a junction tree, and what is to blame for its size."""

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from pgmdsl.analysis.analyzer import Analyzer, Result
from pgmdsl.analysis.statements import Independence, Names
from pgmdsl.graph.graph import Scope
from pgmdsl.graph.junction.blame import (
    PairEdge,
    ParentEdge,
    Removable,
    best_removal,
    forcing_scopes,
)
from pgmdsl.graph.junction.effort import OutOfSteps
from pgmdsl.graph.junction.triangulation import triangulate
from pgmdsl.graph.separation.colliders import count_edges
from pgmdsl.graph.separation.d_separation import pair_separator
from pgmdsl.ground.factorization import Factorization
from pgmdsl.ground.factors import Factor
from pgmdsl.ground.notation import quote
from pgmdsl.messages import questions

BYTES_PER_CELL = 8
_LARGEST_TREE_RETRIED = 200_000  # variables in cliques
_WIDEST_POTENTIAL_TO_SPLIT = 6

Place = tuple[Factor, int]  # a factor, and the number of one instance


class Removal(NamedTuple):
    """The edge whose removal was found to shrink the tree most."""

    edge: tuple[str, str]
    is_arrow: bool
    before: int
    after: int


def placed_scopes(model: Factorization) -> tuple[list[Place], list[Scope]]:
    found = [((f, row), s) for f in model.factors for row, s in enumerate(f.scopes()) if s]
    return [place for place, _ in found], [scope for _, scope in found]


def blame(model: Factorization, clique: Scope) -> list[Place]:
    """The factors that force a clique, most to blame first."""
    places, scopes = placed_scopes(model)
    return [places[number] for number in forcing_scopes(scopes, clique)]


class JunctionTree(Result):
    """A forest, for a model in pieces. Its size is an upper bound on what is needed."""

    def __init__(
        self,
        analyzer: Analyzer,
        thorough: bool = False,
        progress: Callable[[int, int], None] | None = None,
    ) -> None:
        self._analyzer, model = analyzer, analyzer.model
        sizes = model.sizes[: len(model.variables)]
        self._is_sized = all(sizes)
        self._places, scopes = placed_scopes(model)
        try:
            self._tree = triangulate(scopes, [size or 2 for size in sizes], thorough, progress)
        except OutOfSteps:
            raise questions.TOO_TANGLED.error() from None

    @cached_property
    def cliques(self) -> tuple[Names, ...]:
        return tuple(map(self._analyzer.names, self._tree.cliques))

    @property
    def tree(self) -> tuple[tuple[int, int], ...]:
        """Pairs of places in `cliques`."""
        return self._tree.edges

    @property
    def width(self) -> int:
        return self._tree.width

    @property
    def cells(self) -> tuple[int, ...] | None:
        """Of each clique; None if a variable has no known size."""
        return self._tree.cells if self._is_sized else None

    @property
    def total_size(self) -> int | None:
        return self._tree.total if self._is_sized else None

    @property
    def is_optimal(self) -> bool:
        """Whether it is proved that no tree has fewer cells."""
        return self._tree.optimal and self._is_sized

    @property
    def order(self) -> Names:
        """An elimination order that makes these cliques."""
        return self._analyzer.names(self._tree.order)

    @property
    def by_size(self) -> list[int]:
        """Places in `cliques`, the one with most cells first."""
        return sorted(range(len(self.cliques)), key=self._tree.cells.__getitem__, reverse=True)

    @cached_property
    def fill_in(self) -> tuple[Names, ...]:
        """The edges added to the moral graph."""
        return tuple(map(self._analyzer.names, self._tree.fill_in))

    @property
    def fill_in_count(self) -> int:
        return self._tree.edge_count - count_edges(self._analyzer.graph.moral)

    def fill_in_losses(self) -> Iterator[Independence]:
        """For each added edge, a statement that the moral graph still implied."""
        for first, second in self._tree.each_fill_in():
            given = pair_separator(self._analyzer.graph.moral, first, second)
            yield self._analyzer.statement([first], [second], given)

    def blamed(self) -> Iterator[str]:
        """The factors that force the largest clique, most to blame first."""
        for place in self.by_size[:1]:
            for factor, row in blame(self._analyzer.model, self._tree.cliques[place]):
                yield self._analyzer.notation.instance(factor, row)

    @cached_property
    def best_removal(self) -> Removal | None:
        """None if no edge helps, or the tree is too large to search again for each."""
        is_searched = self._is_sized and sum(map(len, self._tree.cliques)) <= _LARGEST_TREE_RETRIED
        found = best_removal(self._tree, self._edges()) if is_searched else None
        if found is None:
            return None
        edge, name = found.edge, self._analyzer.name
        if isinstance(edge, ParentEdge):
            ends = name(edge.node), name(self._tree.scopes[edge.scope][0])
        else:
            ends = name(edge.first), name(edge.second)
        is_arrow = isinstance(edge, ParentEdge)
        return Removal(ends, is_arrow, found.before.total, found.after.total)

    def _edges(self) -> Iterator[Removable]:
        for number, ((factor, row), scope) in enumerate(zip(self._places, self._tree.scopes)):
            if factor.heads == 1 and len(factor.cell(0, row)) == 1:
                yield from (ParentEdge(number, parent) for parent in scope[1:])
            elif not factor.heads and len(scope) <= _WIDEST_POTENTIAL_TO_SPLIT:
                yield from (PairEdge(*pair) for pair in combinations(sorted(scope), 2))

    def __repr__(self) -> str:
        return " ".join(f"{{{', '.join(map(quote, clique))}}}" for clique in self.cliques)
