"""Pages as Markdown, for a pull request. Users' text never becomes markup."""

import re
from collections.abc import Iterable, Iterator

from pgmdsl.messages.wording import printable
from pgmdsl.present.output.page import Section, lines_of


def escaped(text: str) -> str:
    text = (
        printable(text)
        .replace("\n", " ")
        .replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
    )
    return re.sub(r"[][\\`*_{}#|~$!@]|(?<=\w):(?=\S)|(?<=www)\.", r"\\\g<0>", text)


def fenced(lines: Iterable[str], language: str = "text") -> str:
    """In a fence longer than any run of backticks inside it."""
    text = printable("\n".join(line.rstrip() for line in lines))
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"


def as_markdown(sections: Iterable[Section], picture: str) -> Iterator[str]:
    """The picture, in Mermaid, follows the first section."""
    for place, (title, summary, blocks) in enumerate(sections):
        yield f"\n### {escaped(title)}" if place else f"## {escaped(title)}"
        if summary:
            yield f"\n{escaped(summary)}"
        if lines := [line for block in blocks for line in lines_of(block)]:
            yield f"\n{fenced(lines)}"
        if picture and not place:
            yield f"\n{fenced(picture.splitlines(), 'mermaid')}"
