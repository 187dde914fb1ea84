"""Finds the axes that plates can stand for without changing the graph.

A plate says that all inside it is repeated, and an edge says that it joins every two copies that
agree on the plates around both its ends (Buntine 1994). Each axis is tried as a plate and checked
against the unrolled graph; one that fails is dropped, and the rest are checked again. So a
recurrence, a grid or a first member that differs never gets one. Neither does one of two plates
that would cross, since Graphviz can only nest them.
"""

from collections import Counter as Tally
from collections.abc import Iterable, Sequence
from itertools import chain, combinations, count, islice
from math import comb
from typing import NamedTuple

from pgmdsl.drawing.axes import Axis, Kind, Member
from pgmdsl.drawing.picture import Edge, Look
from pgmdsl.program.families import Key
from pgmdsl.program.terms import NOWHERE, Counter, Index, Sizes, fixed_values
from pgmdsl.program.values import value_of

Nest = tuple[Axis, ...]  # plates, the outermost first


class _Symbol(NamedTuple):
    """The members that one node would stand for, each by its indices along the plates."""

    nest: Nest
    copies: set[Key]
    looks: set[Look]


def plates(
    members: Sequence[Member],
    edges: Sequence[Edge],
    axes: dict[Kind, tuple[Axis, ...]],
    sizes: Sizes,
) -> dict[Axis, Counter]:
    """Each with the loop that names it. Outer plates come before those inside them."""
    families: dict[Axis, list[Kind]] = {}
    for family, along in axes.items():
        for axis in along:
            families.setdefault(axis, []).append(family)
    inside = {
        axis: set(found)
        for axis, found in families.items()
        if axis.whole and not axis.is_sequence and len(set(found)) == len(found)
    }
    chosen = sorted(inside, key=lambda axis: -len(inside[axis]))
    while (loops := _loops(chosen, inside)) and (
        wrong := _crossing(chosen, inside) or _untrue(loops, members, edges, axes, sizes)
    ):
        chosen.remove(wrong)
    return loops


def _loops(chosen: list[Axis], inside: dict[Axis, set[Kind]]) -> dict[Axis, Counter]:
    """A counter for each plate, with a letter that no plate around it has."""
    loops: dict[Axis, Counter] = {}
    renamed: dict[Counter, Index] = {}
    for axis in chosen:
        assert axis.whole
        taken = {loop.name for outer, loop in loops.items() if inside[outer] & inside[axis]}
        written = (counter.name for counter in (axis.whole, *axis.counters))
        primed = (axis.whole.name + "′" * primes for primes in count(1))
        letter = next(name for name in chain(written, primed) if name not in taken)
        low, high = axis.whole.low.substitute(renamed), axis.whole.high.substitute(renamed)
        loops[axis] = Counter(letter, low, high)
        renamed |= dict.fromkeys(axis.counters, Index.of(loops[axis]))
    return loops


def _crossing(chosen: list[Axis], inside: dict[Axis, set[Kind]]) -> Axis | None:
    for outer, inner in combinations(chosen, 2):
        if inside[outer] & inside[inner] and not inside[inner] <= inside[outer]:
            return inner
    return None


def _untrue(
    loops: dict[Axis, Counter],
    members: Sequence[Member],
    edges: Sequence[Edge],
    axes: dict[Kind, tuple[Axis, ...]],
    sizes: Sizes,
) -> Axis | None:
    """A plate that would say something false."""
    numbers: dict[tuple[Kind, Key], int] = {}
    symbols: list[_Symbol] = []
    placed: list[tuple[int, Key]] = []
    for family, key, look in members:
        along = axes[family]
        nest = tuple(axis for axis in loops if axis in along)
        rest = tuple(value for axis, value in zip(along, key) if axis not in nest)
        if (number := numbers.setdefault((family, rest), len(symbols))) == len(symbols):
            symbols.append(_Symbol(nest, set(), set()))
        copy = tuple(key[along.index(axis)] for axis in nest)
        symbols[number].copies.add(copy)
        symbols[number].looks.add(look)
        placed.append((number, copy))
    if wrong := next(filter(None, (_misdescribed(s, loops, sizes) for s in symbols)), None):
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


def _misdescribed(symbol: _Symbol, loops: dict[Axis, Counter], sizes: Sizes) -> Axis | None:
    """A plate whose label does not count out exactly these copies, all marked alike."""
    counters = [loops[axis] for axis in symbol.nest]
    outer: set[Key] = {()}
    for depth, (axis, counter) in enumerate(zip(symbol.nest, counters)):
        if not (counter.low.counters() | counter.high.counters()) <= set(counters[:depth]):
            return axis
        own = {copy[: depth + 1] for copy in symbol.copies}
        counted = (
            (*copy, n) for copy in outer for n in _values(counter, zip(counters, copy), sizes)
        )
        if set(islice(counted, len(own) + 1)) != own:
            return axis
        outer = own
    return symbol.nest[-1] if len(symbol.looks) > 1 and symbol.nest else None


def _values(counter: Counter, outer: Iterable[tuple[Counter, int]], sizes: Sizes) -> range:
    known = fixed_values(dict(outer))
    low, high = (
        value_of(end.substitute(known), sizes, NOWHERE) for end in (counter.low, counter.high)
    )
    return range(low, high + 1)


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
