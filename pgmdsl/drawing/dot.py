"""A picture in DOT, with the hints that make Graphviz lay it out as a textbook would."""

import html
import re
from collections.abc import Hashable, Iterable, Iterator, Mapping

from pgmdsl.drawing.grids import Spot, grid_positions
from pgmdsl.drawing.picture import Edge, Picture, Vertex
from pgmdsl.drawing.positions import authored_positions
from pgmdsl.formats.writing.dot_text import Attributes, Bare, block, statement
from pgmdsl.messages.wording import width
from pgmdsl.present.output.colours import COLOURS

_PAPER, _INK, _QUIET, _FAINT, _SHADE, _ALERT, _CALM = COLOURS.values()
# These two are about equally wide, so text stays centred in an SVG made on another machine.
_FONT = "DejaVu Sans,Verdana,sans-serif"
_LINE, _SMALL_LINE = 56, 66  # characters, in a caption
_MOST_LEAVES_ACROSS = 5
_MOST_ROUTED_AROUND = 60  # nodes; among more, bending edges around them is too slow

_NODES: dict[str, Attributes] = {
    "input": {"shape": "plaintext", "width": 0.3, "height": 0.3, "margin": 0.02},
    "gap": {"shape": "plaintext", "width": 0.3, "height": 0.3, "margin": 0.02},
    "definition": {"shape": "diamond", "margin": 0},
    "factor": {"shape": "box", "fontsize": 10, "height": 0.26, "margin": "0.07,0.04"},
    "clique": {"shape": "box", "style": "filled,rounded", "margin": "0.14,0.08"},
    "observed": {"fillcolor": _SHADE},
    "given": {"fillcolor": _SHADE},
    "member": {"fillcolor": _SHADE},
    "latent": {"style": "filled,dashed"},
    "exposure": {"penwidth": 3, "color": _CALM},
    "outcome": {"shape": "octagon", "penwidth": 3, "color": _CALM},
    "adjusted": {"shape": "box", "height": 0.4, "margin": "0.1,0.04"},
    "selected": {"shape": "box", "peripheries": 2, "height": 0.4, "margin": "0.1,0.04"},
    "asked": {"peripheries": 2},
    "blocker": {"shape": "hexagon", "penwidth": 2.6, "color": _CALM},
    "largest": {"penwidth": 2.8, "color": _ALERT},
    "faint": {"color": _FAINT, "fontcolor": _QUIET},
}
_EDGES: dict[str, Attributes] = {
    "added": {"style": "dashed", "penwidth": 2, "color": _ALERT, "constraint": "false"},
    "open": {"penwidth": 3, "color": _ALERT},
    "blocked": {"penwidth": 3, "color": _CALM},
    "causal": {"penwidth": 2.6, "color": _CALM},
    "biasing": {"style": "dashed", "penwidth": 2.6, "color": _ALERT},
    "both": {"penwidth": 1.8, "color": f"{_CALM}:{_PAPER}:{_ALERT}"},
    "descent": {"style": "dotted", "penwidth": 2.4, "color": _ALERT},
    "faint": {"color": _FAINT},
}
_BOXED = {"adjusted", "selected"}
_PLATE = {"style": "rounded", "color": _QUIET, "margin": 12, "labeljust": "r"}
_PLATE |= {"fontcolor": _QUIET, "fontsize": 11}
_SMALL_FACTOR = {"label": "", "width": 0.12, "height": 0.12, "fillcolor": _INK}


def as_dot(picture: Picture, has_caption: bool = True) -> str:
    positions = {} if picture.direction else _positions(picture)
    is_layered = picture.is_layered or picture.plates or any(n.row for n in picture.nodes)
    graph: dict[str, object] = {
        "fontname": _FONT,
        "fontcolor": _INK,
        "bgcolor": _PAPER,
        "pad": 0.15,
    }
    neato = {"layout": "neato", "splines": len(picture.nodes) <= _MOST_ROUTED_AROUND}
    if positions:
        graph |= neato
    elif is_layered or picture.direction:
        graph |= {"nodesep": 0.4, "ranksep": 0.45, "newrank": "true"}
        if picture.direction == "right" or (not picture.direction and _is_bushy_tree(picture)):
            graph["rankdir"] = "LR"
    else:
        graph |= {**neato, "mode": "sgd", "overlap": "scale", "sep": "+14"}
    if has_caption and (caption := _caption(picture)):
        graph["label"] = caption
    shared = {"fontname": _FONT, "color": _INK, "penwidth": 1.2}
    node = {"fontsize": 14, "fontcolor": _INK, "style": "filled", "fillcolor": _PAPER}
    edge = {"fontsize": 11, "fontcolor": _QUIET, "arrowsize": 0.75}
    lines = [
        statement("graph", graph),
        statement("node", shared | node | {"width": 0.6, "height": 0.6, "margin": 0.04}),
        statement("edge", shared | edge),
        *_contents(picture, (), positions),
        *(_edge(picture, edge) for edge in picture.edges),
    ]
    if not has_caption:  # for a page, which must tell its variables apart
        named = (f"n{number}" for number, each in enumerate(picture.nodes) if each.name)
        lines += (statement(tag, {"class": tag}) for tag in named)
    return "\n".join(block("digraph picture", lines)) + "\n"


