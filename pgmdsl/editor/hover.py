"""What there is to say about a variable, a constant, a factor or an assertion."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from pgmdsl.analysis.analyzer import Analyzer
from pgmdsl.analysis.assertions import Verdict, rows_of, sets_of
from pgmdsl.analysis.evidence import explain
from pgmdsl.analysis.member_groups import groups
from pgmdsl.analysis.moralization import lost_statement
from pgmdsl.analysis.parameters import factor_cost
from pgmdsl.analysis.v_structures import collisions
from pgmdsl.diagnostics import Span
from pgmdsl.editor.hints import factors_in, parameter_count, verdict_text
from pgmdsl.editor.snapshot import Snapshot
from pgmdsl.graph.separation.colliders import unjoined_pairs
from pgmdsl.ground.factorization import Factorization
from pgmdsl.ground.factors import Factor
from pgmdsl.ground.findings import when
from pgmdsl.ground.notation import Notation, quote
from pgmdsl.ground.variables import ASSUMED_BINARY, Domain, Variables
from pgmdsl.messages.wording import counted, some
from pgmdsl.present.blankets import Describer, describers
from pgmdsl.present.caveats import MOST_NAMES, conditions
from pgmdsl.present.output.markdown import escaped, fenced
from pgmdsl.present.output.page import Row, Section, Table, lines_of
from pgmdsl.present.v_structures import family_edge_rows
from pgmdsl.program.names import Occurrence
from pgmdsl.program.values import value_of

_MOST_GROUPS = 4
_MOST_MARRIAGES = 6
_SUSPENDED = "The model has a structural error, so nothing is claimed about independence."


class Hover(NamedTuple):
    span: Span
    section: Section

    def markdown(self) -> str:
        title, summary, blocks = self.section
        lines = [line for block in blocks for line in lines_of(block)]
        heading = f"**{escaped(title)}**" + f": {escaped(summary)}" * bool(summary)
        return f"{heading}\n\n{fenced(lines)}" if lines else heading


def hover(snapshot: Snapshot, offset: int) -> Hover | None:
    model, analyzer = snapshot.document.model, snapshot.analyzer
    name = snapshot.document.names.at(offset)
    if name and (section := _name(model, analyzer, name)):
        return Hover(name.span, section)
    for factor in factors_in(model, Span(offset, offset + 1)):
        return Hover(factor.site.span, _factor(model, analyzer, factor))
    for place, assertion in enumerate(model.assertions):
        if assertion.span.start <= offset < assertion.span.end:
            if not analyzer:
                return Hover(assertion.span, Section("assertion", "not checked", [_SUSPENDED]))
            return Hover(assertion.span, _assertion(analyzer, snapshot.verdicts[place]))
    return None


def _name(model: Factorization, analyzer: Analyzer | None, name: Occurrence) -> Section | None:
    role, word, _ = name.symbol
    if role == "size" and model.program:
        value = model.constants.get(word, ())
        if derived := model.program.known.derived.get(word):
            value = value_of(derived, model.constants, name.span)
        shown = str(value) if isinstance(value, int) else f"[{some(map(str, value), MOST_NAMES)}]"
        return Section(word, f"a constant, {shown}")
    if role == "index":
        return None
    if members := _members(model.variables, name):
        return _variables(model, analyzer, word, members)
    if _members(model.inputs, name):
        return Section(quote(word), "an input: fixed, not random. Every result holds given it.")
    return None


def _members(variables: Variables, name: Occurrence) -> list[int]:
    """Those that a name may stand for."""
    if (
        exact := variables.find(name.member or name.symbol.name)
    ) is not None and None not in name.key:
        return [exact]
    families = variables.families.named_by(name.term.family) if name.term else []
    if not families:
        return variables.named(name.symbol.name)
    members = chain.from_iterable(variables.members[family].items() for family in families)
    if set(name.key) <= {None}:
        return [member for _, member in members]
    return [member for key, member in members if name.may_be(key)]


def _variables(
    model: Factorization, analyzer: Analyzer | None, word: str, members: Sequence[int]
) -> Section:
    is_one = len(members) == 1
    title = Notation(model).variable(members[0]) if is_one else quote(word)
    facts = [] if is_one else [f"a family of {counted(len(members), 'variable')}"]
    facts += (role for role, marked in model.roles.items() if marked.issuperset(members))
    domains = set(map(model.domain, members))
    facts.append(_states(*domains) if len(domains) == 1 else "their states differ")
    if not analyzer:
        return Section(title, "; ".join(facts), [_SUSPENDED])
    found = list(islice(groups(model, members), _MOST_GROUPS))
    rows: list[Row] = []
    for describer in describers(analyzer.notation, found, _MOST_GROUPS, not is_one):
        rows += [""] * bool(rows) + [describer.subject()] * (not is_one)
        rows += _blanket_rows(describer)
    if left := len(members) - sum(len(group.members) for group in found):
        rows += ["", f"… and {left:,} more; `pgmdsl blanket` shows them"]
    return Section(title, "; ".join(facts), [Table(rows), *conditions(analyzer)])


def _states(domain: Domain) -> str:
    if domain.size is None:
        return "real" if domain.kind == "real" else "states not known"
    if domain is ASSUMED_BINARY:
        return "assumed binary"
    states = domain.names or range(domain.size)
    shown = some((quote(s) if isinstance(s, str) else str(s) for s in states), 12, domain.size)
    return f"{counted(domain.size, 'state')} ({shown})"


def _blanket_rows(describer: Describer) -> Iterator[Row]:
    parts = describer.parts()
    yield from ((role, describer.listed(terms)) for role, terms in parts.items())
    yield "blanket", describer.listed(chain.from_iterable(parts.values()))
    yield describer.full_conditional()


def _factor(model: Factorization, analyzer: Analyzer | None, factor: Factor) -> Section:
    title = Notation(model).factor(factor)
    if not analyzer:
        return Section(title, "", [_SUSPENDED])
    cost = factor_cost(model, factor)
    summary = parameter_count(cost, "free parameter") if cost else "parameters not counted"
    if cost and not factor.heads:
        summary += ", as if it stood alone"
    variables = chain.from_iterable(map(factor.members, range(len(factor.columns))))
    if cost and any(model.domain(variable) is ASSUMED_BINARY for variable in variables):
        summary += "; a variable with no var is assumed binary"
    return Section(
        title, summary, [Table(list(_marriages(analyzer, factor))), *conditions(analyzer)]
    )


def _marriages(analyzer: Analyzer, factor: Factor) -> Iterator[Row]:
    if not (found := list(collisions(analyzer, [factor]))):
        yield "moralization adds no edge for this factor"
        return
    yield "moralization marries"
    if factor.counters or factor.is_ragged:
        yield from family_edge_rows(analyzer, found, None)
        return
    notation, ((sides, count),) = analyzer.notation, found[0].sides.items()
    for pair in islice(unjoined_pairs(analyzer.graph, *sides), _MOST_MARRIAGES):
        lost = lost_statement(analyzer, *pair).text(notation.name, MOST_NAMES)
        yield " — ".join(map(notation.variable, pair)), f"loses {lost}"
    if count > _MOST_MARRIAGES:
        yield f"… and {count - _MOST_MARRIAGES:,} more; `pgmdsl moralize` shows them"


def _assertion(analyzer: Analyzer, verdict: Verdict) -> Section:
    assertion, say = verdict.assertion, analyzer.notation.name
    rows = (verdict.failing, verdict.lost, next(rows_of(assertion), None))
    if (row := next((each for each in rows if each is not None), None)) is None:
        return Section("assertion", verdict_text(verdict))
    found = explain(analyzer, sets_of(assertion, row), assertion.in_moral, most=3)
    lines = [found.verdict(say) + when(assertion.loops.instance(row))]
    lines += found.reasons(say)
    if verdict.failing is not None and (advice := found.advice(say)):
        lines.append(f"help: {advice}")
    return Section("assertion", verdict_text(verdict), [*lines, *conditions(analyzer)])
