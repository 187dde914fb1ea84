"""The one layout. It changes only spaces and blank lines, so the author's notation stays.

Statements keep their lines. Inside one, there is a space after a comma and around a bar, a relation
and a multiplication sign, and none just inside a bracket. Subscripts and indices are set tight.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from pgmdsl.diagnostics import Lines
from pgmdsl.syntax import tree
from pgmdsl.syntax.parser import Parsed, parse
from pgmdsl.syntax.spelling import QUOTED

_INDENT = "  "
_TOKEN = re.compile(
    rf"""(?P<space>\s+) | (?P<sign>_\|\|?_ | [⊥⟂⫫]{{1,2}}\u0338?)
    | (?:{QUOTED})+ | \\(?:text[a-z]*|mbox|label|tag)\{{[^{{}}]*\}} | \\[A-Za-z]+ | \\.
    | [0-9]+(?:\.[0-9]*)?[eE][-+]?[0-9]+ | [^\W_]+ | \.\.\.? | // | \*\* | [<>:]= | .""",
    re.VERBOSE,
)
_SPACED = frozenset({*"|∣=∝~∼·⋅×", ":=", r"\mid", r"\propto", r"\sim", r"\cdot", r"\times"})
_OPENERS, _CLOSERS = frozenset("([{"), frozenset(")]}")


def format_source(source: str) -> str | None:
    """None if there is a syntax error. The result always parses to the same trees."""
    parsed = parse(source)
    if parsed.errors:
        return None
    lines = Lines(source)
    comments = {lines.locate(span.start)[0]: span for span in parsed.spelling.comments}
    code = [
        source[start : comments[n].start] if n in comments else lines[n]
        for n, start in enumerate(lines.starts)
    ]
    laid_out = [
        line.strip() if not line.rstrip().endswith("\\") else line.lstrip() for line in code
    ]
    for first, last, statement in _extents(parsed, lines):
        old, new = laid_out[first : last + 1], list(_statement(laid_out[first : last + 1]))
        # Spaces matter in a few places, as in `f (x)`: there the author's stay.
        is_safe = new == old or _meaning("\n".join(new)) == [_without_positions(statement.node)]
        laid_out[first : last + 1] = (
            new if is_safe else [c.rstrip() for c in code[first : last + 1]]
        )
    output: list[str] = []
    for number, line in enumerate(laid_out):
        if number in comments:
            comment = re.sub(r"^#(?=[^\s#!])", "# ", source[slice(*comments[number])])
            line = f"{line.rstrip()}  {comment}" if line.strip() else line + comment
        if line or (output and output[-1]):
            output.append(line)
    while output and not output[-1]:
        output.pop()
    return "".join(line + lines.newline for line in output)


def _extents(parsed: Parsed, lines: Lines) -> Iterator[tuple[int, int, tree.Statement]]:
    for statement in parsed.statements:
        start, end = parsed.spelling.span(statement.start, statement.end)
        yield lines.locate(start)[0], lines.locate(end)[0], statement


def _statement(lines: list[str]) -> Iterator[str]:
    opened: list[str] = []  # the kind of each open bracket: "script", "index" or "other"
    for number, line in enumerate(lines):
        closes_all = len(opened) == 1 and line[:1] in _CLOSERS
        yield _INDENT * bool(number and line and not closes_all) + _line(line, opened)


def _line(line: str, opened: list[str]) -> str:
    pieces: list[str] = []
    before, is_apart, was_spaced, in_ranges = "", False, False, line.startswith("for ")
    for token in _TOKEN.finditer(line):
        text = token[0]
        if token.lastgroup == "space":
            is_apart = True
            continue
        follows_operand = before[-1:].isalnum() or before[-1:] in (*")]}'", '"')
        is_tight = "script" in opened or ((in_ranges or "index" in opened) and before != ",")
        is_spaced = text in _SPACED or token.lastgroup == "sign"
        is_spaced = not is_tight and (is_spaced or (text in "*+-−" and follows_operand))
        if text == "(" and not opened and before in ("P", "p", "Pr", "ψ", "φ"):
            is_apart = False
        if before and _has_space(before, text, is_apart, is_spaced or was_spaced, is_tight):
            pieces.append(" ")
        pieces.append(text)
        if text in _OPENERS:
            is_index = text == "[" and follows_operand and not is_apart and before[0] != "\\"
            opened.append("script" if before in ("_", "^") else "index" if is_index else "other")
        elif text in _CLOSERS and opened:
            opened.pop()
        in_ranges = (in_ranges and text != ":") or (text == "for" and before == ":")
        before, is_apart, was_spaced = text, False, is_spaced
    return "".join(pieces)


def _has_space(before: str, after: str, is_apart: bool, is_spaced: bool, is_tight: bool) -> bool:
    """Between two tokens; `is_apart` says whether the author left one."""
    if before in _OPENERS or (after in _CLOSERS and before[0] != "\\") or after in ",;":
        return False
    if is_tight:
        are_words = before[-1].isalnum() and after[0].isalnum()
        return is_apart and (
            are_words or "\\" in (before[0], after[0]) or before == "in" or "∈" in (before, after)
        )
    if before in ("&", "\\not", "\\middle") or before.lower().startswith(("\\big", "\\left")):
        return is_apart
    if is_spaced or before in ",;":
        return True
    if after == ":" or "/" in (before, after):
        return False
    return is_apart or before == ":" or (before in ")]" and (after[0].isalpha() or after == "∏"))


def _meaning(text: str) -> list[object] | None:
    parsed = parse(text)
    return None if parsed.errors else [_without_positions(s.node) for s in parsed.statements]


def _without_positions(node: object) -> object:
    """A tree as nested lists that two layouts of one statement share."""
    if isinstance(node, tree.Plain):
        node = node.as_call()
    if isinstance(node, tree.Normalizer):
        return node.text.replace(" ", "")
    if isinstance(node, tree.Equation) and len(node.sides) == 1 and not node.table:
        node = node.sides[0]
    if (
        isinstance(node, tree.Product)
        and len(node.terms) == 1
        and not isinstance(node.terms[0], tree.Product)
    ):
        return _without_positions(node.terms[0])
    if not isinstance(node, tuple):
        return node
    parts = [_without_positions(part) for part in node if type(part) is not int]
    if isinstance(node, tree.Arithmetic):  # a bracket that touches a name makes it a function
        parts.append(
            [a.end == b.start and isinstance(b, tree.Group) for a, b in pairwise(node.operands)]
        )
    return [type(node).__name__, *parts]
