"""One version of a text. Each thing known about it is worked out when it is first asked for."""

from functools import cached_property

from pgmdsl.analysis.analyzer import Analyzer
from pgmdsl.analysis.assertions import Verdict
from pgmdsl.analysis.families.answers import FamilyAnswers
from pgmdsl.analysis.moralization import Moralization
from pgmdsl.diagnostics import Diagnostic, Lines
from pgmdsl.document import Document, read_document
from pgmdsl.lint.engine import diagnose
from pgmdsl.lint.settings import Settings
from pgmdsl.program.names import NameTable
from pgmdsl.program.program import Program
from pgmdsl.program.resolver import resolve
from pgmdsl.syntax.parser import Parsed, parse


class Snapshot:
    def __init__(self, text: str, path: str = "<source>", settings: Settings | None = None) -> None:
        self.text, self.path, self.settings = text, path, settings or Settings()

    @cached_property
    def lines(self) -> Lines:
        return Lines(self.text)

    @cached_property
    def parsed(self) -> Parsed:
        return parse(self.text)

    @cached_property
    def program(self) -> Program:
        """Nothing is unrolled, so this is as quick for a million variables as for ten."""
        return resolve(self.parsed)

    @property
    def names(self) -> NameTable:
        return self.program.names

    @cached_property
    def document(self) -> Document:
        return read_document(self.text, self.path)

    @cached_property
    def diagnostics(self) -> list[Diagnostic]:
        return diagnose(self.document, self.settings)

    @cached_property
    def analyzer(self) -> Analyzer | None:
        """None while there is a structural error: a missing edge would invent independences."""
        return Analyzer(self.document.model) if self.document.is_sound else None

    @cached_property
    def families(self) -> FamilyAnswers:
        """Only for a text with no structural error."""
        return FamilyAnswers(self.document)

    @cached_property
    def verdicts(self) -> list[Verdict]:
        if not self.analyzer or not self.analyzer.model.assertions:
            return []
        return list(Moralization(self.analyzer).assertions)
