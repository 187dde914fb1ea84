import argparse

from pgmdsl.analysis.query import ask, question
from pgmdsl.cli import options
from pgmdsl.present import query
from pgmdsl.present.sizes import require_decided

_PATHS = 5


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_file(parser)
    help = 'such as "a ⊥ b | c" or "a _|_ b, c"; "a ⊥ b | ?" finds a smallest separator'
    parser.add_argument("statement", metavar="STATEMENT", help=help)
    parser.add_argument("--moral", action="store_true", help="ask the moral graph")
    help = "for `?`: use no latent variable, and give the selected ones"
    parser.add_argument("--testable", action="store_true", help=help)
    options.add_output(parser)


def run(arguments: argparse.Namespace) -> int:
    analyzer = options.load_families(arguments).for_one_claim
    most = options.limit(arguments, _PATHS)
    claim = question(analyzer, arguments.statement, arguments.moral)
    answer = ask(analyzer, claim, arguments.testable, 10_000 if most is None else most)
    require_decided(answer.decision, analyzer.notation)
    options.answer(arguments, query.sections(answer, most is None), lambda: query.data(answer), {})
    return 0 if answer.decision.holds else 1
