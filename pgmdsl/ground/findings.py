"""What only unrolling turns up, as data. The lint rules put these into words."""

from typing import NamedTuple

from pgmdsl.diagnostics import Diagnostic, Span
from pgmdsl.ground.factors import Factor
from pgmdsl.program.findings import Instance, Undefined, Unused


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


Finding = Diagnostic | Undefined | Duplicate | Cycle | Repeated | Unused


def when(instance: Instance) -> str:
    """` (where t = 1)`, or nothing outside a loop."""
    values = ", ".join(f"{counter.name} = {value}" for counter, value in instance.items())
    return f" (where {values})" if values else ""
