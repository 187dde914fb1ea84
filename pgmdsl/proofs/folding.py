"""Proves a separation by folding the graphs of all sizes onto one finite graph.

Indices are measured from an *origin*, such as the `t` of the claim. Members near the origin keep
a node each. Those further away on one side share a node, or one for each remainder where lags
keep to a period. An edge of the folded graph stands for an edge at any size, so every open path
folds onto an open path: if the folded graph has none, no size has one.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import gcd, lcm, prod
from typing import NamedTuple

import islpy as isl

from pgmdsl.program.families import Family
from pgmdsl.program.program import Separation
from pgmdsl.program.shapes import Shape
from pgmdsl.program.terms import Counter, Index, Term
from pgmdsl.proofs.reaching import Question
from pgmdsl.proofs.relations import Relations, maps_of
from pgmdsl.proofs.small_graphs import reach, strong_parts

Axis = tuple[Family, int]  # an index of a family
Node = tuple[str, tuple[int, ...]]
Edge = tuple[Node, Node]

_MOST_FOLDINGS = 4
_MOST_CELLS = 2_000  # of one family


class Scale(NamedTuple):
    """How the axes that a counter links, such as all those of time, are folded."""

    axes: frozenset[Axis]
    origin: Index
    radius: int  # nearer members keep a node each


def foldings(shapes: Sequence[Shape], separation: Separation) -> list[list[Scale]]:
    """Ways to fold: around each term of the claim, the given ones first."""
    terms = [a.term for a in (*separation.given, *separation.xs, *separation.ys) if not a.is_fixed]
    lags = _linked_axes(shapes)
    found: list[list[Scale]] = []
    for term in terms:
        for end in 0, -1:
            origins: dict[frozenset[Axis], Index] = {}
            for axis, ends in _ends(term):
                for axes in lags if ends else ():
                    if axis in axes:
                        origins.setdefault(axes, ends[end])
            scales = [_scale(axes, origin, lags[axes], terms) for axes, origin in origins.items()]
            if not any(_are_alike(scales, other) for other in found):
                found.append(scales)
    return sorted(found, key=lambda scales: not scales)[:_MOST_FOLDINGS]


def _ends(term: Term) -> Iterator[tuple[Axis, list[Index]]]:
    for place, position in enumerate(term.positions):
        yield (term.family, place), [position] if isinstance(position, Index) else position.ends()


def _linked_axes(shapes: Sequence[Shape]) -> dict[frozenset[Axis], int]:
    """The groups of axes that share counters, each with its longest lag."""
    groups: dict[frozenset[Axis], int] = {}
    for shape in shapes:
        uses: dict[Counter | Axis, list[tuple[Axis, int]]] = defaultdict(list)
        for axis, ends in (each for term in shape.terms for each in _ends(term)):
            uses[axis].append((axis, 0))
            for end in ends:
                for counter in end.counters():
                    uses[counter].append((axis, end.offset))
        for used in uses.values():
            axes, offsets = frozenset(axis for axis, _ in used), [offset for _, offset in used]
            lag = max(offsets) - min(offsets)
            for other in [each for each in groups if each & axes]:
                axes, lag = axes | other, max(lag, groups.pop(other))
            groups[axes] = lag
    return groups


def _scale(axes: frozenset[Axis], origin: Index, lag: int, terms: Sequence[Term]) -> Scale:
    along = (ends for term in terms for axis, ends in _ends(term) if axis in axes)
    gaps = (end.plus(origin, -1) for ends in along for end in ends)
    reach = max(abs(gap.offset) for gap in gaps if not gap.multiples and _is_near(gap.offset))
    return Scale(axes, origin, reach + 2 * lag + 1)


def _is_near(gap: int) -> bool:
    return abs(gap) < _MOST_CELLS // 8


def _are_alike(first: Sequence[Scale], second: Sequence[Scale]) -> bool:
    if [each.axes for each in first] != [each.axes for each in second]:
        return False
    gaps = (one.origin.plus(other.origin, -1) for one, other in zip(first, second))
    return all(not gap.multiples and _is_near(gap.offset) for gap in gaps)


def separates(
    relations: Relations, families: Iterable[Family], question: Question, scales: Sequence[Scale]
) -> bool:
    """True is a proof, and False says nothing."""
    kept = {family: _kept(family, scales) for family in families}
    origins = [relations.pinned.index(scale.origin) for scale in scales]
    shift = relations.map_union(
        relations.reindexed(family, [f"m{place} - {origins[scale]}" for place, scale in axes])
        for family, axes in kept.items()
    ).intersect_params(question.within)
    xs, ys = (side.apply(shift).project_out_all_params() for side in question[:2])
    down, married = (
        edges.apply_domain(shift).apply_range(shift).project_out_all_params().coalesce()
        for edges in (question.down, question.married)
    )

    def holds(periods: Sequence[int]) -> bool:
        folds = []
        for family, axes in kept.items():
            sizes = [(scales[scale].radius, periods[scale]) for _, scale in axes]
            if prod(2 * (radius + period) for radius, period in sizes) > _MOST_CELLS:
                return False
            folds.append(_fold(relations.tuple_name(family), sizes))
        fold = isl.UnionMap("{" + "; ".join(folds) + "}", context=relations.context)
        arrows, links = (_edges(e.apply_domain(fold).apply_range(fold)) for e in (down, married))
        return _are_apart(_nodes(xs.apply(fold)), _nodes(ys.apply(fold)), arrows, links)

    if holds([1] * len(scales)):
        return True
    along = {relations.tuple_name(f): [scale for _, scale in axes] for f, axes in kept.items()}
    periods = [_period(down, married, along, scale) for scale in range(len(scales))]
    return any(period > 1 for period in periods) and holds(periods)


def _kept(family: Family, scales: Sequence[Scale]) -> list[tuple[int, int]]:
    """Each index of a family that has a scale, with that scale's number. The others fold away."""
    places = range(len(family.tails))
    return [(p, n) for p in places for n, scale in enumerate(scales) if (family, p) in scale.axes]


