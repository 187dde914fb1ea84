"""Every name in a text and what it stands for, from the syntax alone.

Nothing is unrolled, so this is as quick for a million variables as for ten, and errors do not
stop it. Positions are in the plain spelling; `Names.span` maps them to the text as it was typed.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from pgmdsl.diagnostics import Span
from pgmdsl.editor.parts import INDEX, Part, Splitter, Symbol, family_of, shape_of
from pgmdsl.editor.sites import Role, Site, first_role, guessed_sites, inside, sites
from pgmdsl.model.variables import split_name
from pgmdsl.syntax import tree
from pgmdsl.syntax.parser import Parsed

# A name is defined by its occurrences of the first of these roles that it has.
DEFINING: tuple[Role, ...] = ("let", "for", "head", "input", "argument", "condition", "declared")
_MOST_SELECTING_PARTS = 12


class Occurrence(NamedTuple):
    """One name. For a member of a family, it covers the family's name and not the indices."""

    symbol: Symbol
    role: Role
    start: int
    end: int
    reach: int  # where its indices end
    shape: str = ""
    indices: tuple[int | None, ...] = ()  # those that are plain numbers, and None for the others

    def may_be(self, indices: Sequence[int | None]) -> bool:
        return all(a is None or b is None or a == b for a, b in zip(self.indices, indices))


class Passage(NamedTuple):
    """A statement, with no tree if it has a syntax error."""

    node: tree.Node | None
    start: int
    end: int

    @property
    def body(self) -> tree.Node | None:
        """What its loops repeat."""
        node = self.node
        while isinstance(node, tree.Loop):
            node = node.body
        return node

    @property
    def plain_factors(self) -> Sequence[tree.Plain]:
        """Its factors, if it is only a product of factors on bare names, as a long line is."""
        node = self.node
        if type(node) is tree.Equation and len(node.sides) == 1 and not node.table:
            plain = [term for term in node.sides[0].terms if type(term) is tree.Plain]
            return plain if len(plain) == len(node.sides[0].terms) else ()
        return (node,) if type(node) is tree.Plain else ()


