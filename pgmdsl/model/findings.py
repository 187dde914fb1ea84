"""What building a model turns up, as data. The lint rules put these into words."""

from collections.abc import Mapping
from typing import NamedTuple

from pgmdsl.diagnostics import Diagnostic, Span
from pgmdsl.model.factors import Factor
from pgmdsl.model.terms import Counter

Instance = Mapping[Counter, int]


class Undefined(NamedTuple):
    name: str
    span: Span
    instance: Instance
    is_argument: bool  # named by a factor, not by an assertion or a declaration


class Duplicate(NamedTuple):
    variable: int
    first: Factor
    second: Factor


class Cycle(NamedTuple):
    variables: list[int]  # along the arrows


class Repeated(NamedTuple):
    name: str
    first: Span
    second: Span
    instance: Instance


class Unused(NamedTuple):
    kind: str  # "index", "constant" or "input"
    name: str
    span: Span


Finding = Diagnostic | Undefined | Duplicate | Cycle | Repeated | Unused


def when(instance: Instance) -> str:
    """` (where t = 1)`, or nothing outside a loop."""
    values = ", ".join(f"{counter.name} = {value}" for counter, value in instance.items())
    return f" (where {values})" if values else ""
