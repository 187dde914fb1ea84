"""Cuts a file into statements and parses each alone, so that a bad one does not hide the others."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from lark import Lark, UnexpectedInput

from pgmdsl.diagnostics import Diagnostic, Fault
from pgmdsl.grammars import load_grammar
from pgmdsl.syntax import tree
from pgmdsl.syntax.advice import BLOCK
from pgmdsl.syntax.builder import TreeBuilder, plain_declaration, plain_factor
from pgmdsl.syntax.spelling import Spelling

DEEPEST_NESTING = 100

Trees = dict[str, tree.Node]

_BRACKET = re.compile(r'"[^"\n]*"|[][(){}]')
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_BOUND = r" *[_^](?:\{(?:[^{}]|\{[^{}]*\})*+\}|\w+?)"
_ENDS_IN_PRODUCT = rf"(?:∏|Π|prod)(?:{_BOUND}){{1,2}}\Z"


class Parsed(NamedTuple):
    spelling: Spelling
    statements: list[tree.Statement]
    errors: list[Diagnostic]
    unread: list[str]  # the text of each statement that has an error


@cache
def _parser() -> Lark:
    return load_grammar("pgm", start=["statement", "question"], transformer=TreeBuilder())


@cache
def terminal(name: str) -> re.Pattern[str]:
    """One of the grammar's own patterns."""
    return re.compile(_parser().get_terminal(name).pattern.to_regexp())


def parse(source: str, trees: Trees | None = None) -> Parsed:
    """`trees` carries statements from one version of a file to the next, and is updated."""
    reader = _Reader(Spelling(source), trees or {})
    reader.read()
    if trees is not None:
        trees.clear()
        text = reader.parsed.spelling.text
        trees.update((text[start:end], node) for node, start, end in reader.parsed.statements)
    return reader.parsed


def parse_question(source: str) -> tuple[Spelling, tree.Claim]:
    """An assertion without its keyword."""
    spelling = Spelling(source)
    text = spelling.text.rstrip(" \n.")
    _track_brackets(spelling, 0, len(text), [])
    try:
        claim: Any = _parser().parse(text, start="question")
    except UnexpectedInput as error:
        from pgmdsl.syntax.errors import explain

        raise explain(spelling, 0, len(text), error, is_question=True) from None
    return spelling, claim


def _track_brackets(spelling: Spelling, start: int, end: int, opened: list[int]) -> None:
    """Keep `opened` as the places of the brackets that are open."""
    for bracket in _BRACKET.finditer(spelling.text, start, end):
        if bracket[0] in _CLOSERS:
            opened.append(bracket.start())
            if len(opened) > DEEPEST_NESTING:
                message = f"brackets nest more than {DEEPEST_NESTING} deep"
                raise Fault("too-large", message, spelling.span(*bracket.span()))
        elif opened and bracket[0][0] != '"':
            opened.pop()


