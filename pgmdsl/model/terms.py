"""Variables as they are written, before unrolling: `x[t-1]`, `w[d, 1..N]`, `φ[z[n]]`.

An index is kept as a linear form, so that it can be evaluated for a whole loop at once and
rewritten from another variable's point of view: `t-1` where `t` is `s+1` is `s`.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from pgmdsl.diagnostics import Span

NOWHERE = Span(0, 0)


class Counter:
    """A loop's index. Two loops over the same letter have different counters."""

    __slots__ = ("high", "low", "name", "span")

    def __init__(self, name: str, low: "Index", high: "Index", span: Span = NOWHERE) -> None:
        self.name, self.low, self.high, self.span = name, low, high, span


class Named(NamedTuple):
    name: str
    value: int


class Operation(NamedTuple):
    operator: str
    left: "Index"
    right: "Index"


class Lookup(NamedTuple):
    """An item of a list constant, counted from 1."""

    name: str
    values: tuple[int, ...]
    place: "Index"


class Index(NamedTuple):
    """A whole number plus whole multiples of atoms."""

    offset: int
    multiples: tuple[tuple["Atom", int], ...] = ()

    @staticmethod
    def of(atom: "Atom") -> "Index":
        return Index(0, ((atom, 1),))

    def plus(self, other: "Index | int", times: int = 1) -> "Index":
        if isinstance(other, int):
            return Index(self.offset + other * times, self.multiples)
        weights = dict(self.multiples)
        for atom, weight in other.multiples:
            weights[atom] = weights.get(atom, 0) + weight * times
        kept = tuple((atom, weight) for atom, weight in weights.items() if weight)
        return Index(self.offset + other.offset * times, kept)

    def atoms(self) -> Iterator["Counter | Named | Term"]:
        for atom, _ in self.multiples:
            if isinstance(atom, Operation):
                yield from atom.left.atoms()
                yield from atom.right.atoms()
            elif isinstance(atom, Lookup):
                yield from atom.place.atoms()
            else:
                yield atom

    def selectors(self) -> list["Term"]:
        """The variables in this index, which then selects a member at random."""
        return [atom for atom in self.atoms() if isinstance(atom, Term)]

    def counters(self) -> set[Counter]:
        found = {atom for atom in self.atoms() if isinstance(atom, Counter)}
        return found.union(*(selector.counters() for selector in self.selectors()))

    def shifted_counter(self) -> tuple[Counter, "Index"] | None:
        """For `t + c`, where `c` has no counter in it: `t` and `c`."""
        for atom, weight in self.multiples:
            if isinstance(atom, Counter) and weight == 1:
                rest = self.plus(Index.of(atom), -1)
                return None if rest.counters() else (atom, rest)
        return None

    def substitute(self, values: Mapping[Counter, "Index"]) -> "Index":
        result = Index(self.offset)
        for atom, weight in self.multiples:
            result = result.plus(_substituted(atom, values), weight)
        return result


class Stretch(NamedTuple):
    """Every index from one end to the other. An open end reaches as far as the family does."""

    low: Index | None = None
    high: Index | None = None
    is_reversed: bool = False

    def ends(self) -> list[Index]:
        return [end for end in (self.low, self.high) if end is not None]

    def substitute(self, values: Mapping[Counter, Index]) -> "Stretch":
        low, high = (end and end.substitute(values) for end in (self.low, self.high))
        return Stretch(low, high, self.is_reversed)


Part = str | Index | Stretch


class Term(NamedTuple):
    """A name, as the parts between its underscores. The first part is always text."""

    parts: tuple[Part, ...]
    primes: str = ""  # those after a last part that is an index

    @property
    def shape(self) -> str:
        """The name, with `%d` for each index."""
        parts = (part.replace("%", "%%") if isinstance(part, str) else "%d" for part in self.parts)
        return "_".join(parts) + self.primes

    @property
    def stem(self) -> str:
        """The shape, up to its first index."""
        return stem_of(self.shape)

    @property
    def positions(self) -> list[Index | Stretch]:
        return [part for part in self.parts if not isinstance(part, str)]

    def indices(self) -> Iterator[Index]:
        for position in self.positions:
            yield from [position] if isinstance(position, Index) else position.ends()

    def counters(self) -> set[Counter]:
        return set().union(*(index.counters() for index in self.indices()))

    def selectors(self) -> list["Term"]:
        return [selector for index in self.indices() for selector in index.selectors()]

    def substitute(self, values: Mapping[Counter, Index]) -> "Term":
        parts = (part if isinstance(part, str) else part.substitute(values) for part in self.parts)
        return Term(tuple(parts), self.primes)


Atom = Counter | Named | Operation | Lookup | Term


class Mention(NamedTuple):
    """A term, and where it was typed."""

    term: Term
    span: Span


def fixed_values(instance: Mapping[Counter, int]) -> dict[Counter, Index]:
    return {counter: Index(value) for counter, value in instance.items()}


def stem_of(shape: str) -> str:
    return shape.partition("_%d")[0]


def combine(operator: str, left: Index, right: Index) -> Index:
    """`*`, `//` or `%`, worked out where that keeps the index linear."""
    if operator == "*" and not (left.multiples and right.multiples):
        scale, scaled = (right, left) if left.multiples else (left, right)
        return Index(0).plus(scaled, scale.offset)
    if not left.multiples and not right.multiples and right.offset:
        return Index(divmod(left.offset, right.offset)[operator == "%"])
    return Index.of(Operation(operator, left, right))


def _substituted(atom: Atom, values: Mapping[Counter, Index]) -> Index:
    if isinstance(atom, Counter):
        return values.get(atom, Index.of(atom))
    if isinstance(atom, Operation):
        return combine(atom.operator, atom.left.substitute(values), atom.right.substitute(values))
    if isinstance(atom, Lookup):
        return Index.of(atom._replace(place=atom.place.substitute(values)))
    return Index.of(atom.substitute(values) if isinstance(atom, Term) else atom)
