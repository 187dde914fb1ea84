import argparse

from pgmdsl.analysis.adjustment import Adjustment
from pgmdsl.cli import options
from pgmdsl.render import adjustment

_SETS = 20


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_file(parser)
    for name, role in ("x", "exposure"), ("y", "outcome"):
        help = f"the {role}, or several with commas (default: as a dagitty file marks it)"
        parser.add_argument(name, nargs="?", metavar=name.upper(), help=help)
    help = "check this proposed set; with no names, the empty one"
    parser.add_argument("--given", nargs="*", action="extend", metavar="VAR", help=help)
    parser.add_argument("--direct", action="store_true", help="for the direct effect")
    options.add_output(parser)


def run(arguments: argparse.Namespace) -> int:
    _, analyzer = options.load(arguments)
    found = Adjustment(analyzer, arguments.x, arguments.y, arguments.direct)
    proposal = None if arguments.given is None else found.check(filter(None, arguments.given))
    options.answer(
        arguments,
        lambda: adjustment.sections(analyzer, found, proposal, options.limit(arguments, _SETS)),
        lambda: adjustment.data(analyzer, found, proposal),
    )
    return 0 if (found if proposal is None else proposal) else 1
