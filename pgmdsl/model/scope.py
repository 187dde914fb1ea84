"""Reads names and indices, given the constants and the loops around them."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from pgmdsl.diagnostics import Edit, Fault, Fix, Span
from pgmdsl.model.loops import batches, bounded, extremes, needed, value_of
from pgmdsl.model.terms import (
    Counter,
    Index,
    Lookup,
    Named,
    Part,
    Stretch,
    Term,
    combine,
)
from pgmdsl.model.variables import split_name
from pgmdsl.syntax import advice, tree
from pgmdsl.syntax.parser import DEEPEST_NESTING, Parsed

_WHOLE_NUMBER = re.compile(r"0|[1-9][0-9]{0,17}")
PARENT_FUNCTIONS = frozenset({"pa", "Pa", "PA", "par", "Par", "parents", "Parents", "parent"})


class File:
    """What all the statements of a file share."""

    def __init__(self, parsed: Parsed) -> None:
        self.parsed = parsed
        self.constants: dict[str, int | tuple[int, ...]] = {}
        self.used_constants: set[str] = set()
        self.bracketed: set[str] = set()  # the stems that are written as `x[i]`
        self.counters: list[Counter] = []
        self.used_counters: set[Counter] = set()

    @cached_property
    def indexed_stems(self) -> set[str]:
        """The names that have an index somewhere, not counting a constant after an underscore."""
        nodes = [node for statement in self.parsed.statements for node in walk(statement.node)]
        letters = {node.counter.name for node in nodes if isinstance(node, tree.Range)}
        found = set()
        for node in nodes:
            if isinstance(node, tree.Reference):
                pieces = node.name.rstrip("'").split("_")
                for suffix in node.suffixes[:1]:
                    items = suffix.items if suffix.kind == "_" else ()
                    pieces += [i.name if isinstance(i, tree.Reference) else "0" for i in items]
                    pieces += ["0"] * (suffix.kind in "[^")
                for place, piece in enumerate(pieces[1:], 1):
                    if piece.isdigit() or piece in letters or letters.issuperset(piece):
                        found.add("_".join(pieces[:place]))
        return found


def walk(node: object) -> Iterator[object]:
    """A node and everything in it."""
    pending = [node]
    while pending:
        node = pending.pop()
        node = node.as_call() if isinstance(node, tree.Plain) else node
        if isinstance(node, tuple):
            yield node
            pending += reversed(node)


def plain_term(name: str) -> Term:
    """A name taken literally: only its numbers are indices."""
    shape, key = split_name(name)
    if not key:
        return Term(tuple(name.split("_")))
    bare = shape.rstrip("'") if shape.rstrip("'").endswith("_%d") else shape
    values = iter(key)
    parts = (Index(next(values)) if p == "%d" else p.replace("%%", "%") for p in bare.split("_"))
    return Term(tuple(parts), shape[len(bare) :])


def _counts_down(counter: Counter) -> bool:
    """`T..1`. Other empty ranges are the edge cases of a size, and are allowed."""
    low, high = counter.low, counter.high
    if high.multiples or high.offset > 2 or not low.multiples or low.counters():
        return False
    return value_of(low, counter.span) > high.offset


def unbound(name: str, span: Span) -> Fault:
    fix = Fix(f"add `let {name} = 3`", (Edit(Span(0, 0), f"let {name} = 3\n"),))
    help = (
        f"give a size with `let {name} = 3` or `--set {name}=3`, "
        f"or bind an index with `for {name} in 1..3:`"
    )
    return Fault("unbound-index", f"`{name}` has no value", span, help, (fix,))


class Scope(NamedTuple):
    """A place in a statement that starts at `offset`, inside the loops over `counters`."""

    file: File
    offset: int
    counters: tuple[Counter, ...] = ()

    def span(self, first: "tree.Item | tree.Call | tree.Plain | tree.Row | tree.Table") -> Span:
        return self.file.parsed.spelling.span(self.offset + first.start, self.offset + first.end)

    def text(self, start: int, end: int) -> str:
        return self.file.parsed.spelling.text[self.offset + start : self.offset + end]

    def counter(self, name: str) -> Counter | None:
        return next((c for c in reversed(self.counters) if c.name == name), None)

    def within(self, ranges: Sequence[tree.Range]) -> "Scope":
        scope = self
        for letter, low, high in ranges:
            if len(scope.counters) == DEEPEST_NESTING:
                message = f"loops nest more than {DEEPEST_NESTING} deep"
                raise Fault("too-large", message, self.span(letter))
            counter = Counter(letter.name, scope.number(low), scope.number(high), self.span(letter))
            if _counts_down(counter):
                help = "the order of factors does not matter: write the lower bound first"
                raise Fault(
                    "syntax", "this range counts down, and so is empty", self.span(low), help
                )
            self.file.counters.append(counter)
            scope = scope._replace(counters=(*scope.counters, counter))
        return scope

    def number(self, item: tree.Item) -> Index:
        """An index in which every name must have a value."""
        index = self.linear(item)
        for selector in index.selectors():
            names = (n for n in walk(item) if isinstance(n, tree.Reference))
            first = next((n for n in names if n.name.split("_")[0] == selector.parts[0]), item)
            raise unbound(str(selector.parts[0]), self.span(first))
        return index

    def linear(self, item: tree.Item) -> Index:
        """A name with no value is taken for a variable, which selects."""
        if isinstance(item, tree.Number) and item.text.isdigit():
            return Index(bounded(int(item.text.lstrip("0")[:20] or "0"), self.span(item)))
        if isinstance(item, tree.Reference):
            return self.value(item) or Index.of(self.term(item))
        if isinstance(item, tree.Group) and [*map(len, item.sections)] == [1]:
            return self.linear(item.sections[0][0])
        if isinstance(item, tree.Arithmetic):
            return self._arithmetic(item)
        help = "use whole numbers, constants and loop indices, with `+ - * // %`"
        raise Fault("syntax", "this is not an index", self.span(item), help)

    def _arithmetic(self, item: tree.Arithmetic) -> Index:
        total, depth = Index(0), 0
        for place, (operator, operand) in enumerate(zip(item.operators, item.operands)):
            if place and not operator:
                if isinstance(operand, tree.Group) and isinstance(item.operands[0], tree.Reference):
                    raise advice.PARENT_SCHEMA.at(self.span(item))
                message = "these stand side by side in an index"
                raise Fault("syntax", message, self.span(item), "put `*` or `,` between them")
            value, sign = self.linear(operand), -1 if operator.endswith("-") else 1
            if not (operator := operator.rstrip("+-")):
                total = total.plus(value, sign)
            elif operator in ("*", "//", "%") and (depth := depth + 1) <= DEEPEST_NESTING:
                total = combine(operator, total, Index(0).plus(value, sign))
            else:
                code = "too-large" if depth > DEEPEST_NESTING else "syntax"
                help = f"an index has `+ -` and up to {DEEPEST_NESTING} of `* // %`"
                raise Fault(code, f"this `{operator}` is not allowed", self.span(item), help)
            for number in total.offset, *(weight for _, weight in total.multiples):
                bounded(number, self.span(item))
        return total

    def value(self, reference: tree.Reference) -> Index | None:
        """A counter, a constant or a constant's item, if that is what the reference is."""
        if reference.is_quoted:
            return None
        if not reference.suffixes and (known := self._known(reference.name)):
            return known
        name = reference.name.partition("_")[0]
        name = reference.name if reference.name in self.file.constants else name
        constant = self.file.constants.get(name)
        if constant is None:
            return None
        places = self.term(reference).parts[name.count("_") + 1 :]
        if isinstance(constant, int):
            return self._known(name) if all(isinstance(p, Index) for p in places) else None
        self.file.used_constants.add(name)
        if len(places) != 1 or not isinstance(places[0], Index):
            message = f"`{name}` is a list, and needs one index"
            raise Fault("unbound-index", message, self.span(reference), f"write `{name}[i]`")
        return Index.of(Lookup(name, constant, places[0]))

    def _known(self, name: str) -> Index | None:
        if counter := self.counter(name):
            self.file.used_counters.add(counter)
            return Index.of(counter)
        constant = self.file.constants.get(name)
        if isinstance(constant, int):
            self.file.used_constants.add(name)
            return Index.of(Named(name, constant))
        return None

    def term(self, reference: tree.Reference) -> Term:
        name, suffixes = reference.name, reference.suffixes
        if reference.is_quoted or "_" not in name:
            *parts, primes = *(literal := plain_term(name)).parts, literal.primes
        else:
            bare = name if suffixes else name.rstrip("'")
            first, *pieces = bare.split("_")
            parts, primes = [first], name[len(bare) :]
            for piece in pieces:
                parts.append(self._piece(piece, parts))
        for suffix in suffixes:
            if suffix.kind.startswith("'"):
                primes += suffix.kind
            elif not suffix.items:
                for piece in suffix.kind[1:].split("_"):
                    parts.append(self._piece(piece, parts))
            elif suffix.kind == "^":
                place = next((n for n, p in enumerate(parts) if not isinstance(p, str)), len(parts))
                parts[place:place] = map(self._position, suffix.items)
            elif suffix.kind == "[":
                self.file.bracketed.add(Term(tuple(parts)).stem)
                parts += map(self._position, suffix.items)
            else:
                for item in suffix.items:
                    parts += self._subscript(item, parts)
        if primes and isinstance(parts[-1], str):
            parts[-1], primes = parts[-1] + primes, ""
        return Term(tuple(parts), primes)

    def _piece(self, piece: str, before: Sequence[Part]) -> Part:
        """What follows an underscore."""
        if _WHOLE_NUMBER.fullmatch(piece):
            return Index(int(piece))
        if not self.counter(piece) and piece in self.file.constants:
            start = Term(tuple(before))
            if not start.positions and start.stem not in self.file.indexed_stems:
                return piece
        return self._known(piece) or piece

    def _subscript(self, item: tree.Item, before: Sequence[Part]) -> list[Part]:
        """An item of `_{…}`, where a name with no value is just part of the name."""
        if isinstance(item, tree.Number) and item.text.isdigit():
            return [self._piece(item.text, before)]
        if isinstance(item, tree.Reference) and not item.suffixes:
            name = item.name
            if "_" not in name:
                is_letters = all(self.counter(letter) or letter in "0123456789" for letter in name)
                pieces = name if is_letters and not self.counter(name) else [name]
                return [self._piece(piece, before) for piece in pieces]
            if not self.value(item) and not (term := self.term(item)).positions:
                return list(term.parts)
        if isinstance(item, tree.Arithmetic) and not any(item.operators):
            letters = [o.name if isinstance(o, tree.Reference) else "" for o in item.operands]
            if all(map(self.counter, letters)):
                return [self._position(operand) for operand in item.operands]
        return [self._position(item)]

    def _position(self, item: tree.Item) -> Index | Stretch:
        if isinstance(item, tree.Open):
            if item.bound is None:
                return Stretch()
            bound, gap = self.number(item.bound), 0 if "=" in item.comparison else 1
            if "<" in item.comparison:
                return Stretch(None, bound.plus(-gap))
            return Stretch(bound.plus(gap), None)
        if not isinstance(item, tree.Pair):
            return self.linear(item)
        low, high = self.number(item.left), self.number(item.right)
        span, uses = self.span(item), low.counters() | high.counters()
        widths = extremes(high.plus(low, -1), self.counters, span)
        if widths and widths[1] < 0 and next(batches(needed(self.counters, uses), span), None):
            help = "a slice ascends: write the lower end first"
            raise Fault("syntax", "this slice is empty in every instance", span, help)
        return Stretch(low, high)
