"""A picture as a Mermaid flowchart, which GitHub and many wikis draw by themselves."""

import html
import re
from collections.abc import Iterator

from pgmdsl.drawing.picture import Edge, Node, Picture
from pgmdsl.formats.mermaid import escaped
from pgmdsl.present.output.colours import COLOURS

_SHAPES = {
    "variable": '(["{}"])',
    "asked": '((("{}")))',
    "blocker": '{{{{"{}"}}}}',
    "clique": '("{}")',
}
_SHADED = f"fill:{COLOURS['shade']},color:{COLOURS['ink']}"
_BARE = "fill:none,stroke:none"
_CLASSES = {
    "variable": "fill:none",
    "observed": _SHADED,
    "given": _SHADED,
    "member": _SHADED,
    "latent": "stroke-dasharray:4 3",
    "largest": "stroke-width:3px",
    "input": _BARE,
    "gap": _BARE,
    "caption": _BARE,
}
# As a line, and as an arrow.
_THICK, _BROKEN = ("===", "==>"), ("-.-", "-.->")
_LINKS = {"open": _THICK, "blocked": _THICK, "added": _BROKEN, "descent": _BROKEN}


def as_mermaid(picture: Picture) -> str:
    is_sequence = any(node.row for node in picture.nodes)
    lines = [*_contents(picture, ()), *map(_edge, picture.edges)]
    classes: dict[str, list[str]] = {}
    for number, node in enumerate(picture.nodes):
        for word in node.look.kind, *node.look.marks:
            classes.setdefault(word, []).append(f"n{number}")
    if caption := "<br/>".join(filter(None, [picture.title, *picture.notes, *picture.legend()])):
        lines.append(f'legend["{_text(caption)}"]')
        classes["caption"] = ["legend"]
    for word, style in _CLASSES.items():
        if word in classes:
            lines += f"classDef {word} {style}", f"class {','.join(classes[word])} {word}"
    return f"flowchart {'LR' if is_sequence else 'TD'}\n" + "".join(f"  {n}\n" for n in lines)


def _text(markup: str) -> str:
    """Our own tags stay."""
    pieces = re.split("(<[^>]*>)", markup)
    pieces[::2] = (escaped(html.unescape(piece)) for piece in pieces[::2])
    return "".join(pieces) or " "


def _contents(picture: Picture, plates: tuple[int, ...]) -> Iterator[str]:
    numbers, inner = picture.within(plates)
    yield from (f"n{number}{_shape(picture.nodes[number])}" for number in numbers)
    for nest in inner:
        yield f'subgraph plate{nest[-1]} ["{_text(picture.plates[nest[-1]])}"]'
        yield from (f"  {line}" for line in _contents(picture, nest))
        yield "end"


def _shape(node: Node) -> str:
    kind, marks, note = node.look
    shape = next(filter(None, map(_SHAPES.get, (*marks, kind))), '["{}"]')
    return shape.format(_text(node.label + f"<br/>{note}" * bool(note)))


def _edge(edge: Edge) -> str:
    link = _LINKS.get(edge.mark, ("---", "-->"))[edge.is_arrow]
    label = f'|"{_text(edge.label)}"|' if edge.label else ""
    return f"n{edge.tail} {link}{label} n{edge.head}"
