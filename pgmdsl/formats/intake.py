"""A draft that also keeps warnings, and notices variables that were given no factor."""

import re
from collections.abc import Sequence
from unicodedata import normalize

from pgmdsl.diagnostics import Diagnostic, Fault, Span
from pgmdsl.model.draft import Draft, Name, Numbers
from pgmdsl.model.factorization import Built
from pgmdsl.model.tables import Row
from pgmdsl.wording import counted, some


class Intake(Draft):
    def __init__(self) -> None:
        super().__init__()
        self._warnings: list[Diagnostic] = []
        self._declared: dict[str, Span] = {}
        self._heads: set[str] = set()

    def warn(self, message: str, span: Span, help: str = "") -> None:
        """Name something in the file that the model makes no use of."""
        self._warnings.append(Diagnostic("unused", message, span, help, severity="warning"))

    def declare(self, name: str, span: Span, states: Sequence[str] | int | None) -> None:
        super().declare(name, span, states)
        self._declared[normalize("NFC", name)] = span

    def conditional(
        self, head: Name, parents: Sequence[Name], span: Span, numbers: Numbers | None = None
    ) -> None:
        super().conditional(head, parents, span, numbers)
        self._heads.add(normalize("NFC", head[0]))

    def expect_conditionals(self, block: str, has_end_mark: bool) -> None:
        """A declared variable with no `block` has a prior of its own, and is reported.

        A format with no end mark can be cut between two blocks and still be well formed, with
        every lost edge a false independence. So there, several missing blocks are an error.
        """
        missing = [name for name in self._declared if name not in self._heads]
        if len(missing) > 1 and not has_end_mark:
            message = f"{counted(len(missing), 'variable')} have no {block}: {some(missing, 5)}"
            help = f"is the file cut short? If they have no parents, give each a {block}"
            self.refuse(message, self._declared[missing[0]], help)
            return
        for name in missing:
            message = f"{name} has no {block}, so it is read as having no parents"
            self.warn(
                message, self._declared[name], "" if has_end_mark else "is the file cut short?"
            )

    def finish(self) -> Built:
        model, structural, _ = super().finish()
        if not structural and not model.variables:
            raise Fault("syntax", "there are no variables in this file", Span(0, 0))
        return Built(model, structural, [*self._warnings])


def not_a_chance_node(name: str, kind: str, span: Span) -> Fault:
    message = f"{name} is a {kind} node, which a probabilistic model cannot hold"
    help = "only chance nodes can be read"
    if kind in ("decision", "utility"):
        help = f"this is an influence diagram; {help}"
    return Fault("syntax", message, span, help)


def several_heads(span: Span) -> Fault:
    message = "expected exactly one variable before the bar"
    return Fault("syntax", message, span, "a joint table of several variables cannot be read")


def split_numbers(text: str) -> list[str]:
    return text.replace(",", " ").split()


def flat_table(text: str, span: Span) -> Numbers | None:
    """For a run of numbers in which the head changes fastest. Brackets mean nothing."""
    if not re.search(r"[^\s()]", text):
        return None
    return lambda: [Row((), split_numbers(text.replace("(", " ").replace(")", " ")), span)]


def without_comments(text: str, comment: str, string: str = "(?!)") -> str:
    """With spaces in their place, so that offsets stay as they are."""
    return re.sub(f"({string})|{comment}", lambda found: found[1] or " " * len(found[0]), text)