class Names:
    def __init__(self, parsed: Parsed) -> None:
        self.parsed, self.text = parsed, parsed.spelling.text

    def span(self, place: Occurrence | Passage) -> Span:
        return self.parsed.spelling.span(place.start, place.end)

    @cached_property
    def statements(self) -> Sequence[Passage]:
        found = [Passage(*statement) for statement in self.parsed.statements]
        unread = self.parsed.unread[::-1]
        starts = [0, *(statement.end for statement in found)]
        ends = [*(statement.start for statement in found), len(self.text)]
        for start, end in zip(starts, ends) if unread else ():
            while unread and (start := self.text.find(unread[-1], start, end)) >= 0:
                found.append(Passage(None, start, start := start + len(unread.pop())))
        return sorted(found, key=lambda each: each.start) if self.parsed.unread else found

    def statement_before(self, offset: int) -> Passage | None:
        """The last one that starts at or before an offset in the typed text."""
        place = bisect_right(self.statements, offset, key=lambda each: self.span(each).start)
        return self.statements[place - 1] if place else None

    def at(self, offset: int) -> Occurrence | None:
        """The variable, constant or index at an offset in the typed text."""
        if not (statement := self.statement_before(offset)):
            return None
        if factors := statement.plain_factors:
            span, first = self.parsed.spelling.span, statement.start
            place = bisect_right(factors, offset, key=lambda f: span(first + f.start, 0).start)
            statement = statement._replace(node=factors[place - 1])
        named = [
            each for each in self.within(statement) if each.symbol.kind not in ("function", "state")
        ]
        # First a name under the cursor, then one just before it, then one whose indices hold it.
        for slack, field in (0, "end"), (1, "end"), (0, "reach"):
            for each in reversed(named):
                start, end = self.parsed.spelling.span(each.start, getattr(each, field))
                if start <= offset < end + slack:
                    return each
        return None

    @cached_property
    def all(self) -> list[Occurrence]:
        return [each for statement in self.statements for each in self.within(statement)]

    def of(self, symbol: Symbol) -> list[Occurrence]:
        return [each for each in self.all if each.symbol == symbol]

    def within(self, statement: Passage) -> list[Occurrence]:
        found = (o for site in self.sites(statement) for o in self._read(site, statement.start))
        return [each for _, each in sorted({each.start: each for each in found}.items())]

    def sites(self, statement: Passage) -> Iterator[Site]:
        text = self.text[statement.start : statement.end]
        return sites(statement.node, text) if statement.node else guessed_sites(text)

    @cached_property
    def splitter(self) -> Splitter:
        lets = (s for s in self.statements if not s.node or type(s.node) is tree.Constant)
        named = (site for s in lets for site in self.sites(s) if site.role == "let")
        return Splitter(self.parsed, {site.reference.name for site in named})

    @cached_property
    def _defined(self) -> set[str]:
        """The variables and inputs, each as its shape less the indices at its end."""
        shapes: dict[Role, set[str]] = defaultdict(set)
        for role, shape in self._definitions():
            shapes[role].add(shape)
        every = set().union(*shapes.values())
        sources = shapes["input"] | {family_of(s) for s in every if s.endswith(INDEX)}
        defined = set(map(family_of, every))
        # In a potential, `μ_z` is a new variable only if it cannot be a selection.
        return defined - {
            shape
            for shape in map(family_of, shapes["argument"] - shapes["head"])
            for gap in re.finditer("_", shape)
            if shape[: gap.start()] in sources and shape[gap.end() :] in defined
        }

    def _definitions(self) -> Iterator[tuple[Role, str]]:
        for statement in self.statements:
            node = statement.node
            if not self.splitter.constants and (factors := statement.plain_factors):
                for function, names, after_bar, _, _ in factors:
                    role = first_role(function, bool(after_bar))
                    yield from ((role, split_name(name)[0]) for name in names)
            elif type(node) is not tree.Declaration or node.keyword == "input":
                for site in self.sites(statement):
                    if site.role in ("head", "input", "argument", "condition"):
                        yield site.role, shape_of(self.splitter.split(site, statement.start))

    def _read(self, site: Site, offset: int) -> Iterator[Occurrence]:
        reference, role, counters = site
        name, start, end = reference.name, offset + reference.start, offset + reference.end
        if role in ("let", "state"):
            symbol = Symbol("constant" if role == "let" else "state", name)
            yield Occurrence(symbol, role, start, end, end)
            return
        # The short way, for a name that can only mean itself.
        if not (reference.suffixes or counters or self.splitter.constants or "%" in name):
            if role == "function" and "_" not in name:
                yield Occurrence(Symbol("function", name), role, start, end, end)
                return
            is_word = "_" not in name and role != "optional" and name != "T"
            if is_word or (role != "function" and name in self._defined):
                yield Occurrence(Symbol("variable", name), role, start, end, end, name)
                return
        parts = self.splitter.split(site, offset)
        yield from self._whole(site, parts, offset)
        for part in parts[1:]:
            if part.symbol:
                yield Occurrence(part.symbol, "value", part.start, part.end, part.end)
            for inner in inside([part.item] if part.item else [], "value", counters):
                yield from self._read(inner, offset)

    def _whole(self, site: Site, parts: list[Part], offset: int) -> Iterator[Occurrence]:
        """The name that a reference starts with, and the variables that select from it."""
        role, first = site.role, parts[0]
        if role in ("for", "value", "optional") and (value := self.splitter.value(site, offset)):
            end = parts[value.name.count("_")].end
            # `\top` is spelt `T`, and is no constant.
            typed = self.parsed.spelling.source[slice(*self.parsed.spelling.span(first.start, end))]
            if not re.search(r"\\top|\\intercal|⊤", typed):
                yield Occurrence(value, role, first.start, end, end)
            return
        is_known = role != "function" and self._is_defined(parts)
        selectors = [] if is_known or role == "head" else self._selectors(parts)
        source = list(parts)
        for places in reversed(selectors):
            source[places] = [Part(None, parts[places.start].start, parts[places.stop - 1].end)]
        is_known = is_known or (role != "function" and self._is_defined(source))
        is_power = self.text[first.start - 1 : first.end] == "^T"
        if role == "function" or ((role == "optional" or is_power) and not is_known):
            symbol = Symbol("function", first.text or "")
            yield Occurrence(symbol, "function", first.start, first.end, first.end)
        elif is_known:
            yield self._variable(source, role, offset + site.reference.end)
        else:
            yield self._variable(parts, role, offset + site.reference.end)
            return
        yield from (self._variable(parts[s], "value", parts[s][-1].end) for s in selectors)

    def _is_defined(self, parts: Sequence[Part]) -> bool:
        return family_of(shape_of(parts)) in self._defined

    def _selectors(self, parts: list[Part]) -> list[slice]:
        """The `z` of `μ_z`, and of the label in `p_z(…)`."""
        found, place = [], 1
        while place < len(parts) <= _MOST_SELECTING_PARTS:
            is_word = parts[place].text and parts[place].start > parts[0].start
            ends = range(len(parts), place, -1) if is_word else ()
            if end := next((e for e in ends if self._is_defined(parts[place:e])), 0):
                found.append(slice(place, end))
            place = max(end, place + 1)
        return found

    def _variable(self, parts: Sequence[Part], role: Role, reach: int) -> Occurrence:
        count = next((n for n, part in enumerate(parts) if part.text is None), len(parts))
        start, end = parts[0].start, parts[count - 1].end
        if "{" in self.text[parts[0].end : end] and self.text[end : end + 1] == "}":
            end += 1
        symbol = Symbol("variable", "_".join(part.text or "" for part in parts[:count]))
        primes = re.search(r"'*\Z", self.text[parts[-1].end : reach])
        shape = shape_of(parts) + (primes[0] if primes else "")
        indices = tuple(part.number for part in parts if part.text is None)
        return Occurrence(symbol, role, start, end, max(reach, end), shape, indices)
