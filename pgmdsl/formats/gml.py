"""GML, which DoWhy prefers. networkx parses and writes it."""

import re
from collections import Counter
from typing import TYPE_CHECKING, Any
from unicodedata import normalize

import networkx

from pgmdsl.diagnostics import Fault, Lines, Span
from pgmdsl.formats.attributes import read_point
from pgmdsl.formats.reading.bare_graph import BareGraph
from pgmdsl.formats.reading.network import without_comments
from pgmdsl.ground.factorization import Built
from pgmdsl.messages import foreign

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
        raise foreign.GML_NO_GRAPH.at(Span(0, min(1, len(text))))
    graph, start, gathered = _parse(text, opening.end()), Span(*opening.span()), BareGraph()
    if not graph.is_directed():
        raise foreign.GML_NESTED_GRAPH.at(start)
    _refuse_stray_edges(graph, text, bare, start)
    node_spans = _spans(bare, "node")
    ends = {}
    for place, (node, name) in enumerate(zip(graph, _names(graph, start))):
        span = node_spans[place] if place < len(node_spans) else start
        ends[node] = gathered.node(name, span)
        _describe(gathered, name, span, graph.nodes[node])
    is_unstated = False
    for source, target, attributes in graph.edges(data=True):
        (span,) = ends[target].values()
        direction = attributes.get("Directed", graph.graph.get("Directed"))
        is_unstated |= direction is None
        if direction not in (None, 0, 1, "0", "1"):
            raise foreign.GML_DIRECTED.at(start)
        drawn = _part(attributes, "graphics")
        if drawn.get("sourceArrow", "none") != "none" or drawn.get("arrow") in ("first", "both"):
            raise foreign.GML_BACKWARDS.at(span, source=source, target=target)
        gathered.join(ends[source], "->" if direction in (1, "1") else "--", ends[target], span)
    if is_unstated:
        gathered.draft.warn(foreign.GML_UNDIRECTED.at(start))
    return gathered.finish()


def _parse(text: str, opening: int) -> Any:
    """The file's own `directed` comes back as `Directed`. On one line, a column is an offset."""
    line = re.sub(rf"({_STRING})|\bdirected\b", lambda found: found[1] or "Directed", text)
    line = re.sub(r"[\r\n]", " ", line)
    try:
        return networkx.parse_gml([line[:opening] + _KEEP_EVERY_EDGE + line[opening:]], label="id")
    except networkx.NetworkXError as error:
        raise _fault(str(error), text, opening) from None
    except RecursionError:
        raise foreign.GML_TOO_DEEP.at(Span(opening - 1, opening)) from None
    except (AttributeError, TypeError, ValueError):  # networkx trusts the shape of what it parsed
        raise foreign.GML_SHAPE.at(Span(opening - 1, opening)) from None


def _fault(message: str, text: str, opening: int) -> Fault:
    """networkx gives the place of an error only within its message."""
    span = Span(opening - 1, opening)
    if place := re.search(r" at \(([0-9]+), ([0-9]+)\)\Z", message):
        message, at = message[: place.start()], int(place[2]) - 1
        if at >= opening:
            at -= len(_KEEP_EVERY_EDGE)
        if place[1] != "1":
            end = len(text.rstrip())
            return foreign.GML_ENDS_EARLY.at(Span(end - 1, end), problem=message)
        span = Span(at, at + 1)
        if message.startswith("cannot tokenize"):
            return foreign.GML_UNREADABLE.at(span, typed=Lines(text[at : at + 24])[0])
    elif numbered := re.match(r"(node|edge) #([0-9]+)", message):
        spans, number = _spans(without_comments(text, _STRING), numbered[1]), int(numbered[2])
        span = spans[number] if number < len(spans) else span
        message = f"this {numbered[1]}{message[numbered.end() :]}"
    kind = foreign.GML_UNDEFINED if "has undefined" in message else foreign.GML_MALFORMED
    return kind.at(span, problem=message)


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
        raise foreign.GML_STRAY_EDGES.at(span, written=f"{written:,}", found=f"{found:,}")


def _names(graph: Any, span: Span) -> list[str]:
    """The labels, as in networkx and DoWhy, or the ids if labels do not tell the nodes apart."""
    labels = [attributes.get("label", node) for node, attributes in graph.nodes(data=True)]
    for choice in labels, graph:
        names = [normalize("NFC", str(name)) for name in choice]
        if all(names) and len(set(names)) == len(names):
            return names
    raise foreign.GML_SAME_NAMES.at(span)


def _part(attributes: dict[str, Any], key: str) -> dict[str, Any]:
    part = attributes.get(key)
    return part if isinstance(part, dict) else {}


def _describe(gathered: BareGraph, name: str, span: Span, attributes: dict[str, Any]) -> None:
    gathered.draft.describe(name, span, attributes)
    box = _part(attributes, "graphics")
    label = _part(attributes, "LabelGraphics").get("text", attributes.get("label", ""))
    gathered.draft.show(name, span, str(label), read_point(f"{box.get('x')},{box.get('y')}"))


def write(export: "Export") -> str:
    is_directed = export.start_graph() == "directed"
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
