"""Cuts typeset tokens into statements, and marks those whose meaning depends on their place."""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import pairwise

from pgmdsl.syntax.tables import mark_states, mark_table
from pgmdsl.syntax.tokens import Token, tokenize
from pgmdsl.syntax.typesetting import CLOSERS, OPENERS, OPERAND_ENDS, OPERAND_STARTS, typeset

ROLE_WORDS = ("latent", "observed", "input", "exposure", "outcome", "adjusted", "selected")
KEYWORDS = ("assert", "for", "let", "var", *ROLE_WORDS)

_UNFINISHED = frozenset({"*", "=", "∝", "~", "|", ":", "/", "+", "-", "^", "⊥"})
_CONTINUING = frozenset({"=", "∝", "*"})


def cut(tokens: Sequence[Token], source: str) -> Iterator[list[Token]]:
    """Each statement's tokens. A `PLAIN` token is a statement, unless it has to be spelt out."""
    lines = deque(_lines(tokens, source))
    statement: list[Token] = []
    loop_column = None  # of the `for` whose indented block may be open
    while lines:
        line = lines.popleft()
        is_in_block = loop_column is not None and column_of(line[0], source) > loop_column
        goes_on = bool(lines) and lines[0][0].kind in _CONTINUING
        if line[0].kind == "PLAIN" and (statement or goes_on or is_in_block):
            lines.extendleft(reversed(list(_lines(_spelt_out(line[0], source), source))))
            continue
        if not statement and not is_in_block:
            loop_column = column_of(line[0], source) if _keyword(line) == "for" else None
        statement += line
        if not lines or not (goes_on or _is_unfinished(statement, lines[0])):
            if marked := mark(statement):
                yield marked
            statement = []


def column_of(token: Token, source: str) -> int:
    """How far its line is indented, if it is the first thing on that line."""
    start = token.start
    while start and source[start - 1] not in "\r\n" and source[start - 1].isspace():
        start -= 1
    return token.start - start


def _spelt_out(plain: Token, source: str) -> list[Token]:
    return typeset(tokenize(source, *plain.span), source)


def _lines(tokens: Sequence[Token], source: str) -> Iterator[list[Token]]:
    """A line goes on while a bracket is open, if that bracket is ever closed."""
    unclosed = set(unclosed_brackets(tokens))
    line: list[Token] = []
    depth = 0
    for token in tokens:
        if token.kind == "NEWLINE" and not depth:
            if line:
                yield line
            line = []
            continue
        for each in _spelt_out(token, source) if depth and token.kind == "PLAIN" else [token]:
            if each.kind in CLOSERS:
                depth = max(depth - 1, 0)
            each.depth = depth
            if each.kind in OPENERS and each not in unclosed:
                depth += 1
            line.append(each)
    if line:
        yield line


def unclosed_brackets(tokens: Sequence[Token]) -> list[Token]:
    opened = []
    for token in tokens:
        if token.kind in OPENERS:
            opened.append(token)
        elif token.kind in CLOSERS and opened:
            opened.pop()
    return opened


def _is_unfinished(statement: Sequence[Token], following: Sequence[Token]) -> bool:
    last = statement[-1]
    if _keyword(following) or following[0].text.startswith("var "):
        return last.kind == ":" and _keyword(statement) == "for"
    return last.kind in _UNFINISHED or _ends_in_operator(statement)


def _ends_in_operator(tokens: Sequence[Token]) -> bool:
    """Whether a `∏` and its limits come last."""
    outer = [token.kind for token in tokens[-100:] if not token.depth and token.kind != "}"]
    while outer[-2:-1] in (["_"], ["^"]):
        del outer[-2:]
    return outer[-1:] in (["∏"], ["∑"], ["∫"])


def _keyword(tokens: Sequence[Token]) -> str:
    """A keyword is one only at the start of a statement, and before another word."""
    if len(tokens) < 2 or tokens[0].kind != "WORD" or tokens[0].text not in KEYWORDS:
        return ""
    word, following = tokens[0].text, tokens[1]
    is_call = following.kind == "(" and word != "assert"
    is_apart = following.is_apart or following.kind == "{"
    return word if is_apart and following.kind in OPERAND_STARTS and not is_call else ""


def mark(tokens: list[Token], is_question: bool = False) -> list[Token]:
    """One statement, without its closing punctuation, and with its keywords and tables marked."""
    while tokens and tokens[-1].kind in (",", ".", ";", "NEWLINE"):
        tokens = tokens[:-1]
    start = 0
    while (keyword := _keyword(tokens[start : start + 2])) == "for":
        tokens[start].kind = "for"
        start = _mark_header(tokens, start)
    if keyword:
        tokens[start].kind = "ROLE" if keyword in ROLE_WORDS else keyword
    if keyword == "var":
        tokens = mark_states(tokens, _mark_header(tokens, start))
    elif keyword == "assert" or is_question:
        tokens = _mark_claim(tokens, start + 1 if keyword else start)
    else:
        tokens = mark_table(tokens)
    tokens = [token for token in tokens if token.kind != "NEWLINE"]
    _mark_norms(tokens)
    return tokens


def _mark_header(tokens: Sequence[Token], start: int) -> int:
    """Finds the colon after `for i in 1:n` or `var x`, and returns the place after it."""
    colons = [n for n in range(start, len(tokens)) if tokens[n].kind == ":" and not tokens[n].depth]
    needs_upper_bound = False
    for place, token in enumerate(tokens[start:], start):
        if token.depth:
            continue
        if token.kind == ":" and not (needs_upper_bound and place != colons[-1]):
            token.kind = "COLON_AFTER_HEADER"
            return place + 1
        if token.kind in ("in", "=") or token.text == "in":
            is_set = [following.kind for following in tokens[place + 1 : place + 2]] == ["{"]
            needs_upper_bound = tokens[start].kind == "for" and not is_set
        elif token.kind in (":", "..", "..."):
            needs_upper_bound = False
    return len(tokens)


def _mark_claim(tokens: list[Token], start: int) -> list[Token]:
    words = [token.text if token.kind == "WORD" else "" for token in tokens]
    for token, following in pairwise(tokens[start : start + 2]):
        if words[start] == "not" and following.kind in OPERAND_STARTS and following.is_apart:
            token.kind = "not"
    if words[-2:] == ["in", "moral"]:
        return [*tokens[:-2], Token("in moral", "in moral", tokens[-2].start, tokens[-1].end)]
    return tokens


def _mark_norms(tokens: Sequence[Token]) -> None:
    """Two bars are `|x|` if the first has no operand before it, or the second none after it."""
    waiting: list[tuple[Token, bool] | None] = [None]  # for each open bracket, its unpaired bar
    kinds = ["", *(token.kind for token in tokens), ""]
    for before, token, after in zip(kinds, tokens, kinds[2:]):
        if token.kind in OPENERS:
            waiting.append(None)
        elif token.kind in CLOSERS and len(waiting) > 1:
            waiting.pop()
        elif token.kind == "|":
            first, must_open = waiting[-1] or (None, False)
            if first and before in OPERAND_ENDS and (must_open or after not in OPERAND_STARTS):
                first.kind, token.kind, waiting[-1] = "NORM", "NORM_END", None
            else:
                waiting[-1] = token, before not in OPERAND_ENDS and before != "*"
