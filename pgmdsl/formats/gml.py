"""GML, which DoWhy prefers. networkx parses and writes it."""

import re
from collections import Counter
from typing import TYPE_CHECKING, Any
from unicodedata import normalize

import networkx

from pgmdsl.diagnostics import Fault, Lines, Span
from pgmdsl.formats.attributes import read_point
from pgmdsl.formats.reading.bare_graph import Sketch
from pgmdsl.formats.reading.network import without_comments
from pgmdsl.ground.factorization import Built

if TYPE_CHECKING:
    from pgmdsl.formats.writing.export import Export

_STRING = r'"[^"]*"'
_GRAPH = re.compile(r"\bgraph\s*\[")
# networkx would refuse a repeated edge, and forget which end of an undirected one is the source.
_KEEP_EVERY_EDGE = " directed 1 multigraph 1 "


def read(text: str) -> Built:
    text = without_comments(text, r"#[^\r\n]*", _STRING)
    bare = re.sub(_STRING, lambda found: " " * len(found[0]), text)
    if not (opening := _GRAPH.search(bare)):
        raise Fault("syntax", "expected `graph [`", Span(0, min(1, len(text))))
    graph, start, sketch = _parse(text, opening.end()), Span(*opening.span()), Sketch()
    if not graph.is_directed():
        raise Fault("syntax", "`graph` cannot stand inside another list", start)
    _refuse_stray_edges(graph, text, bare, start)
    node_spans = _spans(bare, "node")
    ends = {}
    for place, (node, name) in enumerate(zip(graph, _names(graph, start))):
        span = node_spans[place] if place < len(node_spans) else start
        ends[node] = sketch.node(name, span)
        _describe(sketch, name, span, graph.nodes[node])
    is_unstated = False
    for source, target, attributes in graph.edges(data=True):
        (span,) = ends[target].values()
        direction = attributes.get("Directed", graph.graph.get("Directed"))
        is_unstated |= direction is None
        if direction not in (None, 0, 1, "0", "1"):
            raise Fault("syntax", "`directed` is given once, as 0 or 1", start)
        drawn = _part(attributes, "graphics")
        if drawn.get("sourceArrow", "none") != "none" or drawn.get("arrow") in ("first", "both"):
            message = f"the edge from {source} to {target} has an arrowhead at its source"
            raise Fault("syntax", message, span, "draw each edge from its cause to its effect")
        sketch.join(ends[source], "->" if direction in (1, "1") else "--", ends[target], span)
    if is_unstated:
        message = "there is no `directed 1`, so the edges are read as undirected"
        sketch.draft.warn(message, start, "add `directed 1` or `directed 0` to the graph")
    return sketch.finish()


def _parse(text: str, opening: int) -> Any:
    """The file's own `directed` comes back as `Directed`. On one line, a column is an offset."""
    line = re.sub(rf"({_STRING})|\bdirected\b", lambda found: found[1] or "Directed", text)
    line = re.sub(r"[\r\n]", " ", line)
    try:
        return networkx.parse_gml([line[:opening] + _KEEP_EVERY_EDGE + line[opening:]], label="id")
    except networkx.NetworkXError as error:
        raise _fault(str(error), text, opening) from None
    except RecursionError:
        raise Fault("too-large", "lists nest too deep", Span(opening - 1, opening)) from None
    except (AttributeError, TypeError, ValueError):  # networkx trusts the shape of what it parsed
        message = "expected lists such as `node [ id 1 ]` and `edge [ source 1 target 2 ]`"
        raise Fault("syntax", message, Span(opening - 1, opening)) from None


def _fault(message: str, text: str, opening: int) -> Fault:
    span = Span(opening - 1, opening)
    if place := re.search(r" at \(([0-9]+), ([0-9]+)\)\Z", message):
        message, at = message[: place.start()], int(place[2]) - 1
        if at >= opening:
            at -= len(_KEEP_EVERY_EDGE)
        if place[1] != "1":
            end = len(text.rstrip())
            return Fault("syntax", message, Span(end - 1, end), "is the file cut short?")
        span = Span(at, at + 1)
        if message.startswith("cannot tokenize"):
            message = f"cannot read `{Lines(text[at : at + 24])[0]}`"
    elif numbered := re.match(r"(node|edge) #([0-9]+)", message):
        spans, number = _spans(without_comments(text, _STRING), numbered[1]), int(numbered[2])
        span = spans[number] if number < len(spans) else span
        message = f"this {numbered[1]}{message[numbered.end() :]}"
    return Fault("undefined-variable" if "has undefined" in message else "syntax", message, span)


def _spans(bare: str, key: str) -> list[Span]:
    return [Span(*found.span()) for found in re.finditer(rf"(?<![A-Za-z_]){key}(?=\s*\[)", bare)]


def _refuse_stray_edges(graph: Any, text: str, bare: str, span: Span) -> None:
    """networkx skips an edge that is misspelt, in a node, in a string or outside the graph."""
    keys = Counter(re.findall(r"[a-z]\w*", bare.lower()))
    written = max(
        min(keys["source"], keys["target"]),
        len(_spans(bare.lower(), "edge")),
        len(re.findall(r"edge\s*\[\s*(?:source|target|id)\s", text)),
    )
    if written > (found := graph.number_of_edges()):
        message = f"of the {written:,} edges in this file, the graph holds only {found:,}"
        help = "each is an `edge [ … ]` directly inside `graph [ … ]`; is a bracket or quote amiss?"
        raise Fault("syntax", message, span, help)


def _names(graph: Any, span: Span) -> list[str]:
    """The labels, as in networkx and DoWhy, or the ids if labels do not tell the nodes apart."""
    labels = [attributes.get("label", node) for node, attributes in graph.nodes(data=True)]
    for choice in labels, graph:
        names = [normalize("NFC", str(name)) for name in choice]
        if all(names) and len(set(names)) == len(names):
            return names
    raise Fault("bad-declaration", "the nodes need labels or ids that all differ", span)


def _part(attributes: dict[str, Any], key: str) -> dict[str, Any]:
    part = attributes.get(key)
    return part if isinstance(part, dict) else {}


def _describe(sketch: Sketch, name: str, span: Span, attributes: dict[str, Any]) -> None:
    sketch.draft.describe(name, span, attributes)
    box = _part(attributes, "graphics")
    label = _part(attributes, "LabelGraphics").get("text", attributes.get("label", ""))
    sketch.draft.show(name, span, str(label), read_point(f"{box.get('x')},{box.get('y')}"))


def write(export: "Export") -> str:
    export.show_factors()
    is_directed = export.require("directed", "undirected") == "directed"
    export.keep_only("roles", "layout")
    graph: Any = networkx.DiGraph() if is_directed else networkx.Graph()
    names = export.labels
    for variable, name in enumerate(names):
        attributes: dict[str, object] = dict.fromkeys(export.roles(variable), 1)
        if "latent" in attributes:
            attributes["observed"] = "no"
        label, position, _ = export.appearance(variable)
        if position:
            attributes["graphics"] = {"x": float(position[0]), "y": float(position[1])}
        if label:
            attributes["LabelGraphics"] = {"text": label}
        graph.add_node(name, **attributes)
    graph.add_edges_from((names[first], names[second]) for first, _, second in export.edges())
    lines = list(networkx.generate_gml(graph))
    if not is_directed:
        lines.insert(1, "  directed 0")
    return "\n".join(lines) + "\n"
