"""DOT's own syntax, for a converted model and for a picture alike."""

from collections.abc import Iterable, Mapping

Attributes = Mapping[str, object]


class Bare(str):
    """A value that is written as it is: a keyword, or HTML between angle brackets."""


def quoted(text: str) -> str:
    return '"' + text.replace('"', '\\"') + '"'


def statement(subject: str, attributes: Attributes) -> str:
    """About a node, an edge, or the defaults of `graph`, `node` or `edge`."""
    listed = ", ".join(
        f"{key}={value if isinstance(value, Bare) else quoted(str(value))}"
        for key, value in attributes.items()
    )
    return f"{subject} [{listed}];" if listed else f"{subject};"


def block(header: str, lines: Iterable[str]) -> list[str]:
    return [f"{header} {{", *(f"  {line}" for line in lines), "}"]
