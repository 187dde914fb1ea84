"""Questions given as text: an assertion without its keyword."""

from typing import NamedTuple

from pgmdsl.analysis.analyzer import Analyzer, QuestionError
from pgmdsl.analysis.assertions import sets_of
from pgmdsl.analysis.evidence import Explanation, explain, find_separator
from pgmdsl.diagnostics import Fault
from pgmdsl.model.questions import read_question
from pgmdsl.model.resolver import Missing


class Answer(NamedTuple):
    explanation: Explanation
    is_search: bool  # the question had `?` for its given set
    is_yes: bool  # the statement is true, counting its `not`


def ask(
    analyzer: Analyzer, text: str, in_moral: bool = False, testable: bool = False, most: int = 5
) -> Answer:
    try:
        question, is_search = read_question(analyzer.model, text)
    except Missing as missing:
        raise analyzer.unknown(missing.name) from None
    except Fault as fault:
        help = f" ({fault.diagnostic.help})" if fault.diagnostic.help else ""
        raise QuestionError(f"cannot ask `{text}`: {fault}{help}") from None
    xs, ys, given = sets = sets_of(question, 0)
    in_moral = in_moral or question.in_moral
    if is_search:
        given = find_separator(analyzer, sets, in_moral, testable) or ()
    explanation = explain(analyzer, (xs, ys, given), in_moral, most)
    return Answer(explanation, is_search, explanation.independent != question.is_negated)
