"""Diagnostics as SARIF 2.1.0, for code scanning."""

import os
import re
from collections.abc import Iterable
from typing import Any
from urllib.parse import quote

from pgmdsl import __version__
from pgmdsl.diagnostics import Diagnostic, Lines, Span
from pgmdsl.lint.catalog import RULES, explanation, summary
from pgmdsl.present.diagnostics.protocols import file_uri, full_message

_LEVELS = {"error": "error", "warning": "warning", "hint": "note"}


def log(found: Iterable[tuple[Diagnostic, str, Lines]]) -> dict[str, Any]:
    rules = [
        {
            "id": code,
            "shortDescription": _message(summary(code)),
            "fullDescription": _message(_prose(code)),
            "help": _message(_unlinked(code)) | {"markdown": _doubled(_unlinked(code))},
            "defaultConfiguration": {"level": _LEVELS[severity]},
        }
        for code, severity in RULES.items()
    ]
    run = {
        "tool": {"driver": {"name": "pgmdsl", "version": __version__, "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "newlineSequences": ["\r\n", "\n", "\r"],
        "results": [_result(*entry) for entry in found],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return {"$schema": schema, "version": "2.1.0", "runs": [run]}


def _unlinked(code: str) -> str:
    """A link to another page of the manual would lead nowhere from a log."""
    return re.sub(r"\[([^]]+)\]\(\w+\.md[^)]*\)", r"\1", explanation(code))


def _prose(code: str) -> str:
    """A rule's explanation up to its first example, on one line."""
    return " ".join(_unlinked(code).partition("```")[0].split())


def _doubled(text: str) -> str:
    """Single curly brackets would be placeholders."""
    return text.replace("{", "{{").replace("}", "}}")


def _message(text: str) -> dict[str, str]:
    """`[a](b)` would be a link."""
    text = _doubled(text)
    return {"text": text.replace("[", "\\[").replace("]", "\\]") if "](" in text else text}


def _uri(path: str) -> str:
    """Relative within the working folder, and absolute outside it."""
    try:
        relative = os.path.relpath(path)
    except ValueError:  # on another Windows drive
        return file_uri(path)
    if relative.startswith(os.pardir + os.sep):
        return file_uri(path)
    return quote(os.fsencode(relative.replace(os.sep, "/")))


def _result(diagnostic: Diagnostic, path: str, lines: Lines) -> dict[str, Any]:
    artifact = {"uri": _uri(path)}

    def region(span: Span) -> dict[str, int]:
        numbers = (number + 1 for offset in span for number in lines.locate(offset))
        return dict(zip(("startLine", "startColumn", "endLine", "endColumn"), numbers))

    def location(span: Span) -> dict[str, Any]:
        return {"physicalLocation": {"artifactLocation": artifact, "region": region(span)}}

    result = {
        "ruleId": diagnostic.code,
        "ruleIndex": list(RULES).index(diagnostic.code),
        "level": _LEVELS[diagnostic.severity],
        "message": _message(full_message(diagnostic)),
        "locations": [location(diagnostic.span)],
        "relatedLocations": [
            {"id": number, "message": _message(message)} | location(span)
            for number, (span, message) in enumerate(diagnostic.related)
        ],
        "fixes": [
            {
                "description": _message(fix.title),
                "artifactChanges": [
                    {
                        "artifactLocation": artifact,
                        "replacements": [
                            {"deletedRegion": region(span), "insertedContent": {"text": text}}
                            for span, text in fix.edits
                        ],
                    }
                ],
            }
            for fix in diagnostic.fixes
        ],
    }
    return {key: value for key, value in result.items() if value != []}
