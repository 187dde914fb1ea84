"""What is left once every statement is read: names in broken statements, and unused names."""

from collections.abc import Iterable, Iterator

from pgmdsl.diagnostics import Diagnostic
from pgmdsl.messages import reading as messages
from pgmdsl.program.findings import Unused
from pgmdsl.program.names import Occurrence, Role, Symbol
from pgmdsl.program.program import Program
from pgmdsl.syntax import tree


def account_for(program: Program, failed: Iterable[tree.Statement], source: str) -> None:
    for statement in failed:
        _name_the_rest(program, statement)
    program.structural += _stray_indices(program, source)
    if not program.structural and not program.other:
        program.other += _unused(program)


def _name_the_rest(program: Program, statement: tree.Statement) -> None:
    """Gives a role to each known word that reading did not reach, so that the editor sees it."""
    known, names, reach = program.known, program.names, 0
    indices: dict[str, Symbol] = {}
    for token, following in zip(statement.tokens, [*statement.tokens[1:], None]):
        if token.kind not in ("WORD", "QUOTED"):
            continue
        if recorded := names.recorded.get(token.start):
            reach = recorded.span.end
            if recorded.symbol.role == "index":
                indices[token.text] = recorded.symbol
        if token.start < reach and not statement.is_partial:
            continue
        if not statement.is_assertion:
            program.unread.add(token.text)
        if token.start < reach:
            continue
        role: Role = "variable"
        if known.is_size(token.text):
            role = "size"
        elif known.fixed.has_stem(token.text):
            role = "input"
        elif following and following.kind == "(" and not known.random.has_stem(token.text):
            role = "function"
        symbol = indices.get(token.text, Symbol(role, token.text))
        names.recorded[token.start] = Occurrence(symbol, token.span)


def _stray_indices(program: Program, source: str) -> Iterator[Diagnostic]:
    """`x_n` defined outside the loop over `n`, beside the family `x`."""
    known, recorded = program.known, program.names.recorded
    letters = {each.symbol.name for each in recorded.values() if each.symbol.role == "index"}
    for name in sorted(known.random.single) if letters else ():
        stem, _, letter = name.rpartition("_")
        if letter in letters and stem in known.random.indexed:
            places = program.names.of(Symbol("variable", name))
            span = next(each.span for each in places if each.use in ("defines", "couples"))
            if source[span.start] != '"':
                yield messages.STRAY_INDEX.at(span, letter=letter, family=stem).diagnostic


def _unused(program: Program) -> Iterator[Unused]:
    found = program.names.recorded.values()
    used = {each.symbol for each in found if each.use == "names"}
    for each in sorted(found, key=lambda each: each.span):
        role, name, _ = symbol = each.symbol
        if each.use == "defines" and role in ("index", "size", "input") and symbol not in used:
            used.add(symbol)
            yield Unused(role, name, each.span)