def _positions(picture: Picture) -> dict[int, Spot]:
    def size(node: Vertex) -> Spot:
        lines = node.label.split("<br/>")
        return max(0.6, 0.14 * max(map(_length, lines)) + 0.2), 0.25 + 0.3 * len(lines)

    return authored_positions(picture, list(map(size, picture.nodes))) or grid_positions(picture)


def _is_bushy_tree(picture: Picture) -> bool:
    """Cliques are wide, so many of them fit better one under another."""
    leaves = len(picture.nodes) - len({edge.tail for edge in picture.edges})
    return leaves > _MOST_LEAVES_ACROSS and picture.nodes[0].look.kind == "clique"


def _label(markup: str) -> str:
    # Graphviz reads `\N` and its kin even here.
    return Bare("<" + markup.replace("\\", "\\\\") + ">") if markup else ""


def _small(markup: str, size: int) -> str:
    return f'<font point-size="{size}" color="{_QUIET}">{markup}</font>'


def _stacked(lines: Iterable[str], padding: int = 0) -> str:
    """Unlike `<br/>`, a table leaves room for subscripts and for lines of different sizes."""
    rows = "".join(f"<tr><td>{line}</td></tr>" for line in lines)
    return f'<table border="0" cellspacing="0" cellpadding="{padding}">{rows}</table>'


def _length(markup: str) -> float:
    """About how many characters wide it is."""
    pieces = [width(html.unescape(piece)) for piece in re.split("</?sub>", markup)]
    return sum(pieces[::2]) + 0.6 * sum(pieces[1::2])


def _filled(pieces: Iterable[str], between: str, length: int) -> list[str]:
    lines: list[str] = []
    for piece in filter(None, pieces):
        if lines and _length(longer := lines[-1] + between + piece) <= length:
            lines[-1] = longer
        else:
            lines.append(piece)
    return lines


def _caption(picture: Picture) -> str:
    small = [line for note in picture.notes for line in _filled(note.split(" "), " ", _SMALL_LINE)]
    small += _filled(picture.legend(), " · ", _SMALL_LINE)
    lines = _filled(picture.title.split(" "), " ", _LINE) + [_small(line, 10) for line in small]
    return _label(_stacked([" ", *lines], 1) if lines else "")


def _contents(
    picture: Picture, plates: tuple[int, ...], positions: Mapping[int, Spot]
) -> Iterator[str]:
    numbers, inner = picture.within(plates)
    rows: dict[Hashable, list[int]] = {}
    for number in numbers:
        node = picture.nodes[number]
        rows.setdefault(node.row, []).append(number)
        yield statement(f"n{number}", _attributes(node, positions.get(number)))
    for row, members in rows.items():
        if row is not None and len(members) > 1:
            yield f"{{ rank=same; {' '.join(f'n{number};' for number in members)} }}"
    for nest in inner:
        lines = statement("graph", _plate(picture, nest)), *_contents(picture, nest, positions)
        yield from block(f"subgraph cluster_{nest[-1]}", lines)


def _plate(picture: Picture, nest: tuple[int, ...]) -> Attributes:
    """Its label is at the bottom, unless edges leave there and none comes in at the top."""
    inside = {n for n, node in enumerate(picture.nodes) if nest[-1] in node.plates}
    ends = {(e.tail in inside, e.head in inside) for e in picture.edges if e.mark != "added"}
    is_above = (True, False) in ends and (False, True) not in ends
    # Graphviz leaves no room for a loop.
    has_loop = any(edge.tail == edge.head and edge.tail in inside for edge in picture.edges)
    label = picture.plates[nest[-1]]
    if is_above and has_loop:
        label += "<br/> <br/> "
    return {"label": _label(label), "labelloc": "t" if is_above else "b", **_PLATE}


def _attributes(node: Vertex, position: Spot | None) -> Attributes:
    kind, marks, note, *_ = node.look
    label = _stacked([node.label, _small(note, 9)]) if note else node.label
    found: dict[str, object] = {"label": _label(label)}
    if kind == "variable":
        if note or _length(node.label) > 3.5 or not _BOXED.isdisjoint(marks):
            found |= {"height": 0.5, "margin": "0.04,0" if note else "0.06,0.03"}
        else:
            found["fixedsize"] = "shape"
    for word in kind, *marks:
        found |= _NODES.get(word, {})
    if position:
        found["pos"] = f"{position[0]:.2f},{position[1]:.2f}!"
        found |= _SMALL_FACTOR if kind == "factor" else {}
    return found


def _edge(picture: Picture, edge: Edge) -> str:
    found = {**_EDGES.get(edge.mark, {})}
    if not edge.is_arrow:
        found["dir"] = "none"
    if edge.is_two_headed:
        found |= {"dir": "both", "constraint": "false"}
    if edge.tail == edge.head:
        found |= {"tailport": "nw", "headport": "ne"}
    if edge.label:
        found["label"] = _label(_stacked([edge.label], 3))
    if picture.nodes[edge.tail].look.kind == "input":
        found["color"] = _QUIET
    return statement(f"n{edge.tail} -> n{edge.head}", found)
