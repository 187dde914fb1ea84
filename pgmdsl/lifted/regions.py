"""Sets of whole-number points that are bounded by linear inequalities.

A counter is removed from a region by pairing each of its lower bounds with each of its upper bounds
(Fourier-Motzkin elimination). Over the integers that is exact where one of each pair has the
weight 1, as with indices that step by one. Anything else raises `MustUnroll`.
"""

from collections.abc import Iterable, Mapping
from math import gcd

from pgmdsl.program.terms import Atom, Counter, Index, ListItem, Term

Bounds = tuple[Index, ...]  # the points at which each of these is at least 0
Substitution = Mapping[Counter, Index]

EMPTY: Bounds = (Index(-1),)


class MustUnroll(Exception):
    """The answer cannot be found by family. `cause` is the index or term to blame, if one is."""

    def __init__(self, cause: Index | Term | None = None) -> None:
        super().__init__()
        self.cause = cause


def at_most(smaller: Index, larger: Index) -> Index:
    return larger.plus(smaller, -1)


def below(smaller: Index, larger: Index) -> Index:
    return at_most(smaller, larger).plus(-1)


def equal(one: Index, other: Index) -> Bounds:
    return at_most(one, other), at_most(other, one)


def scaled(index: Index, times: int) -> Index:
    return Index(index.offset * times, tuple((a, w * times) for a, w in index.multiples))


def negated(bound: Index) -> Index:
    return scaled(bound, -1).plus(-1)


def weight(index: Index, atom: Atom) -> int:
    for each, times in index.multiples:
        if each is atom or each == atom:
            return times
    return 0


def counters_in(indices: Iterable[Index]) -> list[Counter]:
    """In order of appearance. The `d` of `N_d` is none: such an item counts as a size."""
    found = (atom for index in indices for atom, _ in index.multiples if type(atom) is Counter)
    return list(dict.fromkeys(found))


def substituted(indices: Iterable[Index], values: Substitution) -> tuple[Index, ...]:
    return tuple(
        index.substitute(values)
        if any(atom in values or type(atom) is ListItem for atom, _ in index.multiples)
        else index
        for index in indices
    )


def solved_for(counter: Counter, zero: Index) -> Index:
    """The counter's value where an index, in which its weight is 1 or -1, is 0."""
    sign = weight(zero, counter)
    return scaled(zero.plus(Index.of(counter), -sign), -sign)


def tidy(bounds: Iterable[Index]) -> Bounds:
    """Keeps the tightest of parallel bounds, and none that is plainly true."""
    tightest: dict[frozenset[tuple[Atom, int]], Index] = {}
    for bound in bounds:
        if not bound.multiples:
            if bound.offset < 0:
                return EMPTY
            continue
        if abs(bound.multiples[0][1]) > 1 and (unit := gcd(*(w for _, w in bound.multiples))) > 1:
            bound = Index(bound.offset // unit, tuple((a, w // unit) for a, w in bound.multiples))
        direction = frozenset(bound.multiples)
        if direction not in tightest or bound.offset < tightest[direction].offset:
            tightest[direction] = bound
    return tuple(tightest.values())


def equations(region: Bounds) -> list[Index]:
    """The bounds that are met from both sides."""
    offsets = {(bound.offset, frozenset(bound.multiples)) for bound in region}
    return [
        bound
        for bound in region
        if (-bound.offset, frozenset((a, -w) for a, w in bound.multiples)) in offsets
    ]


def eliminated(region: Bounds, atom: Atom) -> tuple[Bounds, bool]:
    """Where some value of the atom fits, and whether that is exact and not just too wide."""
    lows, highs, rest = [], [], []
    for bound in region:
        times = weight(bound, atom)
        if times > 0:
            lows.append((times, bound))
        elif times < 0:
            highs.append((-times, bound))
        else:
            rest.append(bound)
    is_exact = True
    for up, low in lows:
        for down, high in highs:
            is_exact = is_exact and 1 in (up, down)
            rest.append((low if down == 1 else scaled(low, down)).plus(high, up))
    return tidy(rest), is_exact


def projected(region: Bounds, counters: Iterable[Counter]) -> Bounds:
    """Where some values of these counters fit."""
    for counter in counters:
        region, is_exact = eliminated(region, counter)
        # "n ≤ N_d for some d" is no linear bound.
        if not is_exact or any(counter in b.counters() and counters_in([b]) for b in region):
            raise MustUnroll
    return region