class _Reader:
    def __init__(self, spelling: Spelling, trees: Trees) -> None:
        self.parsed = Parsed(spelling, [], [], [])
        self._spelling, self._text, self._trees = spelling, spelling.text, trees
        self._lines = [line.span() for line in re.finditer(r"[^ \n](?:.*[^ \n])?", self._text)]

    def read(self) -> None:
        text, lines, statements = self._text, self._lines, self.parsed.statements
        is_factor = terminal("PLAIN_FACTOR").fullmatch
        first = 0
        while first < len(lines):
            start, end = lines[first]
            line = text[start:end]
            # A line that was a whole statement before, or is one token, needs no parser.
            node = self._trees.get(line) or _single_token(line, is_factor)
            if node and not self._is_continued(first):
                statements.append(tree.Statement(node, start, end))
                first += 1
            else:
                first = self._read_statement(first)

    def _is_continued(self, line: int) -> bool:
        return line + 1 < len(self._lines) and self._text[self._lines[line + 1][0]] in "=∝*"

    def _is_unfinished(self, line: int) -> bool:
        start, end = self._lines[line]
        if self._text[end - 1] in "*=∝~|:/+-^⊥":
            return True
        tail = self._text[max(start, end - 200) : end]
        return tail[-1] != ")" and "_{" in tail and bool(re.search(_ENDS_IN_PRODUCT, tail))

    def _read_statement(self, first: int) -> int:
        """Read the statement that starts on a line, and return the line to go on from."""
        lines, last, too_deep = self._lines, first, None
        opened: list[int] = []
        try:
            _track_brackets(self._spelling, *lines[last], opened)
            while last + 1 < len(lines) and (
                opened or self._is_unfinished(last) or self._is_continued(last)
            ):
                last += 1
                _track_brackets(self._spelling, *lines[last], opened)
        except Fault as fault:
            too_deep = fault
        start = lines[first][0]
        text = self._text[start : opened[-1] if too_deep else lines[last][1]]
        if not text.endswith("..."):
            text = text.rstrip(" \n,.;")
        try:
            if text and not too_deep:
                node = self._trees.get(text) or _statement(text)
                self.parsed.statements.append(tree.Statement(node, start, start + len(text)))
                if isinstance(node, tree.Loop) and self._is_block(first, last):
                    second = BLOCK.at(self._spelling.span(*lines[last + 1]))
                    return self._give_up(second, last + 1, last + 1)
            elif too_deep:
                _statement(text + "\0")
        except UnexpectedInput as error:
            from pgmdsl.syntax.errors import failure_place

            place = start + failure_place(error, text)
            if too_deep and place >= start + len(text):
                return self._give_up(too_deep, first, last)
            return self._recover(error, place, first, last, is_closed=not opened)
        return last + 1

    def _is_block(self, first: int, last: int) -> bool:
        """Whether the line after a `for` is indented like its body, as if that were a block."""
        if last + 1 == len(self._lines) or self._text[self._lines[first][1] - 1] != ":":
            return False
        starts = (self._lines[line][0] for line in (first, first + 1, last + 1))
        header, body, following = (start - self._text.rfind("\n", 0, start) for start in starts)
        return header < body <= following

    def _recover(
        self, error: UnexpectedInput, place: int, first: int, last: int, is_closed: bool
    ) -> int:
        from pgmdsl.syntax.errors import explain, unfinished

        lines = self._lines
        failing = next((n for n in range(first, last) if place < lines[n + 1][0]), last)
        start, end = lines[first][0], lines[failing][1]
        is_at_end = failing == last and not self._text[place:end].strip(" ,.;")
        if failing > first and not is_at_end and self._starts_afresh(failing, place, is_closed):
            failing, is_at_end, is_closed = failing - 1, True, False
        if is_at_end:
            opened: list[int] = []
            _track_brackets(self._spelling, start, lines[failing][1], opened)
            if opened or failing < last:
                fault = unfinished(self._spelling, lines[failing][1], opened)
                return self._give_up(fault, first, failing)
        fault = explain(self._spelling, start, end, error)
        return self._give_up(fault, first, last if is_closed else failing)

    def _starts_afresh(self, line: int, place: int, is_closed: bool) -> bool:
        """Whether a line that failed as a continuation was meant as a new statement."""
        start, end = self._lines[line]
        if is_closed and self._text[start] in "=∝*)]}":
            return False
        if place <= start:
            return True
        try:
            _statement(self._text[start:end].rstrip(",.;"))
        except UnexpectedInput:
            return False
        return True

    def _give_up(self, fault: Fault, first: int, last: int) -> int:
        self.parsed.errors.append(fault.diagnostic)
        self.parsed.unread.append(self._text[self._lines[first][0] : self._lines[last][1]])
        return last + 1


def _single_token(line: str, is_factor: Callable[[str], object]) -> tree.Node | None:
    if is_factor(line):
        return plain_factor(line)
    if line.startswith("var ") and terminal("PLAIN_DECLARATION").match(line):
        return plain_declaration(line)
    return None


def _statement(text: str) -> tree.Node:
    node: Any = _parser().parse(text, start="statement")
    return node  # type: ignore[no-any-return]
