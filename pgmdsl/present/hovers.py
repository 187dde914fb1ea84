"""What an editor shows about the thing under the cursor."""

from collections.abc import Sequence

from pgmdsl.analysis.analyzer import Analyzer
from pgmdsl.analysis.assertions import Verdict
from pgmdsl.analysis.blankets import Blankets
from pgmdsl.analysis.evidence import Explanation
from pgmdsl.analysis.parameters import FactorCost
from pgmdsl.analysis.v_structures import VStructures
from pgmdsl.ground.factorization import Factorization
from pgmdsl.ground.factors import Factor
from pgmdsl.ground.findings import when
from pgmdsl.ground.notation import Notation, quote
from pgmdsl.ground.variables import ASSUMED_BINARY, Domain
from pgmdsl.messages.wording import counted, some
from pgmdsl.present import evidence
from pgmdsl.present.blankets import hover_rows
from pgmdsl.present.caveats import MOST_NAMES, conditions
from pgmdsl.present.output.page import PageTable, Section
from pgmdsl.present.parameters import factor_count
from pgmdsl.present.v_structures import marriage_rows

_FATES = {"kept": "✓ holds", "lost": "✓ holds, but not after moralization", "fails": "✗ fails"}


def suspended(title: str, summary: str = "") -> Section:
    why = "The model has a structural error, so nothing is claimed about independence."
    return Section(title, summary, [why])


def constant(word: str, value: int | Sequence[int]) -> Section:
    shown = str(value) if isinstance(value, int) else f"[{some(map(str, value), MOST_NAMES)}]"
    return Section(word, f"a constant, {shown}")


def fixed_input(word: str) -> Section:
    return Section(quote(word), "an input: fixed, not random. Every result holds given it.")


def variables(analyzer: Analyzer, word: str, found: Blankets) -> Section:
    title, summary = about_variables(analyzer.model, word, found.variables)
    return Section(
        title, summary, [PageTable(list(hover_rows(analyzer, found))), *conditions(analyzer)]
    )


def about_variables(model: Factorization, word: str, members: Sequence[int]) -> tuple[str, str]:
    """A title, and what is declared about them."""
    is_one = len(members) == 1
    facts = [] if is_one else [f"a family of {counted(len(members), 'variable')}"]
    facts += (role for role, marked in model.roles.items() if marked.issuperset(members))
    domains = set(map(model.domain, members))
    facts.append(_states(*domains) if len(domains) == 1 else "their states differ")
    return Notation(model).variable(members[0]) if is_one else quote(word), "; ".join(facts)


def _states(domain: Domain) -> str:
    if domain.size is None:
        return "real" if domain.kind == "real" else "states not known"
    if domain is ASSUMED_BINARY:
        return "assumed binary"
    states = domain.names or range(domain.size)
    shown = some((quote(s) if isinstance(s, str) else str(s) for s in states), 12, domain.size)
    return f"{counted(domain.size, 'state')} ({shown})"


def factor(
    analyzer: Analyzer, factor: Factor, cost: FactorCost | None, found: VStructures
) -> Section:
    summary = factor_count(cost, "free parameter") if cost else "parameters not counted"
    if cost and not factor.heads:
        summary += ", as if it stood alone"
    members = (v for column in range(len(factor.columns)) for v in factor.members(column))
    if cost and any(analyzer.model.domain(member) is ASSUMED_BINARY for member in members):
        summary += "; a variable with no var is assumed binary"
    table = PageTable(list(marriage_rows(analyzer, found)))
    return Section(analyzer.notation.factor(factor), summary, [table, *conditions(analyzer)])


def assertion(analyzer: Analyzer, verdict: Verdict, found: Explanation | None) -> Section:
    if found is None or verdict.row is None:
        return Section("assertion", verdict_text(verdict))
    say = analyzer.notation.name
    lines = [evidence.verdict(found, say) + when(verdict.assertion.loops.instance(verdict.row))]
    lines += evidence.reasons(found, say)
    if verdict.failing is not None and (advice := evidence.advice(found, say)):
        lines.append(f"help: {advice}")
    return Section("assertion", verdict_text(verdict), [*lines, *conditions(analyzer)])


def verdict_text(verdict: Verdict) -> str:
    return "claims nothing at these sizes" if verdict.row is None else _FATES[verdict.fate]
