"""Applies fixes until none is left."""

from collections.abc import Callable

from pgmdsl.diagnostics import Diagnostic, Edit, apply_edits
from pgmdsl.document import Document
from pgmdsl.lint.engine import diagnose
from pgmdsl.lint.settings import Settings

_MOST_ROUNDS = 20


def fix(
    document: Document, settings: Settings, reread: Callable[[str], Document], unsafe: bool
) -> tuple[Document, list[Diagnostic], int]:
    """The fixed document, the diagnostics that remain, and how many fixes were applied."""
    diagnostics, applied = diagnose(document, settings), 0
    for _ in range(_MOST_ROUNDS):
        edits = _compatible(diagnostics, unsafe)
        if not edits:
            break
        fixed = reread(apply_edits(document.text, edits))
        if _unreadable(fixed) > _unreadable(document):
            break
        document, diagnostics, applied = fixed, diagnose(fixed, settings), applied + len(edits)
    return document, diagnostics, applied


def _unreadable(document: Document) -> int:
    return len(document.parsed.errors) if document.parsed else 0


def _compatible(diagnostics: list[Diagnostic], unsafe: bool) -> list[Edit]:
    """Each diagnostic's first allowed fix, leaving for a later round those that would overlap."""
    allowed = (next((f for f in d.fixes if f.is_safe or unsafe), None) for d in diagnostics)
    edits: list[Edit] = []
    for edit in sorted({edit for fix in allowed if fix for edit in fix.edits}):
        if not edits or edits[-1].span.end <= edit.span.start:
            edits.append(edit)
    return edits
