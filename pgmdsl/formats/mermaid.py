"""Mermaid flowcharts, which GitHub and many wikis draw: their syntax, and a model's bare graph."""

import re
from collections.abc import Mapping

from pgmdsl.formats.writing.export import Export

BOX, OVAL = '["{}"]', '(["{}"])'
DASHED = "stroke-dasharray:4 3"

_LINKS = {"plain": ("---", "-->"), "thick": ("===", "==>"), "broken": ("-.-", "-.->")}
_STYLES = {"latent": DASHED, "observed": "fill:#ccc,color:#000"}
_MOST_EDGES = 500


def size_notes(edges: int) -> list[str]:
    if edges <= _MOST_EDGES:
        return []
    return [
        f"Mermaid refuses over {_MOST_EDGES} edges unless its host raises `maxEdges`, "
        f"and this graph has {edges:,}; dot has no such limit"
    ]


def escaped(text: str) -> str:
    """Other punctuation could be read as HTML, Markdown, mathematics or the end of the label."""
    unsafe = r"[^\w .,\xa0-\u2027\u2190-\U0010ffff]|(?<![^\W_])_|_(?![^\W_])"
    return re.sub(unsafe, lambda found: f"#{ord(found[0])};", text)


def edge(tail: int, head: int, is_arrow: bool, stroke: str = "plain", label: str = "") -> str:
    line, arrow = _LINKS[stroke]
    link = arrow if is_arrow else line
    return f'n{tail} {link}|"{label}"| n{head}' if label else f"n{tail} {link} n{head}"


def flowchart(
    direction: str, lines: list[str], styles: Mapping[str, str], classes: Mapping[str, list[str]]
) -> str:
    """`styles` has the look of each class, and `classes` the ids of its nodes."""
    for name, style in styles.items():
        if members := classes.get(name):
            lines = [*lines, f"classDef {name} {style}", f"class {','.join(members)} {name}"]
    return f"flowchart {direction}\n" + "".join(f"  {line}\n" for line in lines)


def write(export: Export) -> str:
    export.show_factors()
    export.require()
    export.keep_only(*_STYLES)
    lines = [
        f"n{node}" + (BOX if node in export.factor_nodes else OVAL).format(escaped(name))
        for node, name in enumerate(export.labels)
    ]
    edges = [edge(tail, head, link == "->") for tail, link, head in export.edges()]
    export.notes += size_notes(len(edges))
    classes = {role: [f"n{node}" for node in sorted(export.model.roles[role])] for role in _STYLES}
    return flowchart("TD", lines + edges, _STYLES, classes)
