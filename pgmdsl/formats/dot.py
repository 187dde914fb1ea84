"""Graphviz DOT. An edge is read as it would be drawn, so `dir=back` turns it round."""

import re
from typing import TYPE_CHECKING, NamedTuple

from pgmdsl.diagnostics import Fault, Span
from pgmdsl.formats.parsing import STRING, Grammar, Node, escaped, span_of, unescaped
from pgmdsl.formats.sketch import Link, Sketch
from pgmdsl.model.factorization import ROLES, Built

if TYPE_CHECKING:
    from pgmdsl.formats.export import Export

_GRAMMAR = Grammar(
    "dot",
    {"WORD": "a name", "ARROW": "an edge", "DIGRAPH": "`digraph`", "GRAPH": "`graph`"},
    {
        r"\w+[-.]\w|[0-9.]+\w|(?<=\w)-\w": "a name like this needs double quotes",
        r"<-": "DOT has only `->` and `--`; for dagitty's arrows, add `--from dagitty`",
        r"(?i)(?:strict\s+)?(?:di)?graph\b": "a file can hold only one graph",
    },
)

Attributes = dict[str, str]


class _Subgraph(NamedTuple):
    members: dict[str, Span]
    defaults: dict[str, Attributes]  # for `node` and for `edge`


def read(text: str) -> Built:
    kind, *_, body = _GRAMMAR.parse(text)
    reader = _Reader("->" if kind.type == "DIGRAPH" else "--")
    reader.body(body, _Subgraph({}, {"node": {}, "edge": {}}))
    return reader.sketch.finish()


def _text(token: Node) -> str:
    if token.type != "QUOTED":
        return str(token[1:-1] if token.type == "HTML" else token)
    joined = "".join(map(unescaped, re.findall(STRING, token)))
    return re.sub(r"(\\\\)|\\\n", r"\1", re.sub(r"\r\n?", "\n", joined))


def _attributes(node: Node) -> Attributes:
    pairs = ([*map(_text, attribute.children), "true"] for attribute in node.children)
    return {key: value.lower() for key, value, *_ in pairs}


class _Reader:
    def __init__(self, operator: str) -> None:
        self.sketch = Sketch()
        self._operator = operator
        self._named: dict[str, _Subgraph] = {}

    def body(self, body: Node, graph: _Subgraph) -> None:
        for statement in body.children:
            if statement.data == "chain":
                self._chain(statement.children, graph)
            elif statement.data == "defaults":
                keyword, attributes = statement.children
                graph.defaults.get(keyword.lower(), {}).update(_attributes(attributes))

    def _chain(self, parts: list[Node], graph: _Subgraph) -> None:
        own = _attributes(parts[-1]) if len(parts) % 2 == 0 else {}
        ends = [self._end(part, graph) for part in parts[::2]]
        for left, edge, right in zip(ends, parts[1::2], ends[1:]):
            link = self._link(edge, graph.defaults["edge"] | own)
            self.sketch.join(left, link, right, span_of(edge))
        if len(ends) == 1 and parts[0].data == "nodes":
            for name, span in ends[0].items():
                self._mark(name, span, own)
        for end in ends:
            graph.members.update(end)

    def _end(self, part: Node, graph: _Subgraph) -> dict[str, Span]:
        if part.data == "subgraph":
            *title, body = part.children
            inner = _Subgraph({}, {key: dict(values) for key, values in graph.defaults.items()})
            if title:  # a name that was used before opens that subgraph again
                inner = self._named.setdefault(_text(title[0]), inner)
            self.body(body, inner)
            return dict(inner.members)
        members: dict[str, Span] = {}
        for token, *_ports in (node.children for node in part.children):
            name, span = _text(token), span_of(token)
            if name not in self.sketch.draft:
                self._mark(name, span, graph.defaults["node"])
            members |= self.sketch.node(name, span)
        return members

    def _mark(self, name: str, span: Span, attributes: Attributes) -> None:
        for role in ROLES:
            if attributes.get(role) in ("true", "yes", "1"):
                self.sketch.draft.role(name, span, role)

    def _link(self, edge: Node, attributes: Attributes) -> Link:
        span = span_of(edge)
        if edge != self._operator:
            kind = "digraph" if self._operator == "->" else "graph"
            raise Fault("syntax", f"the edges of a `{kind}` are `{self._operator}`", span)
        direction = attributes.get("dir") or ("forward" if edge == "->" else "none")
        if direction not in ("forward", "back", "both", "none"):
            help = "it is one of `forward`, `back`, `both` and `none`"
            raise Fault("syntax", f"`{direction[:24]}` is not a value of `dir`", span, help)
        has_head = direction in ("forward", "both") and attributes.get("arrowhead") != "none"
        has_tail = direction in ("back", "both") and attributes.get("arrowtail") != "none"
        if has_head and has_tail:
            message = "a two-headed arrow (`dir=both`) could be feedback or a hidden cause"
            help = "for a hidden cause, add one: `u [latent=true]; u -> {a b}`"
            raise Fault("syntax", message, span, help)
        if "invis" in attributes.get("style", ""):
            self.sketch.draft.warn("this edge is invisible, and still counts as an edge", span)
        return "->" if has_head else "<-" if has_tail else "--"


def write(export: "Export") -> str:
    export.show_factors()
    is_directed = export.require("directed", "undirected") == "directed"
    export.keep_only("marks", "roles")
    # There is no way to write a backslash before a quote, or at the end of a name.
    names = export.names(r'(?:[^\\\x00-\x1f]|\\(?!"|\Z))+')
    lines = ["digraph model {" if is_directed else "graph model {"]
    for variable, name in enumerate(names):
        roles = export.roles(variable)
        attributes = [f"{role}=true" for role in roles]
        attributes += ["style=dashed"] * ("latent" in roles)
        attributes += ["style=filled"] * ("observed" in roles)
        attributes += ["shape=box"] * (variable in export.factor_nodes)
        if re.search(r"[\\&%]", name):  # a label gives these a meaning
            attributes.append("label=" + escaped(name.replace("\\", "\\\\").replace("&", "&amp;")))
        listed = f" [{', '.join(attributes)}]" if attributes else ""
        lines.append(f"  {escaped(name)}{listed};")
    lines += (f"  {escaped(names[a])} {link} {escaped(names[b])};" for a, link, b in export.edges())
    return "\n".join([*lines, "}", ""])
