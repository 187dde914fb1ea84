"""Markov blankets, one variable at a time."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pgmdsl.model.factorization import Factorization
from pgmdsl.model.factors import Factor


class Blanket(NamedTuple):
    """A variable is in the first of these that applies to it."""

    parents: list[int]
    children: list[int]
    neighbours: list[int]  # through a potential
    co_parents: list[int]

    def members(self) -> list[int]:
        return sorted(self.parents + self.children + self.neighbours + self.co_parents)


def blankets(model: Factorization, variables: Sequence[int]) -> Iterator[Blanket]:
    for variable, places in zip(variables, _places(model, variables)):
        children: set[int] = set()
        neighbours: set[int] = set()
        co_parents: set[int] = set()
        for factor, row in places:
            if not factor.heads:
                neighbours.update(factor.scope(row))
                continue
            heads = (head for column in range(factor.heads) for head in factor.cell(column, row))
            for head in heads:
                if head != variable and variable in model.parents[head]:
                    children.add(head)
                    co_parents.update(model.parents[head])
        seen = {variable, *model.parents[variable]}
        parts = [sorted(model.parents[variable])]
        for part in children, neighbours, co_parents:
            parts.append(sorted(part - seen))
            seen |= part
        yield Blanket(*parts)


def _places(model: Factorization, variables: Sequence[int]) -> Iterator[list[tuple[Factor, int]]]:
    """The factors and instances that hold each variable."""
    found: dict[int, list[tuple[Factor, int]]] = {variable: [] for variable in variables}
    for factor in model.factors:
        for row, scope in enumerate(factor.scopes()):
            for variable in scope:
                if variable in found:
                    found[variable].append((factor, row))
    return map(found.__getitem__, variables)
