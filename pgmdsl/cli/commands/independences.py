import argparse

from pgmdsl.analysis.independences import KINDS, Independences
from pgmdsl.cli import options
from pgmdsl.present import independences

_LINES = 100


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_file(parser)
    help = "; ".join(f"{kind}: {meaning}" for kind, meaning in independences.MEANINGS.items())
    parser.add_argument("--kind", choices=KINDS, default="minimal", metavar="KIND", help=help)
    help = "speak of the sample: name no latent variable, and give the selected ones"
    parser.add_argument("--testable", action="store_true", help=help)
    options.add_output(parser)


def run(arguments: argparse.Namespace) -> int:
    _, analyzer = options.load(arguments)
    found = Independences(analyzer, arguments.kind, arguments.testable)
    is_whole = found.kind in ("all", "every-minimal") or arguments.format == "json"
    if is_whole and arguments.limit is None:
        found.refuse_endless()
    most = options.limit(arguments, None if is_whole else _LINES)
    page = independences.sections(analyzer, found, most)
    options.answer(
        arguments, page, lambda: independences.data(analyzer, found), analyzer.model.examples
    )
    return 0
