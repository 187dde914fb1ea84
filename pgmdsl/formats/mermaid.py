"""The graph as a Mermaid flowchart, which GitHub and many wikis draw."""

import re

from pgmdsl.formats.writing.export import Export

_STYLES = {"latent": "stroke-dasharray:4 3", "observed": "fill:#ccc,color:#000"}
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


def write(export: Export) -> str:
    export.show_factors()
    export.require()
    export.keep_only(*_STYLES)
    lines = ["flowchart TD"]
    for node, name in enumerate(export.labels):
        label = escaped(name)
        lines.append(
            f'  n{node}["{label}"]' if node in export.factor_nodes else f'  n{node}(["{label}"])'
        )
    edges = list(export.edges())
    export.notes += size_notes(len(edges))
    lines += (f"  n{a} {'-->' if link == '->' else '---'} n{b}" for a, link, b in edges)
    for role, style in _STYLES.items():
        if marked := sorted(export.model.roles[role]):
            lines.append(f"  classDef {role} {style}")
            lines.append(f"  class {','.join(f'n{node}' for node in marked)} {role}")
    return "\n".join(lines) + "\n"
