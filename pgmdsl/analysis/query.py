"""Questions given as text: an assertion without its keyword."""

from typing import NamedTuple

from pgmdsl.analysis.analyzer import Analyzer, Sets
from pgmdsl.analysis.assertions import sets_of
from pgmdsl.analysis.evidence import (
    Change,
    Explanation,
    explain,
    find_separator,
    separator_in_sample,
)
from pgmdsl.analysis.statements import Names
from pgmdsl.diagnostics import Fault
from pgmdsl.ground.questions import read_question
from pgmdsl.messages import questions
from pgmdsl.program.findings import Missing


class Answer(NamedTuple):
    explanation: Explanation
    is_search: bool  # the question had `?` for its given set
    is_yes: bool  # the statement is true, counting its `not`
    selected: Names  # what a testable search had to give


def ask(
    analyzer: Analyzer, text: str, in_moral: bool = False, testable: bool = False, most: int = 5
) -> Answer:
    try:
        question, is_search = read_question(analyzer.model, text)
    except Missing as missing:
        raise analyzer.unknown(missing.name) from None
    except Fault as fault:
        help = fault.diagnostic.help
        refusal = questions.UNREADABLE_WITH_HELP if help else questions.UNREADABLE
        raise refusal.error(text=text, fault=fault, help=help) from None
    xs, ys, given = sets = sets_of(question, 0)
    in_moral = in_moral or question.in_moral
    selected = sorted(analyzer.model.roles["selected"]) if is_search and testable else []
    if is_search:
        given = find_separator(analyzer, sets, in_moral, testable) or selected
    explanation = explain(analyzer, (xs, ys, given), in_moral, most)
    if selected and not explanation:
        explanation = explanation._replace(change=_latent_change(analyzer, sets, in_moral))
    is_yes = explanation.independent != question.is_negated
    return Answer(explanation, is_search, is_yes, analyzer.names(selected))


def _latent_change(analyzer: Analyzer, sets: Sets, in_moral: bool) -> Change | None:
    """A separator for the sample, which cannot be rid of its selection as a given set can."""
    if (given := separator_in_sample(analyzer, sets, in_moral, frozenset())) is None:
        return None
    added = analyzer.names(v for v in given if v not in analyzer.model.roles["selected"])
    return Change(analyzer.statement(sets[0], sets[1], given), added, (), is_smallest=True)
