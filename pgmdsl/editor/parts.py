"""Cuts a written name at its underscores and indices, as `Scope.term` does, keeping the places."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from pgmdsl.editor.sites import Site
from pgmdsl.model.scope import File, plain_term
from pgmdsl.model.terms import Index
from pgmdsl.syntax import tree
from pgmdsl.syntax.builder import unquote
from pgmdsl.syntax.parser import Parsed

INDEX = "_%d"
Kind = Literal["variable", "constant", "index", "function", "state"]

_NUMBER = re.compile(r"0|[1-9][0-9]{0,17}")


class Symbol(NamedTuple):
    """What a name stands for. A family is one symbol, and so is an input."""

    kind: Kind
    name: str
    binding: int = 0  # where an index is bound, which tells it from others of its name


class Part(NamedTuple):
    text: str | None  # None for an index, which is a number, a symbol or an item
    start: int
    end: int
    number: int | None = None
    symbol: Symbol | None = None
    item: tree.Item | None = None


def shape_of(parts: Sequence[Part]) -> str:
    return "_".join("%d" if part.text is None else part.text.replace("%", "%%") for part in parts)


def family_of(shape: str) -> str:
    """A shape without the indices at its end."""
    while shape.rstrip("'").endswith(INDEX):
        shape = shape.rstrip("'").removesuffix(INDEX)
    return shape


class Splitter:
    """A site's positions count from its statement's `offset`, and a part's from the file's."""

    def __init__(self, parsed: Parsed, constants: set[str]) -> None:
        self.constants, self._file, self._text = constants, File(parsed), parsed.spelling.text

    def value(self, site: Site, offset: int) -> Symbol | None:
        """The index or the constant that a reference is, as in `t`, `T` and `N_d`."""
        reference = site.reference
        if reference.is_quoted:
            return None
        if not reference.suffixes and (index := _index(reference.name, site, offset)):
            return index
        if reference.name in self.constants:
            return Symbol("constant", reference.name)
        first = reference.name.partition("_")[0]
        if first in self.constants and all(p.text is None for p in self.split(site, offset)[1:]):
            return Symbol("constant", first)
        return None

    def split(self, site: Site, offset: int) -> list[Part]:
        reference, parts = site.reference, []
        start, end = offset + reference.start, offset + reference.end
        if reference.suffixes:
            end = start + len(self._text[start : offset + reference.suffixes[0].start].rstrip())
        if reference.is_quoted:
            for part in plain_term(reference.name).parts:
                number = part.offset if isinstance(part, Index) else None
                parts.append(Part(part if isinstance(part, str) else None, start, end, number))
        else:
            self._add_words(parts, start, end, site, offset)
        for kind, items, first, last in reference.suffixes:
            if kind[0] == "'":
                if word := parts[-1].text:
                    parts[-1] = Part(word + kind, parts[-1].start, offset + last)
            elif not items:
                self._add_words(parts, offset + first + 1, offset + last, site, offset)
            elif kind == "_":
                for item in items:
                    self._add_subscript(parts, item, site, offset)
            else:  # a superscript comes before the other indices
                indices = (n for n, part in enumerate(parts) if part.text is None and kind == "^")
                place = next(indices, len(parts))
                parts[place:place] = (_computed(item, offset) for item in items)
        return parts

    def _add_words(self, parts: list[Part], start: int, end: int, site: Site, offset: int) -> None:
        for word in self._text[start:end].split("_"):
            bare = word.rstrip("'")
            part = self._word(unquote(bare), start, start + len(bare), parts, site, offset)
            parts.append(
                part if part.text is None else Part(unquote(word), start, start + len(word))
            )
            start += len(word) + 1

    def _word(
        self, word: str, start: int, end: int, before: Sequence[Part], site: Site, offset: int
    ) -> Part:
        if before and _NUMBER.fullmatch(word):
            return Part(None, start, end, int(word))
        if before and (index := _index(word, site, offset)):
            return Part(None, start, end, symbol=index)
        if before and word in self.constants:
            stem = shape_of(before)
            if INDEX in stem or stem in self._file.indexed_stems:
                return Part(None, start, end, symbol=Symbol("constant", word))
        return Part(word, start, end)

    def _add_subscript(self, parts: list[Part], item: tree.Item, site: Site, offset: int) -> None:
        start, end = offset + item.start, offset + item.end
        if isinstance(item, tree.Number) and item.text.isdigit():
            parts.append(self._word(item.text, start, end, parts, site, offset))
        elif not isinstance(item, tree.Reference) or item.suffixes:
            parts.append(_computed(item, offset))
        elif "_" not in item.name:
            for word, first, last in _letters(item.name, start, end, site, offset):
                parts.append(self._word(word, first, last, parts, site, offset))
        else:
            inner = site._replace(reference=item)
            words = self.split(inner, offset)
            is_text = all(word.text is not None for word in words) and not self.value(inner, offset)
            parts += words if is_text else [_computed(item, offset)]


def _computed(item: tree.Item, offset: int) -> Part:
    is_number = isinstance(item, tree.Number) and _NUMBER.fullmatch(item.text)
    number = int(is_number[0]) if is_number else None
    return Part(None, offset + item.start, offset + item.end, number, item=item)


def _index(name: str, site: Site, offset: int) -> Symbol | None:
    counter = next((each for each in reversed(site.counters) if each.name == name), None)
    return Symbol("index", name, offset + counter.start) if counter else None


def _letters(
    word: str, start: int, end: int, site: Site, offset: int
) -> Iterator[tuple[str, int, int]]:
    """`z_{dn}` is `z_{d,n}`, when each letter is an index."""
    are_indices = all(letter in "0123456789" or _index(letter, site, offset) for letter in word)
    if are_indices and not _index(word, site, offset):
        yield from ((letter, place, place + 1) for place, letter in enumerate(word, start))
    else:
        yield word, start, end
