"""Definitions, references and the outline."""

from collections.abc import Iterator
from typing import NamedTuple

from pgmdsl.diagnostics import Span
from pgmdsl.editor.snapshot import Snapshot
from pgmdsl.ground.notation import quote
from pgmdsl.program.names import NameTable, Occurrence
from pgmdsl.syntax import tree

_LONGEST_DETAIL = 80


class Sighting(NamedTuple):
    span: Span
    is_definition: bool


class Entry(NamedTuple):
    """A line of the outline."""

    name: str
    kind: str  # "variable", "constant" or "assertion"
    detail: str
    span: Span
    statement: Span


def _defining(found: list[Occurrence]) -> list[Occurrence]:
    """Those of one symbol's occurrences that define it. Of potentials, only the first does."""
    heads = [each for each in found if each.use == "defines"]
    return heads or [each for each in found if each.use == "couples"][:1]


def _same(names: NameTable, offset: int) -> list[Occurrence]:
    """What may name the same thing: `x[2]` may be `x[t]` or `x`, but not `x[3]`."""
    target = names.at(offset)
    return [o for o in names.of(target.symbol) if o.may_be(target.key)] if target else []


def definitions(snapshot: Snapshot, offset: int) -> list[Span]:
    target, found = snapshot.names.at(offset), _defining(_same(snapshot.names, offset))
    exact = [each for each in found if target and each.member and each.member == target.member]
    return [each.span for each in exact or found]


def references(snapshot: Snapshot, offset: int) -> list[Sighting]:
    found = _same(snapshot.names, offset)
    definers = {each.span for each in _defining(found)}
    return [Sighting(each.span, each.span in definers) for each in found]


def outline(snapshot: Snapshot) -> list[Entry]:
    def detail(span: Span) -> str:
        return " ".join(
            snapshot.text[span.start : min(span.end, span.start + _LONGEST_DETAIL)].split()
        )

    statements = _statement_spans(snapshot)
    around = next(statements, Span(0, 0))
    best: dict[str, tuple[bool, Entry]] = {}
    for each in snapshot.names.all:
        while around.end <= each.span.start:
            around = next(statements, Span(0, len(snapshot.text) + 1))
        role, name = each.symbol.role, quote(each.member or each.symbol.name)
        if each.use in ("defines", "couples") and role not in ("index", "state"):
            is_head = each.use == "defines"
            if name not in best or is_head > best[name][0]:
                kind = "constant" if role == "size" else "variable"
                best[name] = is_head, Entry(name, kind, detail(around), each.span, around)
    claims = (each.span for each in snapshot.parsed.statements if each.is_assertion)
    entries = [Entry(detail(span), "assertion", "", span, span) for span in claims]
    return sorted([*entries, *(entry for _, entry in best.values())], key=lambda entry: entry.span)


def _statement_spans(snapshot: Snapshot) -> Iterator[Span]:
    for statement in snapshot.parsed.statements:
        if isinstance(statement.node, tree.PlainLines):
            yield from (part.span for part in statement.node.parts)
        else:
            yield statement.span
