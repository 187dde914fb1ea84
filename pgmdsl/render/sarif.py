"""Diagnostics as SARIF 2.1.0, for code scanning."""

import os
from collections.abc import Iterable
from typing import Any
from urllib.parse import quote

from pgmdsl import __version__
from pgmdsl.diagnostics import Diagnostic, Lines, Span
from pgmdsl.lint.catalog import RULES, explanation, summary
from pgmdsl.render.protocols import file_uri, full_message

_LEVELS = {"error": "error", "warning": "warning", "hint": "note"}


def log(found: Iterable[tuple[Diagnostic, str, Lines]]) -> dict[str, Any]:
    rules = [
        {
            "id": code,
            "shortDescription": {"text": summary(code)},
            "help": {"text": explanation(code), "markdown": explanation(code)},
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


def _message(text: str) -> dict[str, str]:
    """Curly brackets would be placeholders, and `[a](b)` a link."""
    text = text.replace("{", "{{").replace("}", "}}")
    return {"text": text.replace("[", "\\[").replace("]", "\\]") if "](" in text else text}


def _result(diagnostic: Diagnostic, path: str, lines: Lines) -> dict[str, Any]:
    relative = os.path.relpath(path)
    is_outside = relative.startswith(os.pardir + os.sep)
    artifact = {
        "uri": file_uri(path) if is_outside else quote(os.fsencode(relative.replace(os.sep, "/")))
    }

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
                "description": _message(title),
                "artifactChanges": [
                    {
                        "artifactLocation": artifact,
                        "replacements": [
                            {"deletedRegion": region(span), "insertedContent": {"text": text}}
                            for span, text in edits
                        ],
                    }
                ],
            }
            for title, edits, _ in diagnostic.fixes
        ],
    }
    return {key: value for key, value in result.items() if value != []}
