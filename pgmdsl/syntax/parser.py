"""Parses each statement alone, so that a bad one hides no other and still gives a partial tree."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from lark import Lark, UnexpectedToken

from pgmdsl.diagnostics import Diagnostic, Fault, Span
from pgmdsl.messages import syntax as messages
from pgmdsl.syntax import tree
from pgmdsl.syntax.builder import TreeBuilder
from pgmdsl.syntax.grammars import load_grammar
from pgmdsl.syntax.marks import mark
from pgmdsl.syntax.statements import column_of, cut
from pgmdsl.syntax.tokens import Token, tokenize
from pgmdsl.syntax.typesetting import CLOSERS, OPENERS, typeset

DEEPEST_NESTING = 100

_PLAIN_PART = re.compile(r"var +([^ :]+) *: *([0-9]+)|([^ \r\n*,(]+)\(([^|)]+)(?:\|([^)]+))?\)")
# What is put in, in this order of preference, to finish a statement that stops too soon.
_STAND_INS = (")", "]", "}", "NORM_END", "COLON_AFTER_HEADER", "CELLS", "STATE", ":", "WORD", "=")


class Parsed(NamedTuple):
    source: str
    tokens: list[Token]  # all of them, as typed
    statements: list[tree.Statement]
    errors: list[tuple[tree.Statement, Diagnostic]]

    @property
    def comments(self) -> list[Span]:
        return [token.span for token in self.tokens if token.kind == "COMMENT"]


def parse(source: str, has_plain_lines: bool = True) -> Parsed:
    """Without `has_plain_lines`, plain factors too go through the grammar."""
    parsed = Parsed(source, tokenize(source, has_plain_lines=has_plain_lines), [], [])
    blocks: list[tuple[int, list[tree.Items]]] = []  # each open `for`: its indent and its headers
    shown = typeset(parsed.tokens, source)
    _settle_phi(shown, has_two_phis(parsed.tokens))
    for tokens, row in cut(shown, source):
        node: tree.Node | None
        if tokens[0].kind == "PLAIN":
            node, error = tree.PlainLines(list(_plain_parts(tokens[0]))), None
        else:
            node, error = _Attempt(tokens, source, "statement").finish()
        column = column_of(tokens[0], source)
        blocks = [block for block in blocks if block[0] < column]
        own = list(_headers(node))
        for header in reversed([header for _, headers in blocks for header in headers]):
            node = node and tree.Loop(header, node)
        if own:
            blocks.append((column, own))
        parsed.statements.append(tree.Statement(node, tokens, error is not None, row))
        if error:
            parsed.errors.append((parsed.statements[-1], error.diagnostic))
    return parsed


def parse_question(source: str, has_two_phis: bool = False) -> tree.Claim:
    """An assertion without its keyword. Raises Fault."""
    shown = [t for t in typeset(tokenize(source), source) if t.kind not in ("GAP", "BREAK")]
    _settle_phi(shown, has_two_phis)
    tokens = mark(shown, is_question=True)
    claim, error = _Attempt(tokens, source, "question").finish()
    if error:
        raise error
    assert isinstance(claim, tree.Claim)
    return claim


def spelt_out(plain: tree.Plain, source: str) -> tree.Statement:
    """A plain factor or declaration as the grammar reads it."""
    tokens = next(cut(typeset(tokenize(source, *plain.span), source), source)).tokens
    return tree.Statement(_Attempt(tokens, source, "statement").finish()[0], tokens)


def has_two_phis(tokens: Sequence[Token]) -> bool:
    return {"phi", "varphi"} <= {token.command for token in tokens}


def _settle_phi(tokens: Sequence[Token], are_two: bool) -> None:
    """`\\phi` is `φ`, except beside `\\varphi`."""
    for token in () if are_two else tokens:
        if "ϕ" in token.text and token.kind != "QUOTED":
            token.text = token.text.replace("ϕ", "φ")


def _headers(node: tree.Node | None) -> Iterator[tree.Items]:
    while isinstance(node, tree.Loop) and node.body:
        yield node.header
        node = node.body


def _plain_parts(lines: Token) -> Iterator[tree.Plain]:
    for found in _PLAIN_PART.finditer(lines.text):
        name, size, function, before, after = found.groups()
        start = lines.start + found.start()
        if name:
            yield tree.PlainStates(name, int(size), found[0], start)
        else:
            parents = after.replace(",", " ").split() if after else []
            heads = before.replace(",", " ").split()
            yield tree.PlainFactor(function, heads, parents, found[0], start)


@cache
def _grammar() -> Lark:
    options = {"start": ["statement", "question"], "transformer": TreeBuilder()}
    return load_grammar("pgm", lexer="basic", **options)


@cache
def _terminals() -> dict[str, str]:
    """From a token's kind to the grammar's name for it, where they differ."""
    named = {terminal.pattern.value: terminal.name for terminal in _grammar().terminals}
    hidden = {kind: f"_{kind}" for kind in ("STATES", "COLON_AFTER_HEADER")}
    return named | hidden | {"!⊥": named["⊥"]}


class _Attempt:
    """Feeds one statement to lark. After an error it goes on, with a gap or without a token."""

    def __init__(self, tokens: Sequence[Token], source: str, start: str) -> None:
        self._tokens, self._source, self._start = tokens, source, start
        self._parser: Any = _grammar().parse_interactive("", start)
        self._error: Fault | None = None
        self._tree: Any = None

    def finish(self) -> tuple[Any, Fault | None]:
        depth = 0
        for place, token in enumerate(self._tokens):
            depth += (token.kind in OPENERS or token.kind == "for") - (token.kind in CLOSERS)
            if depth > DEEPEST_NESTING:
                return None, messages.TOO_DEEP.at(token.span, most=DEEPEST_NESTING)
            if not self._feed(token):
                self._fail(place)
                if self._feed(Token("WORD", "", token.start, token.start)):
                    self._feed(token)
        end = self._tokens[-1].end if self._tokens else 0
        for _ in range(2 * DEEPEST_NESTING):
            if self._feed(Token("$END", "", end, end)):
                break
            self._fail(len(self._tokens))
            if not any(self._feed(Token(kind, "", end, end)) for kind in _STAND_INS):
                break
        return self._tree, self._error

    def _feed(self, token: Token) -> bool:
        """Tries the readings that only the parser's state can tell apart."""
        readings = [token.kind]
        if token.kind == "(":
            readings.insert(0, "CALL")
        elif token.kind == "[" and not token.is_apart:
            readings.insert(0, "INDEX")
        elif token.kind == "WORD" and token.text == "in":
            readings.insert(0, "in")
        for reading in readings:
            token.type = _terminals().get(reading, reading)
            if token.type in self._parser.choices():
                try:
                    self._tree = self._parser.feed_token(token)
                except UnexpectedToken:
                    continue
                token.kind = "in" if reading == "in" else token.kind
                return True
        return False

    def _fail(self, place: int) -> None:
        if not self._error:
            from pgmdsl.syntax.errors import explain

            choices = self._parser.choices()
            expected = {kind for kind, name in _terminals().items() if name in choices} | {*choices}
            is_question = self._start == "question"
            self._error = explain(self._tokens, place, expected, self._source, is_question)
