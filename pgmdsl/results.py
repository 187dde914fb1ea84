"""The API's results that need their model in order to display."""

import json
from typing import Any

import attrs

from pgmdsl.analysis import evidence
from pgmdsl.analysis.analyzer import Analyzer
from pgmdsl.analysis.statements import Independence, Names
from pgmdsl.document import Document
from pgmdsl.render import report
from pgmdsl.render.layout import Section, as_text
from pgmdsl.render.streaming import chunks


@attrs.frozen(repr=False)
class Explanation:
    """A verdict and its evidence. True as a condition exactly when the statement is implied."""

    _found: evidence.Explanation
    _analyzer: Analyzer = attrs.field(eq=False)

    @property
    def statement(self) -> Independence:
        return self._found.statement

    @property
    def independent(self) -> bool:
        return self._found.independent

    @property
    def path(self) -> Names | None:
        """A shortest open path, when the statement is not implied."""
        return self._found.open_path and self._found.open_path.variables

    @property
    def links(self) -> tuple[str, ...] | None:
        return self._found.open_path and self._found.open_path.links

    @property
    def steps(self) -> tuple[evidence.Step, ...] | None:
        """Why each variable inside the open path lets it through."""
        return self._found.open_path and self._found.open_path.steps

    @property
    def change(self) -> evidence.Change | None:
        """A smallest change to the given set that would separate, if there is one."""
        return self._found.change

    @property
    def blocked(self) -> tuple[evidence.Path, ...]:
        """The first paths, each with its `blocker`, when the statement is implied."""
        return self._found.blocked

    def __bool__(self) -> bool:
        return self.independent

    def __repr__(self) -> str:
        found, say = self._found, self._analyzer.notation.name
        return "\n  ".join(
            filter(None, [found.verdict(say), *found.reasons(say), found.advice(say)])
        )


@attrs.frozen(repr=False, eq=False)
class Report:
    """It prints as `pgmdsl report` does."""

    _document: Document
    _analyzer: Analyzer
    _limit: int | None

    def _sections(self) -> list[Section]:
        document = self._document
        return list(report.sections(self._analyzer, document.path, document.text, self._limit))

    def to_dict(self) -> dict[str, Any]:
        """What `pgmdsl report --format json` holds."""
        return dict(json.loads("".join(chunks(report.data(self._analyzer, self._document.text)))))

    def __repr__(self) -> str:
        return "\n".join(as_text(self._sections()))
