"""The syntax tree. Positions count from the start of the statement, in its plain spelling."""

import re
from typing import NamedTuple
from unicodedata import normalize


class Number(NamedTuple):
    text: str
    start: int
    end: int


class Suffix(NamedTuple):
    """What follows a name: `[i, j]`, `_{i,j}` or `^{(i)}`, or plain text such as `_j` or `'`."""

    kind: str  # "[", "_" or "^"; or the plain text
    items: tuple["Item", ...]
    start: int
    end: int


class Reference(NamedTuple):
    name: str
    start: int
    end: int
    suffixes: tuple[Suffix, ...] = ()
    is_quoted: bool = False


class Arithmetic(NamedTuple):
    """Operands at one level of precedence, each with the operator before it ("" for none)."""

    operators: tuple[str, ...]
    operands: tuple["Item", ...]
    start: int
    end: int


class Group(NamedTuple):
    """Brackets, around lists that bars or semicolons divide."""

    bracket: str
    sections: tuple[tuple["Item", ...], ...]
    start: int
    end: int


class Pair(NamedTuple):
    """`a, ..., b` (a run), `a = b` (an event) or `a..b` (a slice)."""

    kind: str
    left: "Item"
    right: "Item"
    start: int
    end: int


class Open(NamedTuple):
    """An index with an open end, such as `<t`; or with two, such as `:` and `·`."""

    comparison: str
    bound: "Item | None"
    start: int
    end: int


Item = Number | Reference | Arithmetic | Group | Pair | Open


class Call(NamedTuple):
    function: Reference
    sections: tuple[tuple[Item, ...], ...]
    start: int
    end: int


class Plain(NamedTuple):
    """A call on bare names. Where each name stands is worked out only on demand."""

    function: str
    before_bar: list[str]
    after_bar: list[str]
    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def as_call(self) -> Call:
        function, *names = (
            Reference(normalize("NFC", word[0]), self.start + word.start(), self.start + word.end())
            for word in re.finditer(r"[^ (),|]+", self.text)
        )
        sections = tuple(names[: len(self.before_bar)]), tuple(names[len(self.before_bar) :])
        return Call(function, sections[: 1 + bool(self.after_bar)], self.start, self.end)


class Range(NamedTuple):
    counter: Reference
    low: Item
    high: Item


class BigProduct(NamedTuple):
    ranges: tuple[Range, ...]


class Normalizer(NamedTuple):
    text: str
    start: int


class Product(NamedTuple):
    terms: tuple["Plain | Call | BigProduct | Normalizer | Product", ...]


class Row(NamedTuple):
    states: tuple[str, ...]
    numbers: tuple[str, ...]
    start: int
    end: int


class Table(NamedTuple):
    rows: tuple[Row, ...]
    is_entry: bool  # a bare number, for a factor that names its states
    start: int
    end: int


class Equation(NamedTuple):
    sides: tuple[Product, ...]
    is_proportional: bool = False
    table: Table | None = None


class Draw(NamedTuple):
    heads: tuple[Item, ...]
    given: tuple[Item, ...]
    distribution: Item


class Loop(NamedTuple):
    ranges: tuple[Range, ...]
    body: "Node"


class Constant(NamedTuple):
    name: Reference
    value: Item


class Declaration(NamedTuple):
    keyword: str
    variables: tuple[Item, ...]
    states: tuple[str, ...] = ()
    size: Item | None = None


class Claim(NamedTuple):
    xs: tuple[Item, ...]
    ys: tuple[Item, ...]
    given: tuple[Item, ...] | None  # None for `?`
    is_negated: bool
    in_moral: bool


Node = Plain | Equation | Draw | Loop | Constant | Declaration | Claim


class Statement(NamedTuple):
    """A tree, and where its text starts and ends in the plain spelling of the file."""

    node: Node
    start: int
    end: int
