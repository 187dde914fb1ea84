"""Finds the axes that plates can stand for without changing the graph.

A plate says that all inside it is repeated, and an edge says that it joins every two copies that
agree on the plates around both its ends (Buntine 1994). Each axis is tried as a plate and checked
against the unrolled graph; one that fails is dropped, and the rest are checked again. So a
recurrence, a grid or a first member that differs never gets one. Neither does one of two plates
that would cross, since Graphviz can only nest them.
"""

from collections import Counter as Tally
from collections.abc import Sequence
from itertools import combinations
from math import comb
from typing import NamedTuple

from pgmdsl.model.terms import Counter
from pgmdsl.model.variables import Key
from pgmdsl.render.axes import Axis, Family, Member
from pgmdsl.render.picture import Edge, Look

Nest = tuple[Axis, ...]  # plates, the outermost first


class _Symbol(NamedTuple):
    """The members that one node would stand for, each by its indices along the plates."""

    nest: Nest
    copies: set[Key]
    looks: set[Look]


def plates(
    members: Sequence[Member], edges: Sequence[Edge], axes: dict[Family, tuple[Axis, ...]]
) -> dict[Axis, Counter]:
    """Each with the loop that names it. Outer plates come before those inside them."""
    families: dict[Axis, list[Family]] = {}
    for family, along in axes.items():
        for axis in along:
            families.setdefault(axis, []).append(family)
    inside = {
        axis: set(found)
        for axis, found in families.items()
        if axis.whole and not axis.is_sequence and len(set(found)) == len(found)
    }
    chosen = sorted(inside, key=lambda axis: -len(inside[axis]))
    while chosen and (wrong := _crossing(chosen, inside) or _untrue(chosen, members, edges, axes)):
        chosen.remove(wrong)
    return {axis: axis.whole for axis in chosen if axis.whole}


def _crossing(chosen: list[Axis], inside: dict[Axis, set[Family]]) -> Axis | None:
    for outer, inner in combinations(chosen, 2):
        if inside[outer] & inside[inner] and not inside[inner] <= inside[outer]:
            return inner
    return None


def _untrue(
    chosen: list[Axis],
    members: Sequence[Member],
    edges: Sequence[Edge],
    axes: dict[Family, tuple[Axis, ...]],
) -> Axis | None:
    """A plate that would say something false."""
    numbers: dict[tuple[Family, Key], int] = {}
    symbols: list[_Symbol] = []
    placed: list[tuple[int, Key]] = []
    for family, key, look in members:
        along = axes[family]
        nest = tuple(axis for axis in chosen if axis in along)
        rest = tuple(value for axis, value in zip(along, key) if axis not in nest)
        if (number := numbers.setdefault((family, rest), len(symbols))) == len(symbols):
            symbols.append(_Symbol(nest, set(), set()))
        copy = tuple(key[along.index(axis)] for axis in nest)
        symbols[number].copies.add(copy)
        symbols[number].looks.add(look)
        placed.append((number, copy))
    if wrong := _uneven(symbols):
        return wrong
    bundles: dict[tuple[int, int, bool, str], set[tuple[Key, Key]]] = {}
    for edge in edges:
        (first, tail), (second, head) = placed[edge.tail], placed[edge.head]
        bundles.setdefault((first, second, edge.is_arrow, edge.mark), set()).add((tail, head))
    found = (
        _incomplete(symbols[first], symbols[second], pairs)
        for (first, second, is_arrow, _), pairs in bundles.items()
        if is_arrow or first != second or not _is_loop(symbols[first], pairs)
    )
    return next(filter(None, found), None)


def _uneven(symbols: list[_Symbol]) -> Axis | None:
    """A plate whose copies would not all hold the same things."""
    known: dict[Axis, set[Key]] = {}
    for nest, copies, looks in symbols:
        for depth, axis in enumerate(nest, 1):
            own = {copy[:depth] for copy in copies}
            if known.setdefault(axis, own) != own:
                return axis
        if len(looks) > 1:
            return nest[-1]
    return None


def _is_loop(symbol: _Symbol, pairs: set[tuple[Key, Key]]) -> bool:
    """Whether these join every two copies along its innermost plate, and no others."""
    sizes = Tally(copy[:-1] for copy in symbol.copies).values()
    is_local = all(tail[:-1] == head[:-1] for tail, head in pairs)
    return is_local and len({*map(frozenset, pairs)}) == sum(comb(size, 2) for size in sizes)


def _incomplete(first: _Symbol, second: _Symbol, pairs: set[tuple[Key, Key]]) -> Axis | None:
    """A plate to blame, if these are not exactly the pairs that one edge would stand for."""
    depth = sum(a is b for a, b in zip(first.nest, second.nest))
    for place, axis in enumerate(first.nest[:depth]):
        if any(tail[place] != head[place] for tail, head in pairs):
            return axis
    heads = Tally(copy[:depth] for copy in second.copies)
    if len(pairs) == sum(heads[copy[:depth]] for copy in first.copies):
        return None
    misses_a_tail = len({tail for tail, _ in pairs}) < len(first.copies)
    return (first.nest if misses_a_tail and first.nest else second.nest or first.nest)[-1]
