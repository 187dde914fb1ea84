import argparse

from pgmdsl.analysis.report import Overview
from pgmdsl.cli import options, terminal
from pgmdsl.present import report


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_file(parser)
    options.add_output(parser, "markdown", "html")


def run(arguments: argparse.Namespace) -> int:
    document, analyzer = options.load(arguments)
    found, most = Overview(analyzer), options.limit(arguments, report.ROWS)
    sections = report.sections(analyzer, found, document.path, document.text, most)
    if arguments.format == "markdown":
        from pgmdsl.drawing.figures import mermaid_figure
        from pgmdsl.present.output.markdown import as_markdown

        terminal.write_document(
            f"{line}\n" for line in as_markdown(sections, mermaid_figure(analyzer))
        )
    elif arguments.format == "html":
        from pgmdsl.drawing.figures import html_figures
        from pgmdsl.present.output.html import page

        terminal.write_document([page(sections, *html_figures(analyzer))])
    else:
        options.answer(
            arguments,
            sections,
            lambda: report.data(analyzer, found, document.text),
            analyzer.model.examples,
        )
    if document.built.other and document.parsed:
        terminal.note(f"note: `pgmdsl check` has findings in {document.path}")
    return 0
