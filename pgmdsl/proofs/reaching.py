"""At which sizes and indices a path may be open, by the transitive closure of the edges.

Two sets are d-connected when a path joins them in the moral graph of the ancestors of all three
sets, with the given nodes taken out (Lauritzen, Dawid, Larsen and Leimer 1990). A potential
counts as a given child of its arguments. isl's closure may be too large, but never too small,
so where it finds no path there is none.
"""

from typing import NamedTuple

import islpy as isl

_STEPS_BEFORE_CLOSURE = 3


class Question(NamedTuple):
    """Whether a path joins `xs` and `ys`, in a graph that no longer has the given nodes."""

    xs: isl.UnionSet
    ys: isl.UnionSet
    down: isl.UnionMap  # from parent to child
    married: isl.UnionMap  # the parents of a given node, or a potential's arguments, in all pairs
    within: isl.Set  # the parameters that are asked about


class Reached(NamedTuple):
    nodes: isl.UnionSet
    is_exact: bool  # otherwise there may be too many


def is_walled_in(question: Question) -> bool:
    """Whether no edge at all leaves `xs`, or none leaves `ys`, as when a blanket is given."""
    xs, ys, down, married, within = question
    edges = married.union(down).union(down.reverse())
    sides = [side.intersect_params(within) for side in (xs, ys)]
    return sides[0].is_disjoint(sides[1]) and any(s.apply(edges).is_subset(s) for s in sides)


def connected(question: Question) -> Reached:
    """The members of `ys` that an open path reaches."""
    xs, ys, down, married, within = question
    roots = xs.union(ys).union(married.domain())
    ancestors = _reachable(roots.intersect_params(within), down.reverse())
    down = down.intersect_range(ancestors.nodes)
    married = married.subtract(married.domain().identity())
    edges = married.union(down).union(down.reverse()).coalesce()
    reached = _reachable(xs.intersect_params(within), edges)
    return Reached(reached.nodes.intersect(ys), ancestors.is_exact and reached.is_exact)


def _reachable(start: isl.UnionSet, steps: isl.UnionMap) -> Reached:
    nodes = start.coalesce()
    for _ in range(_STEPS_BEFORE_CLOSURE):
        more = nodes.apply(steps).coalesce()
        if more.is_subset(nodes):
            return Reached(nodes, True)
        nodes = nodes.union(more).coalesce()
    closure, is_exact = steps.transitive_closure()
    return Reached(nodes.union(nodes.apply(closure)).coalesce(), bool(is_exact))
