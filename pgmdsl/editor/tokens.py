"""What each word is, for an editor's colours."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pgmdsl.diagnostics import Span
from pgmdsl.editor.sites import INNER_KEYWORDS, KEYWORDS
from pgmdsl.editor.snapshot import Snapshot
from pgmdsl.syntax.parser import terminal


class Token(NamedTuple):
    span: Span
    kind: str  # a symbol's kind, or "input", "keyword", "operator", "number" or "comment"
    is_definition: bool = False


def tokens(snapshot: Snapshot) -> Iterator[Token]:
    """In order. None overlaps another, or runs past the end of its line."""
    done = 0
    for token in sorted(_candidates(snapshot), key=lambda token: token.span.start):
        start, end = token.span
        if done <= start < end and not re.search("[\r\n]", snapshot.text[start:end]):
            done = end
            yield token


def _candidates(snapshot: Snapshot) -> Iterator[Token]:
    """Names come first, so that a variable called `in` is no keyword."""
    names, spelling = snapshot.names, snapshot.names.parsed.spelling
    inputs = {each.symbol for each in names.all if each.role in ("input", "condition")}
    inputs -= {each.symbol for each in names.all if each.role == "head"}
    for each in names.all:
        kind = "input" if each.symbol in inputs else each.symbol.kind
        yield Token(names.span(each), kind, each.role in ("head", "let", "for", "input"))
    yield from (Token(span, "comment") for span in spelling.comments)
    keywords, number = "|".join(KEYWORDS + INNER_KEYWORDS), terminal("NUMBER").pattern
    pattern = rf"\b(?P<keyword>{keywords})\b|(?P<operator>!?⊥|[∏∝~|])|(?P<number>(?<!\.){number})"
    for found in re.finditer(pattern, names.text):
        yield Token(spelling.span(*found.span()), found.lastgroup or "")
