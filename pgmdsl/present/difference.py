"""What an edit did to the assumptions."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from pgmdsl.analysis.difference import Difference, NamedEdge
from pgmdsl.analysis.statements import Independence, Say
from pgmdsl.messages.wording import some
from pgmdsl.present.caveats import example_sizes, names_shown
from pgmdsl.present.output.json_stream import JsonList
from pgmdsl.present.output.page import Listing, Section, cut

_TELLING = 5


def brief(found: Difference) -> str:
    if found.equivalent:
        return "\n  ".join(["equivalent", *example_sizes(found.sizes)])
    gained, lost = (islice(statements, _TELLING) for statements in found.nearest())
    lines = [*(f"gained {s}" for s in gained), *(f"lost {s}" for s in lost)]
    return "\n  ".join(["not equivalent", *example_sizes(found.sizes), *lines])


def sections(
    found: Difference, say: Say, most: int | None, limit_is_given: bool
) -> Iterator[Section]:
    def edge_text(edge: NamedEdge) -> str:
        return f"{say(edge[0])} {'→' if edge[1] == '->' else '—'} {say(edge[2])}"

    def changes(title: str, added: list[str], removed: list[str]) -> Iterator[Section]:
        if lines := [f"+ {text}" for text in added] + [f"- {text}" for text in removed]:
            yield Section(title, "", [Listing(cut(lines, most, len(lines)))])

    if found.equivalent:
        yield Section(
            "Markov equivalent",
            "the same variables and the same independences",
            example_sizes(found.sizes),
        )
    else:
        variables = [
            f"{verb} {some(map(say, names), most, len(names))}"
            for verb, names in (("added", found.added), ("removed", found.removed))
            if names
        ]
        yield Section(
            "Not equivalent",
            f"the {'variables' if variables else 'independences'} differ",
            [*example_sizes(found.sizes), *variables],
        )
    yield from changes(
        "Edges", [*map(edge_text, found.added_edges)], [*map(edge_text, found.removed_edges)]
    )
    added, removed = (
        [v.text(say) for v in vs] for vs in (found.added_v_structures, found.removed_v_structures)
    )
    yield from changes("V-structures", added, removed)
    kinds = ("gained", "only the new model implies"), ("lost", "only the old model implies")
    for (verb, meaning), near, rest in zip(kinds, found.nearest(), (found.gained, found.lost)):
        statements = chain(near, rest()) if limit_is_given else near
        texts = (statement.text(say, names_shown(most)) for statement in _one_per_pair(statements))
        if lines := list(cut(texts, most if limit_is_given else _TELLING)):
            yield Section(
                f"Independences {verb}",
                f"{meaning} these; nearest the edit first",
                [Listing(lines)],
            )


def _one_per_pair(statements: Iterator[Independence]) -> Iterator[Independence]:
    seen = set()
    for statement in statements:
        if (pair := frozenset(statement.x + statement.y)) not in seen:
            seen.add(pair)
            yield statement


def data(found: Difference) -> dict[str, Any]:
    return {
        "equivalent": found.equivalent,
        "added": found.added,
        "removed": found.removed,
        "added_edges": JsonList(found.added_edges),
        "removed_edges": JsonList(found.removed_edges),
        "added_v_structures": JsonList(found.added_v_structures),
        "removed_v_structures": JsonList(found.removed_v_structures),
        "gained": JsonList(found.gained()),
        "lost": JsonList(found.lost()),
    }
