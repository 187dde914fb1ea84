"""Definitions, references and the outline."""

from typing import NamedTuple

from pgmdsl.diagnostics import Span
from pgmdsl.editor.names import DEFINING, Names, Occurrence
from pgmdsl.editor.snapshot import Snapshot
from pgmdsl.model.notation import quote
from pgmdsl.syntax import tree

_LONGEST_DETAIL = 80


class Reference(NamedTuple):
    span: Span
    is_definition: bool


class Entry(NamedTuple):
    """A line of the outline."""

    name: str
    kind: str  # "variable", "constant" or "assertion"
    detail: str
    span: Span
    statement: Span


def defining(found: list[Occurrence]) -> list[Occurrence]:
    """Those of one symbol's occurrences that define it. Of potentials, only the first does."""
    roles = {each.role for each in found}
    role = next(filter(roles.__contains__, DEFINING), None)
    return [each for each in found if each.role == role][: 1 if role == "argument" else None]


def _same(names: Names, offset: int) -> list[Occurrence]:
    """What may name the same thing: `x[2]` may be `x[t]` or `x`, but not `x[3]`."""
    target = names.at(offset)
    return [o for o in names.of(target.symbol) if o.may_be(target.indices)] if target else []


def definitions(snapshot: Snapshot, offset: int) -> list[Span]:
    names = snapshot.names
    target, found = names.at(offset), defining(_same(names, offset))
    is_member = target and target.indices and None not in target.indices
    exact = [each for each in found if target and is_member and each.indices == target.indices]
    return list(map(names.span, exact or found))


def references(snapshot: Snapshot, offset: int) -> list[Reference]:
    found = _same(snapshot.names, offset)
    definers = set(defining(found))
    return [Reference(snapshot.names.span(each), each in definers) for each in found]


def written_name(occurrence: Occurrence) -> str:
    """`x_1` for a member with plain numbers, and otherwise the family's name."""
    is_member = occurrence.indices and None not in occurrence.indices
    return quote(occurrence.shape % occurrence.indices if is_member else occurrence.symbol.name)


def outline(snapshot: Snapshot) -> list[Entry]:
    names, assertions = snapshot.names, []
    best: dict[tuple[str, str], tuple[int, Entry]] = {}
    for statement in names.statements:
        whole = names.span(statement)
        text = " ".join(names.text[statement.start : statement.end][:_LONGEST_DETAIL].split())
        if isinstance(statement.body, tree.Claim):
            assertions.append(Entry(text, "assertion", "", whole, whole))
        for each in names.within(statement):
            if each.role in DEFINING[:-1] and (kind := each.symbol.kind) != "index":
                name, rank = written_name(each), DEFINING.index(each.role)
                if (kind, name) not in best or rank < best[kind, name][0]:
                    best[kind, name] = rank, Entry(name, kind, text, names.span(each), whole)
    return sorted([entry for _, entry in best.values()] + assertions, key=lambda entry: entry.span)
