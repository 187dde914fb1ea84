"""Gathers the nodes and edges of a bare graph, and turns them into factors."""

from collections.abc import Mapping
from itertools import product
from typing import Literal, NamedTuple
from unicodedata import normalize

from pgmdsl.diagnostics import Fault, Span
from pgmdsl.formats.intake import Intake
from pgmdsl.model.factorization import Built
from pgmdsl.model.loops import MOST_ARGUMENTS

Nodes = Mapping[str, Span]
Link = Literal["->", "<-", "<->", "--"]

_ARGUMENTS = {"->": 1, "<-": 1, "--": 2, "<->": 3}


class _Bundle(NamedTuple):
    """An edge from each of some nodes to each of some others."""

    left: Nodes
    link: Link
    right: Nodes
    span: Span


class Sketch:
    def __init__(self) -> None:
        self.draft = Intake()
        self._bundles: list[_Bundle] = []
        self._arguments = 0

    def node(self, name: str, span: Span) -> dict[str, Span]:
        self.draft.variable(name, span)
        return {normalize("NFC", name): span}

    def join(self, left: Nodes, link: Link, right: Nodes, span: Span) -> None:
        """Nothing is expanded yet, so that too many edges are refused at once."""
        self._arguments += len(left) * len(right) * _ARGUMENTS[link]
        if self._arguments > MOST_ARGUMENTS:
            message = f"these edges expand to more than {MOST_ARGUMENTS:,} factor arguments"
            raise Fault("too-large", message, span)
        if link == "<-":
            left, link, right = right, "->", left
        if left and right:
            self._bundles.append(_Bundle(left, link, right, span))

    def finish(self) -> Built:
        undirected = [bundle for bundle in self._bundles if bundle.link == "--"]
        if 0 < len(undirected) < len(self._bundles):
            raise partly_directed(undirected[0].span)
        families: dict[str, tuple[Span, dict[str, Span]]] = {}
        pairs: set[frozenset[str]] = set()
        for left, link, right, span in self._bundles:
            if link == "->":
                for child, at in right.items():
                    families.setdefault(child, (at, {}))[1].update(left)
                continue
            for ends in product(left.items(), right.items()):
                if (pair := frozenset(name for name, _ in ends)) in pairs:
                    continue
                pairs.add(pair)
                if link == "--":
                    self.draft.potential(ends, span)
                    continue
                cause = self._hidden_cause(ends[0][0], ends[1][0], span)
                for child, at in ends:
                    families.setdefault(child, (at, {}))[1][cause] = span
        for child, (at, parents) in families.items():
            self.draft.conditional((child, at), list(parents.items()), at)
        return self.draft.finish()

    def _hidden_cause(self, first: str, second: str, span: Span) -> str:
        name = f"U_{first}_{second}"
        while name in self.draft:
            name += "'"
        self.draft.role(name, span, "latent")
        return name


def partly_directed(span: Span) -> Fault:
    message = "this edge has no direction, and a partly directed graph is not one model"
    return Fault("syntax", message, span, "give each edge a direction")
