import argparse

from pgmdsl.cli import terminal
from pgmdsl.lint import catalog
from pgmdsl.present.output.page import PageTable, lines_of


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("code", nargs="?", metavar="CODE", help="a rule (default: list them)")
    parser.add_argument("--all", action="store_true", help="the whole reference, in Markdown")


def run(arguments: argparse.Namespace) -> int:
    if arguments.all or arguments.code:
        text = catalog.reference() if arguments.all else catalog.page(arguments.code)
        terminal.write_lines([text.rstrip()])
    else:
        rows = ((code, severity, catalog.summary(code)) for code, severity in catalog.RULES.items())
        terminal.write_lines(lines_of(PageTable(rows)))
    return 0
