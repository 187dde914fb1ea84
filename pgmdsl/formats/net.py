"""Hugin NET, which SamIam and gRain also use."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from pgmdsl.diagnostics import Fault
from pgmdsl.formats.intake import (
    Intake,
    flat_table,
    not_a_chance_node,
    several_heads,
    without_comments,
)
from pgmdsl.formats.parsing import STRING, Grammar, Node, names_in, span_of, unescaped
from pgmdsl.model.factorization import Built

if TYPE_CHECKING:
    from pgmdsl.formats.export import Export

_GRAMMAR = Grammar(
    "net",
    {
        "_NET": "`net`",
        "_POTENTIAL": "`potential`",
        "KIND": "`node`",
        "NAME": "a name",
        "FAMILY": "`( child | parents )`",
        "VALUE": "a value",
    },
    {
        r"(?:class|instance)\b": "classes and their instances cannot be read: save a flat network",
        r"temporal\b": "temporal nodes cannot be read: unroll the network first",
        r"[=}]": "is a `;` missing before this?",
    },
)
_KEYWORDS = "net|node|potential|discrete|continuous|decision|utility|function|class|data|states"

_NAME = re.compile(r"[^\s,]+")
_ITEM = re.compile(rf'{STRING}|[^\s(),"]+')


def read(text: str) -> Built:
    draft = Intake()
    # A string that is never closed takes the rest, so that it is searched for only once.
    for block in _GRAMMAR.parse(without_comments(text, r"%[^\r\n]*", rf'{STRING}|"[\s\S]*')):
        *header, body = block.children
        attributes = dict(zip(map(str, body.children[::2]), body.children[1::2]))
        if block.data == "node":
            _declare(draft, header[0].split(), header[1], attributes)
        elif block.data == "potential":
            _state_factor(draft, header[0], attributes)
    draft.expect_conditionals("`potential`", has_end_mark=False)
    return draft.finish()


def _declare(draft: Intake, kind: list[str], name: Node, attributes: dict[str, Node]) -> None:
    span = span_of(name)
    if kind[-1] != "node":
        raise not_a_chance_node(name, kind[-1], span)
    if kind[0] == "continuous":
        draft.declare(str(name), span, None)
        return
    states, values = (
        [unescaped(item) for item in _ITEM.findall(attributes.get(key, ""))]
        for key in ("states", "state_values")
    )
    subtype = attributes.get("subtype", "").strip()
    if not any(states):
        if subtype == "interval":
            states = [f"{low}-{high}" for low, high in pairwise(values)]
        elif subtype == "boolean":
            states = ["false", "true"]
        else:
            states = values or states
    if not states:
        raise Fault("syntax", f"{name} has no states", span, 'add `states = ("yes" "no");`')
    draft.declare(str(name), span, states if any(states) else len(states))


def _state_factor(draft: Intake, family: Node, attributes: dict[str, Node]) -> None:
    span = span_of(family)
    before, _, after = family[1:-1].partition("|")
    heads = names_in(before, span.start + 1, _NAME)
    if len(heads) != 1:
        raise several_heads(span)
    data = attributes.get("data")
    numbers = flat_table(data, span_of(data)) if data else None
    is_normal = bool(data and "normal" in data)
    if is_normal or (not numbers and "model_data" in attributes):
        what = "normal distribution" if is_normal else "`model_data` formula"
        draft.warn(f"the {what} of {heads[0][0]} is not read, only its parents", span)
        numbers = None
    draft.conditional(heads[0], names_in(after, span.start + len(before) + 2, _NAME), span, numbers)


def write(export: "Export") -> str:
    tables = export.conditional_tables()
    names = export.names(rf"(?!(?:{_KEYWORDS})\Z)[A-Za-z_][A-Za-z0-9_]*")
    states = export.states(r'[^"\\\x00-\x1f]+')
    lines = ["net", "{", "}"]
    for name, own in zip(names, states):
        listed = " ".join(f'"{state}"' for state in own)
        lines += [f"node {name}", "{", f"  states = ({listed});", "}"]
    for (*parents, head), rows in tables:
        given = " | " * bool(parents) + " ".join(names[parent] for parent in parents)
        data = _nested(rows, [len(states[parent]) for parent in parents])
        lines += [f"potential ({names[head]}{given})", "{", f"  data = {data};", "}"]
    return "\n".join(lines) + "\n"


def _nested(rows: Sequence[Sequence[str]], sizes: Sequence[int]) -> str:
    """A row to a line, in one pair of brackets for each parent."""
    groups = [f"({' '.join(row)})" for row in rows]
    for depth, size in reversed(list(enumerate(sizes))):
        gap = "\n" + " " * (len("  data = (") + depth)
        groups = [f"({gap.join(groups[at : at + size])})" for at in range(0, len(groups), size)]
    return groups[0]
