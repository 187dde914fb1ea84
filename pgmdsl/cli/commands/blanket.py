import argparse

from pgmdsl.analysis.blankets import Blankets
from pgmdsl.cli import options, terminal
from pgmdsl.present import blankets
from pgmdsl.present.families.unrolled import noted

_GROUPS = 40


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_file(parser)
    help = "variables or families, in any spelling (default: all)"
    parser.add_argument("variables", nargs="*", metavar="VAR", help=help)
    options.add_output(parser, "latex")


def run(arguments: argparse.Namespace) -> int:
    families, most = options.load_families(arguments), options.limit(arguments, _GROUPS)
    if arguments.format != "json" and (cases := families.blankets(arguments.variables)):
        from pgmdsl.present.families import blankets as by_family

        if arguments.format == "latex":
            _write_lines(by_family.latex(families.unfilled, cases))
        else:
            options.answer_in_text(arguments, by_family.sections(families.notation, cases, most))
        return 0
    analyzer = families.analyzer
    chosen = analyzer.variables(arguments.variables) if arguments.variables else None
    found = Blankets(analyzer.model, chosen)
    if arguments.format == "latex":
        _write_lines(blankets.latex(analyzer, found))
    else:
        sections = blankets.sections(analyzer, found, most)
        page = noted(sections, analyzer.notation, families.irregularity)
        options.answer(
            arguments, page, lambda: blankets.data(analyzer, found), analyzer.model.examples
        )
    return 0


def _write_lines(lines: list[str]) -> None:
    terminal.write_document(f"{line}\n" for line in lines)
