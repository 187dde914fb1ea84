"""Did-you-mean for an undefined name: a likely slip, whose correction mends the model."""

from collections.abc import Iterator

from pgmdsl.diagnostics import Edit, Fix, Span
from pgmdsl.ground.notation import quote
from pgmdsl.lint.context import Context
from pgmdsl.lint.meaning import faults
from pgmdsl.messages.wording import slips
from pgmdsl.program.families import split_name
from pgmdsl.program.findings import Undefined

# A guess compares with every name and reads the file again, so a large file gets only a few.
_COMPARISONS = 2_000_000
_READING = 300_000  # characters and factor arguments
_LEAST_READING = 2_000
_MOST_MEMBERS = 10_000


class Guesser:
    def __init__(self, context: Context) -> None:
        self._context, model = context, context.model
        tables = model.variables, model.inputs
        self._stems = [stem for table in tables for stem in table.families.indexed]
        self._names = self._stems + [
            family.name(key)
            for table in tables
            for family, members in table.members.items()
            if len(members) <= _MOST_MEMBERS
            for key in members
        ]
        arguments = sum(len(factor) * len(factor.columns) for factor in model.factors)
        self._size = _LEAST_READING + len(context.document.text) + arguments
        self._comparisons, self._reading = _COMPARISONS, _READING
        self._faults = faults(context.document)

    @property
    def is_spent(self) -> bool:
        return self._comparisons <= 0 or self._reading <= 0

    def guess(self, finding: Undefined) -> tuple[str, Fix] | None:
        if self.is_spent or not self._context.is_fixable:
            return None
        self._comparisons -= len(self._names)
        for typed, meant in self._candidates(finding):
            edit = self._correction(finding.span, quote(typed), quote(meant))
            if self._mends(edit, finding.span):
                return edit.text, Fix(f"change it to {edit.text}", (edit,), is_guess=True)
            if self.is_spent:
                break
        return None

    def _candidates(self, finding: Undefined) -> Iterator[tuple[str, str]]:
        """The misspelt part of a name, and what it may stand for."""
        (stem, _), key = split_name(finding.name)
        if key and quote(stem) in self._context.typed(finding.span):
            yield from ((stem, meant) for meant in slips(stem, self._stems))
        if not (key and finding.instance):
            yield from ((finding.name, meant) for meant in slips(finding.name, self._names))

    def _correction(self, span: Span, typed: str, meant: str) -> Edit:
        """Keeps what stands around the name, such as a font or an index."""
        if (place := self._context.typed(span).find(typed)) < 0:
            return Edit(span, meant)
        return Edit(Span(span.start + place, span.start + place + len(typed)), meant)

    def _mends(self, edit: Edit, span: Span) -> bool:
        self._reading -= self._size
        edited = self._context.document.edited([edit])
        findings = edited.built.structural + edited.built.other
        if any(isinstance(f, Undefined) and f.span.start == span.start for f in findings):
            return False
        # An assertion reports only its first undefined name, so this may uncover the next.
        return all(kind is Undefined for kind, _ in faults(edited) - self._faults)
