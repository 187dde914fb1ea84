"""bnlearn's model strings: `[A][B][C|A:B]`."""

from typing import TYPE_CHECKING

from pgmdsl.diagnostics import Span
from pgmdsl.formats.reading.network import FileDraft
from pgmdsl.formats.reading.parsing import Grammar, span_of
from pgmdsl.ground.factorization import Built

if TYPE_CHECKING:
    from pgmdsl.formats.writing.export import Export

_GRAMMAR = Grammar("modelstring", {"NAME": "a name"})


def read(text: str) -> Built:
    draft = FileDraft()
    for node in _GRAMMAR.parse(text):
        head, *parents = names = [(str(name), span_of(name)) for name in node.children]
        draft.variable(*head)
        draft.conditional(head, parents, Span(head[1].start - 1, names[-1][1].end + 1))
    return draft.finish()


def write(export: "Export") -> str:
    export.require("directed")
    export.keep_only()
    names, model = export.names(r"[^\[\]|:\x00-\x1f]+"), export.model
    text = ""
    for variable in model.order:
        parents = ":".join(names[parent] for parent in model.parents[variable])
        text += f"[{names[variable]}|{parents}]" if parents else f"[{names[variable]}]"
    return text + "\n"
