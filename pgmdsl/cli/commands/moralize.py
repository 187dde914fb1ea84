import argparse

from pgmdsl.analysis.independences import Independences
from pgmdsl.analysis.moralization import Moralization
from pgmdsl.cli import options
from pgmdsl.present import moralization

_ROWS = 20


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_file(parser)
    help = "list every lost statement about two single variables"
    parser.add_argument("--all", action="store_true", help=help)
    options.add_output(parser)


def run(arguments: argparse.Namespace) -> int:
    document, analyzer = options.load(arguments)
    loss = Moralization(analyzer)
    if arguments.all and arguments.limit is None and loss.loses_anything:
        Independences(analyzer, "all").refuse_endless()
    limits = options.limit(arguments, _ROWS), options.limit(arguments)
    page = moralization.sections(analyzer, loss, document.text, *limits, arguments.all)
    options.answer(
        arguments,
        page,
        lambda: (
            moralization.data(analyzer, loss, document.text, arguments.all)
            | {"inputs": analyzer.inputs}
        ),
        analyzer.model.examples,
    )
    return 0
