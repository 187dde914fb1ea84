import argparse

from pgmdsl.analysis.equivalence import equivalents
from pgmdsl.cli import options
from pgmdsl.present.caveats import conditions
from pgmdsl.present.output.json_stream import Items
from pgmdsl.present.output.page import Listing, Section, cut

_LINES = 20
_MOST_ARROWS_IN_JSON = 1_000_000


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_file(parser)
    options.add_output(parser)


def run(arguments: argparse.Namespace) -> int:
    _, analyzer = options.load(arguments)
    found, size = equivalents(analyzer), analyzer.graph.size + 1
    lines = cut(map(str, found), options.limit(arguments, min(_LINES, 20_000 // size + 1)))
    summary = "each implies exactly the same independences"
    items = Items((member._asdict() for member in found), most=_MOST_ARROWS_IN_JSON // (size + 100))
    options.answer(
        arguments,
        lambda: [
            Section("Equivalent factorizations", summary, [*conditions(analyzer), Listing(lines)])
        ],
        lambda: {"factorizations": items, "inputs": analyzer.inputs},
    )
    return 0
