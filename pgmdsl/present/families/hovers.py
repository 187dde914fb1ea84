"""What an editor shows about a family, or about a written factor."""

from pgmdsl.analysis.families.hovers import AboutFactor, AboutMembers
from pgmdsl.ground.notation import Notation, quote
from pgmdsl.ground.variables import ASSUMED_BINARY, REAL, UNKNOWN, Domain
from pgmdsl.lifted.formulas import SizeFormula
from pgmdsl.lifted.states import States
from pgmdsl.present.families import blankets, formulas, premises, v_structures
from pgmdsl.present.families.parameters import factor_count
from pgmdsl.present.hovers import states_text
from pgmdsl.present.output.page import Block, PageRow, PageTable, Section


def members(notation: Notation, word: str, found: AboutMembers) -> Section:
    title, facts = quote(word), []
    if found.blankets.blocks is None:
        title = notation.term(found.blankets.cases[0].term)
    elif found.size is not None:
        facts.append(f"a family of {formulas.so_many(found.size, 'variable')}")
    kinds = set(map(_states, found.states))
    facts += [*found.roles, kinds.pop() if len(kinds) == 1 else "their states differ"]
    return Section(title, "; ".join(facts), blankets.hover_blocks(notation, found.blankets))


def _states(found: States) -> str:
    if found.declared is None:
        return states_text(ASSUMED_BINARY if found.is_assumed else UNKNOWN)
    if found.number is None:
        return states_text(REAL)
    if found.number.multiples:
        return formulas.so_many(SizeFormula.of(found.number), "state")
    return states_text(Domain("declared", found.number.offset, tuple(found.declared.states)))


def factor(notation: Notation, found: AboutFactor) -> Section:
    summary = factor_count(found.cost, "free parameter") if found.cost else "parameters not counted"
    if found.cost and not found.factor.heads:
        summary += ", as if it stood alone"
    if found.cost and found.has_assumed_states:
        summary += "; a variable with no var is assumed binary"
    rows: list[PageRow] = ["moralization adds no edge for this factor"]
    if found.colliders:
        rows = ["moralization marries", *v_structures.edge_rows(notation, found.colliders, 6)]
    blocks: list[Block] = [PageTable(rows), *premises.lines(notation, found.premises)]
    return Section(notation.factor(found.factor), summary, blocks)
