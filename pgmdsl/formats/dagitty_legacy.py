"""dagitty's old format: a line for each variable, a blank line, and then lists or a matrix."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from urllib.parse import unquote

from pgmdsl.diagnostics import Fault, Lines, Span
from pgmdsl.formats.parsing import names_in
from pgmdsl.formats.sketch import Sketch
from pgmdsl.model.draft import Name
from pgmdsl.model.factorization import Built

_ROLES = {"E": "exposure", "O": "outcome", "A": "adjusted", "U": "latent", "1": ""}
_WORD = re.compile(r"(?<!\S)[^\s@]\S*")  # a position, `@x,y`, is no word
_VARIABLE = r"[^\s@{}\[\]<>]++[ \t]++[EOAU1][ \t]*+"


def is_legacy(text: str) -> bool:
    """The first line has a position, or each line before the first blank one has a flag."""
    flagged = rf"(?:[ \t]*+{_VARIABLE}(?:\r\n|\r|\n|\Z))++[ \t]*+(?:[\r\n]|\Z)"
    return bool(re.match(rf"\s*+(?:{_VARIABLE}@-?[0-9.]|{flagged})", text))


def read(text: str) -> Built:
    lines, sketch = Lines(text), Sketch()
    rows = [names_in(lines[n], start, _WORD) for n, start in enumerate(lines.starts)]
    rows = rows[next(place for place, row in enumerate(rows) if row) :]
    variables = [_declare(sketch, row) for row in takewhile(bool, rows)]
    rows = [row for row in rows[len(variables) :] if row]
    if is_matrix := _is_matrix(rows, len(variables)):
        arrows = [
            (parent, (child, at))
            for parent, row in zip(variables, rows)
            for (child, _), (cell, at) in zip(variables, row)
            if cell == "1"
        ]
    else:
        arrows = list(_listed(sketch, rows))
    pairs = {(parent, child) for (parent, _), (child, _) in arrows if parent != child}
    for parent, child in arrows:
        is_mutual = not is_matrix and (child[0], parent[0]) in pairs
        sketch.join(
            sketch.node(*parent), "<->" if is_mutual else "->", sketch.node(*child), child[1]
        )
    return sketch.finish()


def _declare(sketch: Sketch, row: Sequence[Name]) -> Name:
    name, span = unquote(row[0][0]), row[0][1]
    if len(row) != 2 or row[1][0] not in _ROLES:
        message = "expected a variable's name and then `E`, `O`, `A`, `U` or `1`"
        help = "a blank line comes between the variables and the edges"
        raise Fault("syntax", message, Span(span.start, row[-1][1].end), help)
    sketch.node(name, span)
    if role := _ROLES[row[1][0]]:
        sketch.draft.role(name, span, role)
    return name, span


def _is_matrix(rows: Sequence[Sequence[Name]], size: int) -> bool:
    return len(rows) == size and all(
        len(row) == size and all(cell in ("0", "1") for cell, _ in row) for row in rows
    )


def _listed(sketch: Sketch, rows: Sequence[Sequence[Name]]) -> Iterator[tuple[Name, Name]]:
    for row in rows:
        parent, *children = names = [(unquote(word), span) for word, span in row]
        for name, span in names:
            if name not in sketch.draft:
                message = f"{name} is not among the variables listed above"
                raise Fault("undefined-variable", message, span)
        yield from ((parent, child) for child in children)
