"""The pictures that go into a report."""

import re
from html import escape

from pgmdsl.analysis.analyzer import Analyzer
from pgmdsl.analysis.study_report import StudyReport
from pgmdsl.diagnostics import PgmError
from pgmdsl.drawing.draw import inline_svg
from pgmdsl.drawing.graphviz import NotInstalled
from pgmdsl.drawing.highlights import paths_view
from pgmdsl.drawing.mermaid import as_mermaid
from pgmdsl.drawing.picture import Picture, TooLarge
from pgmdsl.drawing.views import model_view, moral_view

_MOST_IN_MARKDOWN = 30, 50  # nodes and edges


def html_figures(study: StudyReport) -> tuple[list[str], str]:
    """The model, and its study's paths or else its moral graph; and why any is not drawn."""
    analyzer = study.analyzer
    second = ("study", paths_view) if study.effect else ("moral graph", moral_view)
    figures: list[str] = []
    if not analyzer.model.variables:
        return figures, ""
    for name, view in ("model", model_view), second:
        try:
            figures.append(html_figure(view(analyzer)))
        except NotInstalled:
            return figures, "Pictures need pygraphviz: pip install pygraphviz"
        except TooLarge:
            return figures, f"The {name} is too large to draw here; try `pgmdsl draw`."
        except PgmError as error:
            return figures, str(error)
    return figures, ""


def html_figure(picture: Picture) -> str:
    title, svg = picture.title or "Model", inline_svg(picture, has_caption=False)
    # Two pictures share a line for as long as they keep about half their size.
    least = int(re.findall(r'width="([0-9]+)', svg)[0]) * 2 // 3
    spoken = re.sub("<[^>]*>", "", title).replace('"', "&quot;")
    svg = svg.replace("<svg", f'<svg role="img" aria-label="{spoken}"', 1)

    def named(node: re.Match[str]) -> str:
        return f'<g class="node" data-name="{escape(picture.nodes[int(node[1])].name)}"'

    svg = re.sub('<g class="node n([0-9]+)"', named, svg)
    small = " · ".join(f"<span>{line}</span>" for line in [*picture.notes, *picture.legend()])
    body = f"{svg}<small>{small}</small>" if small else svg
    return f'<figure style="--least: {least}px"><figcaption>{title}</figcaption>\n{body}</figure>'


def mermaid_figure(analyzer: Analyzer) -> str:
    """Nothing, unless the model is small."""
    try:
        picture = model_view(analyzer)
        picture.require_at_most(*_MOST_IN_MARKDOWN)
    except TooLarge:
        return ""
    return as_mermaid(picture) if picture.nodes else ""
