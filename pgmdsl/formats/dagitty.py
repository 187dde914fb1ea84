"""dagitty's graph language. A two-headed arrow is read as a latent common cause."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from lark import Token

from pgmdsl.diagnostics import Fault, Span
from pgmdsl.formats import dagitty_legacy
from pgmdsl.formats.parsing import Grammar, Node, escaped, span_of, unescaped
from pgmdsl.formats.sketch import Sketch, partly_directed
from pgmdsl.model.factorization import Built

if TYPE_CHECKING:
    from pgmdsl.formats.export import Export

_GRAMMAR = Grammar(
    "dagitty",
    {"NAME": "a name", "EDGE": "an arrow"},
    {
        r"(?<=[\w\u0300-\u036f])-\w": 'a name with a hyphen needs quotes: "job-loss"',
        r"#|//|/\*|%": "dagitty has no comments",
        r",": "names are separated by spaces: `a -> { b c }`",
        r"[→←↔–—>]|- ?>": "the arrows are `->`, `<-` and `<->`",
    },
)
_ROLES = {
    spelling: role
    for role, spellings in {
        "exposure": "exposure e source",
        "outcome": "outcome o target",
        "latent": "latent l u unobserved",
        "observed": "observed",
        "adjusted": "adjusted a",
        "selected": "selected s",
    }.items()
    for spelling in spellings.split()
}
_ANCESTRAL = {"mag": "maximal ancestral graph", "pag": "partial ancestral graph"}


def read(text: str) -> Built:
    if dagitty_legacy.is_legacy(text):
        return dagitty_legacy.read(text)
    statements, kind = _GRAMMAR.parse(text), "dag"
    if statements and isinstance(statements[0], Token):
        header = statements.pop(0)
        kind = re.findall(r"(?!strict)\b\w+", header.lower())[0]
        if kind in _ANCESTRAL:
            message = f"a {_ANCESTRAL[kind]} (`{kind}`) stands for many models, not one"
            span = Span(len(header) - len(header.lstrip()), len(header))
            raise Fault("syntax", message, span, "write one of them as a `dag`")
    reader = _Reader(is_undirected=kind == "graph")
    reader.group(statements)
    return reader.sketch.finish()


class _Reader:
    def __init__(self, is_undirected: bool) -> None:
        self.sketch = Sketch()
        self._is_undirected = is_undirected

    def group(self, statements: Iterable[Node]) -> dict[str, Span]:
        members: dict[str, Span] = {}
        for statement in statements:
            if statement.data == "chain":
                members |= self._chain(*statement.children)
        return members

    def _chain(self, *parts: Node) -> dict[str, Span]:
        attributes = parts[-1].children if len(parts) % 2 == 0 else []
        if attributes and parts[0] == "graph" and len(parts) == 2:
            return {}
        ends = [self._end(part) for part in parts[::2]]
        for left, edge, right in zip(ends, parts[1::2], ends[1:]):
            if "@" in edge:
                message = f"`{edge}` has an undecided end, as in a partial ancestral graph"
                raise Fault("syntax", message, span_of(edge), "write `->`, `<-` or `<->`")
            if edge == "--" and not self._is_undirected:
                raise partly_directed(span_of(edge))
            self.sketch.join(left, edge.value, right, span_of(edge))
        for attribute in attributes if len(ends) == 1 else ():
            key, *value = (unescaped(word).lower() for word in attribute.children)
            if key in _ROLES and value not in (["false"], ["0"]):
                for name in ends[0]:
                    self.sketch.draft.role(name, span_of(attribute.children[0]), _ROLES[key])
        return {name: span for end in ends for name, span in end.items()}

    def _end(self, part: Node) -> dict[str, Span]:
        if not isinstance(part, Token):
            return self.group(part.children)
        if part in ("graph", "node"):
            help = f'for a variable with this name, write "{part}"'
            raise Fault("syntax", f"`{part}` is a keyword in dagitty", span_of(part), help)
        return self.sketch.node(unescaped(part), span_of(part))


def write(export: "Export") -> str:
    export.show_factors()
    is_directed = export.require("directed", "undirected") == "directed"
    export.keep_only("marks", "roles")
    names = [
        name if re.fullmatch(r"[A-Za-z0-9_.]+", name) else escaped(name)
        for name in export.names(r"(?!(?:graph|node)\Z)[^\\\x00-\x1f]+")
    ]
    lines = ["dag {" if is_directed else "graph {"]
    for variable, name in enumerate(names):
        roles = ",".join(export.roles(variable))
        lines.append(f"{name} [{roles}]" if roles else name)
    lines += (f"{names[first]} {link} {names[second]}" for first, link, second in export.edges())
    return "\n".join([*lines, "}", ""])
