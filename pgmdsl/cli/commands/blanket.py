import argparse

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
    if arguments.format == "latex":
        terminal.write_document(f"{line}\n" for line in blankets.latex(analyzer, chosen))
    else:
        options.answer(
            arguments,
            lambda: blankets.sections(analyzer, chosen, options.limit(arguments, _GROUPS)),
            lambda: blankets.data(analyzer, chosen),
        )
    return 0
