import argparse

from pgmdsl.cli import options, terminal
from pgmdsl.present import report


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_file(parser)
    options.add_output(parser, "markdown", "html")


def run(arguments: argparse.Namespace) -> int:
    document, analyzer = options.load(arguments)
    most = options.limit(arguments, report.ROWS)
    sections = report.sections(analyzer, document.path, document.text, most)
    if arguments.format == "markdown":
        from pgmdsl.present.output.markdown import as_markdown

        terminal.write_document(f"{line}\n" for line in as_markdown(sections, analyzer))
    elif arguments.format == "html":
        from pgmdsl.present.output.html import page

        terminal.write_document([page(analyzer, sections)])
    else:
        options.answer(arguments, lambda: sections, lambda: report.data(analyzer, document.text))
    if document.built.other and document.parsed:
        terminal.note(f"note: `pgmdsl check` has findings in {document.path}")
    return 0
