"""Runs the rules."""

from collections.abc import Iterable, Iterator

from pgmdsl.diagnostics import Diagnostic, Edit, Fix, Lines, Span
from pgmdsl.document import Document
from pgmdsl.lint.catalog import RULES, STRUCTURAL, rule_module
from pgmdsl.lint.context import Context
from pgmdsl.lint.settings import Settings
from pgmdsl.lint.suppression import Suppressions
from pgmdsl.present.diagnostics.protocols import Located, located

_WORDED_BY_RULES = ("undefined-variable", "duplicate-factor", "cycle", "repeated-argument")
_VARY_WITH_SIZES = ("bad-index", "joint-mismatch", "too-large")
_WORDED_BY_READERS = (*STRUCTURAL, "partial-joint", "bad-call", "ambiguous-range", "needs-data")
_WITH_NO_GRAPH = ("similar-names", "not-a-precision")
_OPTIONAL = [code for code in RULES if code not in _WORDED_BY_READERS]


def diagnose(document: Document, settings: Settings) -> list[Diagnostic]:
    """In order of position. A structural error suspends every rule that reads the graph."""
    if document.program and document.program.claims and not document.model.variables:
        document = document.unrolled()  # it has no stand-in on which to judge them
    context = Context(document, settings)
    codes = [*_WORDED_BY_RULES, *(_OPTIONAL if document.is_sound else _WITH_NO_GRAPH)]
    suppressions = Suppressions(context)
    found = [
        d for d in _run(context, codes) if settings.is_on(d.code) and not suppressions.hides(d)
    ]
    if document.is_sound and settings.is_on("unused"):
        found += suppressions.unused()
    return _in_order(d._replace(severity=settings.severity[d.code]) for d in found)


def located_diagnostics(document: Document) -> list[Located]:
    """With default settings."""
    lines = Lines(document.text)
    return [located(found, document.path, lines) for found in diagnose(document, Settings())]


def structural_errors(document: Document) -> list[Diagnostic]:
    """Why a document cannot be asked questions."""
    only = document._replace(built=document.built._replace(other=[]))
    return _in_order(_run(Context(only, Settings()), _WORDED_BY_RULES))


def _run(context: Context, codes: Iterable[str]) -> Iterator[Diagnostic]:
    program = context.model.program
    for diagnostic in context.findings(Diagnostic):
        if diagnostic.code in _VARY_WITH_SIZES and program and context.model.examples:
            is_read = diagnostic in program.structural or diagnostic in program.other
            if not is_read:
                diagnostic = diagnostic._replace(message=diagnostic.message + context.at_sizes)
        yield diagnostic._replace(
            fixes=tuple(_with_line_ends(context, f) for f in diagnostic.fixes)
        )
    for code in filter(context.settings.is_on, codes):
        yield from rule_module(code).check(context)


def _with_line_ends(context: Context, fix: Fix) -> Fix:
    newline = context.lines.newline
    return fix._replace(edits=tuple(Edit(s, text.replace("\n", newline)) for s, text in fix.edits))


def _in_order(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    distinct: dict[tuple[str, str, Span], Diagnostic] = {}
    for diagnostic in sorted(diagnostics, key=lambda diagnostic: diagnostic.span.start):
        distinct.setdefault((diagnostic.code, diagnostic.message, diagnostic.span), diagnostic)
    return list(distinct.values())