def _fold(name: str, sizes: Sequence[tuple[int, int]]) -> str:
    conditions = [
        f"((-{radius} < a{n} < {radius} and b{n} = a{n})"
        f" or (a{n} >= {radius} and b{n} = {radius} + (a{n} - {radius}) mod {period})"
        f" or (a{n} <= -{radius} and b{n} = -{radius} - (-{radius} - a{n}) mod {period}))"
        for n, (radius, period) in enumerate(sizes)
    ]
    before, after = (", ".join(f"{letter}{n}" for n in range(len(sizes))) for letter in "ab")
    return f"{name}[{before}] -> {name}[{after}] : {' and '.join(conditions) or '0 = 0'}"


def _points(points: isl.Set) -> list[tuple[int, ...]]:
    found: list[isl.Point] = []
    points.foreach_point(found.append)
    places = range(points.dim(isl.dim_type.set))
    return [
        tuple(point.get_coordinate_val(isl.dim_type.set, place).get_num_si() for place in places)
        for point in found
    ]


def _nodes(nodes: isl.UnionSet) -> set[Node]:
    return {node for node, _ in _edges(nodes.identity())}


def _edges(relation: isl.UnionMap) -> list[Edge]:
    found = []
    for source, target, each in maps_of(relation):
        split = each.dim(isl.dim_type.in_)
        for piece in each.get_basic_maps():
            pairs = _points(piece.wrap().to_set())
            found += [((source, pair[:split]), (target, pair[split:])) for pair in pairs]
    return found


def _are_apart(xs: set[Node], ys: set[Node], arrows: list[Edge], links: list[Edge]) -> bool:
    upwards = [(child, parent) for parent, child in arrows]
    ancestors = reach(xs.union(ys, (node for node, _ in links)), upwards)
    upwards = [edge for edge in upwards if edge[0] in ancestors]
    downwards = [(parent, child) for child, parent in upwards]
    return ys.isdisjoint(reach(xs, links + upwards + downwards))


def _period(
    down: isl.UnionMap, married: isl.UnionMap, along: Mapping[str, list[int]], scale: int
) -> int:
    """A guess: paths far from the origin may keep to remainders by it, or ancestors may."""
    arrows, links = (list(_lags(edges, along, scale)) for edges in (down, married))
    undirected = links + arrows + [(target, source, -lag) for source, target, lag in arrows]
    return lcm(*_cycle_divisors(arrows), *_cycle_divisors(undirected))


def _lags(
    edges: isl.UnionMap, along: Mapping[str, list[int]], scale: int
) -> Iterator[tuple[str, str, int]]:
    """The families of each kind of edge that repeats without end, and how far it shifts."""
    for source, target, each in maps_of(edges):
        if scale not in along[source] or scale not in along[target]:
            continue
        first = along[source].index(scale)
        second = len(along[source]) + along[target].index(scale)
        for piece in each.get_basic_maps():
            pairs = piece.wrap().flatten().to_set()
            start, end = (
                isl.Aff.var_on_domain(pairs.get_space(), isl.dim_type.set, place)
                for place in (first, second)
            )
            least, most = pairs.min_val(end.sub(start)), pairs.max_val(end.sub(start))
            if least.is_int() and least.eq(most) and not pairs.is_bounded():
                yield source, target, least.get_num_si()


def _cycle_divisors(lags: Sequence[tuple[str, str, int]]) -> Iterator[int]:
    """For each strongly connected part, the greatest divisor of the lags round all its cycles."""
    edges = [(source, target) for source, target, _ in lags]
    for part in strong_parts((source for source, _ in edges), edges):
        inside = [lag for lag in lags if lag[0] in part and lag[1] in part]
        level = {min(part): 0}
        while len(level) < len(part):
            level |= {b: level[a] + lag for a, b, lag in inside if a in level and b not in level}
        yield gcd(*(level[a] + lag - level[b] for a, b, lag in inside)) or 1
