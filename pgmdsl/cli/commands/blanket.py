import argparse

from pgmdsl.analysis.blankets import Blankets
from pgmdsl.cli import options, terminal
from pgmdsl.present import blankets

_GROUPS = 40


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_file(parser)
    help = "variables or families, in any spelling (default: all)"
    parser.add_argument("variables", nargs="*", metavar="VAR", help=help)
    options.add_output(parser, "latex")


def run(arguments: argparse.Namespace) -> int:
    _, analyzer = options.load(arguments)
    chosen = analyzer.variables(arguments.variables) if arguments.variables else None
    found = Blankets(analyzer.model, chosen)
    if arguments.format == "latex":
        terminal.write_document(f"{line}\n" for line in blankets.latex(analyzer, found))
    else:
        page = blankets.sections(analyzer, found, options.limit(arguments, _GROUPS))
        options.answer(
            arguments, page, lambda: blankets.data(analyzer, found), analyzer.model.examples
        )
    return 0
