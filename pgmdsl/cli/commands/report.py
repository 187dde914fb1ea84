import argparse
from collections.abc import Iterator

from pgmdsl.analysis.analyzer import Analyzer
from pgmdsl.cli import options, terminal
from pgmdsl.present import report
from pgmdsl.present.output.page import Section


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_file(parser)
    options.add_output(parser, "markdown", "html")


def run(arguments: argparse.Namespace) -> int:
    families = options.load_families(arguments)
    document, most = families.document, options.limit(arguments, report.ROWS)
    if arguments.format == "json":
        whole = families.unrolled_report()
        options.answer_in_json(
            arguments, report.data(whole, document.text), whole.analyzer.model.examples
        )
    else:
        found = families.report()
        _write(
            arguments.format,
            found.analyzer,
            report.sections(found, document.path, document.text, most),
        )
    if document.built.other and document.parsed:
        terminal.note(f"note: `pgmdsl check` has findings in {document.path}")
    return 0


def _write(format: str, analyzer: Analyzer, sections: Iterator[Section]) -> None:
    if format == "markdown":
        from pgmdsl.drawing.figures import mermaid_figure
        from pgmdsl.present.output.markdown import as_markdown

        lines = as_markdown(sections, mermaid_figure(analyzer))
        terminal.write_document(f"{line}\n" for line in lines)
    elif format == "html":
        from pgmdsl.drawing.figures import html_figures
        from pgmdsl.present.output.html import page

        terminal.write_document([page(sections, *html_figures(analyzer))])
    else:
        terminal.write_page(sections)
