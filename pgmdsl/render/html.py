"""The report as one page of HTML, with no script and nothing to fetch."""

from collections.abc import Iterable, Iterator
from itertools import chain

from pgmdsl.analysis.analyzer import Analyzer
from pgmdsl.render.layout import Block, Listing, Row, Section, Table
from pgmdsl.render.markup import escaped

_STYLE = """
.pgmdsl { --paper: #ffffff; --ink: #1f2328; --quiet: #59636e; --rule: #d1d9e0; }
@media (prefers-color-scheme: dark) {
  .pgmdsl { --paper: #0d1117; --ink: #e6edf3; --quiet: #9ea7b3; --rule: #30363d; }
}
.pgmdsl { background: var(--paper); color: var(--ink); font: 15px/1.5 system-ui, sans-serif; }
"""


def page(analyzer: Analyzer, sections: Iterable[Section]) -> str:
    first, *rest = sections
    body = "\n".join(chain(_section(first, "h1"), *(_section(each, "h2") for each in rest)))
    return (
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        f"<title>{escaped(first.title)}</title>\n<style>{_STYLE}</style>\n</head>\n"
        f'<body class="pgmdsl">\n{body}\n</body>\n</html>\n'
    )


def _section(section: Section, heading: str) -> Iterator[str]:
    yield f"<section><{heading}>{escaped(section.title)}</{heading}>"
    if section.summary:
        yield f'<p class="summary">{escaped(section.summary)}</p>'
    yield from map(_block, section.blocks)
    yield "</section>"


def _block(block: Block) -> str:
    if isinstance(block, str):
        return f"<p>{escaped(block)}</p>"
    if isinstance(block, Listing):
        return f"<ul>{''.join(f'<li>{escaped(line)}</li>' for line in block.lines)}</ul>"
    return _table(block)


def _table(table: Table) -> str:
    rows = list(table.rows)
    if not rows:
        return ""
    columns = max(1 if isinstance(row, str) else len(row) for row in rows)

    def cells(row: Row, tag: str) -> str:
        if isinstance(row, str):
            return f'<tr><td class="remark" colspan="{columns}">{escaped(row)}</td></tr>'
        return f"<tr>{''.join(f'<{tag}>{escaped(cell)}</{tag}>' for cell in row)}</tr>"

    lines = [cells(table.header, "th")] * bool(table.header) + [cells(row, "td") for row in rows]
    return '<div class="wide"><table>\n' + "\n".join(lines) + "\n</table></div>"
