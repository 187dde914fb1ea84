"""The blanket and full conditional that some members of a family share, in their own indices."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pgmdsl.ground.factors import Factor
from pgmdsl.lifted.described import LoopRanges
from pgmdsl.messages.wording import Count
from pgmdsl.program.terms import Counter, Index, Term

ROLES = ("parents", "children", "neighbours", "co-parents")


class Portion(NamedTuple):
    """Some variables: what a term names, for each step of some loops."""

    term: Term
    ranges: LoopRanges = LoopRanges()
    includes_itself: bool = False  # the member in question, which is not in its own blanket


class FactorProduct(NamedTuple):
    """The instances of a factor that hold a member."""

    factor: Factor
    values: Mapping[Counter, Index]  # for each of the factor's counters
    ranges: LoopRanges
    may_repeat: bool = False  # an earlier product may have some of the same instances


class BlanketCase(NamedTuple):
    term: Term
    ranges: Sequence[LoopRanges]  # the members are those of the first, and of the second, and so on
    size: Count | None  # None where it depends on an open size
    is_observed: bool
    blanket: Mapping[str, Sequence[Portion]]  # by role; a variable may be in more than one part
    products: Sequence[FactorProduct]  # its own conditional comes first
