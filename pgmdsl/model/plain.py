"""The short way for a factor on bare names, which is nearly all of a large written-out model."""

from collections.abc import Sequence
from typing import NamedTuple

from pgmdsl.diagnostics import Span
from pgmdsl.model.scope import File, Scope
from pgmdsl.model.variables import Variables
from pgmdsl.syntax import tree


class PlainSite(NamedTuple):
    file: File
    offset: int
    node: tree.Plain

    @property
    def span(self) -> Span:
        return Scope(self.file, self.offset).span(self.node)

    @property
    def argument_spans(self) -> Sequence[Span]:
        scope = Scope(self.file, self.offset)
        return [scope.span(name) for section in self.node.as_call().sections for name in section]


class NameColumns(dict[str, tuple[int]]):
    """From a name to the column that holds just its variable. An undefined one is a KeyError."""

    def __init__(self, variables: Variables) -> None:
        self._variables = variables

    def define(self, name: str) -> tuple[int]:
        self[name] = column = (self._variables.define(name),)
        return column

    def __missing__(self, name: str) -> tuple[int]:
        variable = self._variables.find(name)
        if variable is None:
            raise KeyError(name)
        self[name] = (variable,)
        return self[name]
