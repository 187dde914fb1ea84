"""`# noqa: code` for a statement, and `# pgmdsl: noqa: code` for a file."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from pgmdsl.diagnostics import Diagnostic, Edit, Fix, Span
from pgmdsl.lint.catalog import RULES, STRUCTURAL
from pgmdsl.lint.context import Context
from pgmdsl.messages.wording import did_you_mean

_NOQA = re.compile(
    r"[#＃][ \t]*(?P<file>pgmdsl:[ \t]*)?noqa\b"
    r"(?:[ \t]*:[ \t]*(?P<codes>[\w-]+(?:[ \t]*,[ \t]*[\w-]+)*))?",
    re.IGNORECASE,
)


class _Comment:
    def __init__(self, found: re.Match[str], comment: Span) -> None:
        self.found, self.comment = found, comment
        self.codes = re.findall(r"[\w-]+", found["codes"] or "")
        self.used: set[str] = set()

    def covers(self, code: str) -> bool:
        if self.codes and code not in self.codes:
            return False
        self.used.add(code)
        return True


class Suppressions:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._for_file: list[_Comment] = []
        self._by_line: dict[int, list[_Comment]] = {}
        document = context.document
        parsed, text = document.parsed or document.relations, document.text
        for span in parsed.comments if parsed else ():
            if found := _NOQA.search(text, *span):
                line = context.lines.locate(span.start)[0]
                group = self._for_file if found["file"] else self._by_line.setdefault(line, [])
                group.append(_Comment(found, span))
        self._lines = sorted(self._by_line)

    def hides(self, diagnostic: Diagnostic) -> bool:
        if diagnostic.code in STRUCTURAL or not (self._for_file or self._by_line):
            return False
        first, last = (self._context.lines.locate(offset)[0] for offset in diagnostic.span)
        lines = self._lines[bisect_right(self._lines, first - 1) : bisect_right(self._lines, last)]
        comments = [comment for line in lines for comment in self._by_line[line]] + self._for_file
        return any(comment.covers(diagnostic.code) for comment in comments)

    def unused(self) -> Iterator[Diagnostic]:
        """Call it last. A suppression of a rule that is off is spared."""
        is_on = self._context.settings.is_on
        for comment in self._for_file + [c for line in self._by_line.values() for c in line]:
            idle = [
                c for c in comment.codes if c not in comment.used and (c not in RULES or is_on(c))
            ]
            if "unused" in comment.codes and len(comment.codes) > 1:
                continue
            if idle or not (comment.codes or comment.used or not all(map(is_on, RULES))):
                yield self._unused(comment, idle)

    def _unused(self, comment: _Comment, idle: list[str]) -> Diagnostic:
        span = Span(*comment.found.span())
        which = f" of {', '.join(idle)}" if idle else ""
        message = f"nothing here needs this suppression{which}"
        if unknown := [code for code in idle if code not in RULES]:
            message = f"there is no rule `{unknown[0]}`{did_you_mean(unknown[0], list(RULES))}"
            return Diagnostic("unused", message, span)
        if kept := [code for code in comment.codes if code not in idle]:
            edit = Edit(Span(*comment.found.span("codes")), ", ".join(kept))
        elif span.end == comment.comment.end:
            edit = self._context.removal(span)
        else:  # the words after it are still a comment
            edit = Edit(Span(span.start + 1, span.end), "")
        return Diagnostic("unused", message, span, fixes=(Fix("remove it", (edit,), is_safe=True),))
