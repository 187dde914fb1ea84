"""Sorts a file's statements into factors, left-hand sides, declarations and assertions."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from pgmdsl.diagnostics import Diagnostic, Fault, Span
from pgmdsl.model.calls import Use, is_conditional, read_call, read_draw
from pgmdsl.model.declarations import Constants, read_constant
from pgmdsl.model.plain import PlainSite
from pgmdsl.model.scope import File, Scope
from pgmdsl.model.tables import Row
from pgmdsl.syntax import advice, tree
from pgmdsl.syntax.symbols import FUNCTIONS

_NOT_FACTORS = FUNCTIONS | {"sum", "Σ"}


class Stated(NamedTuple):
    """A written factor, and the statement that holds it."""

    factor: Use | PlainSite
    statement: tree.Statement
    rows: tuple[Row, ...] | None = None


class Equated(NamedTuple):
    sides: list[Use]
    is_proportional: bool
    statement: tree.Statement


class Statements:
    def __init__(self, file: File, overrides: Constants) -> None:
        self.file = file
        self.factors: list[Stated] = []
        self.equations: list[Equated] = []
        self.normalizers: list[tuple[Scope, tree.Normalizer]] = []
        self.declarations: list[tuple[Scope, tree.Declaration, tree.Statement]] = []
        self.claims: list[tuple[Scope, tree.Claim, tree.Statement]] = []
        self.constants: list[tuple[str, Span]] = []
        self.faults: list[Diagnostic] = []
        self.claim_faults: list[Diagnostic] = []
        self.failed: set[int] = set()  # statements, by where they start
        self.unread = list(file.parsed.unread)
        self._read_constants(overrides)
        for statement in file.parsed.statements:
            node = statement.node
            if type(node) is tree.Plain and self._is_simple(node):
                self.factors.append(Stated(PlainSite(file, statement.start, node), statement))
            elif type(node) is tree.Declaration:
                self.declarations.append((Scope(file, statement.start), node, statement))
            elif not isinstance(node, tree.Constant):
                with self.guard(statement):
                    self._read(Scope(file, statement.start), node, statement)

    def span(self, statement: tree.Statement) -> Span:
        return self.file.parsed.spelling.span(statement.start, statement.end)

    @contextmanager
    def guard(self, statement: tree.Statement) -> Iterator[None]:
        """Report a fault, and remember that the statement's names may be defined after all."""
        try:
            yield
        except Fault as fault:
            self.fail(fault, statement)

    def fail(self, fault: Fault, statement: tree.Statement) -> None:
        node = statement.node
        while isinstance(node, tree.Loop):
            node = node.body
        if isinstance(node, tree.Claim):
            self.claim_faults.append(fault.diagnostic)
            return
        self.faults.append(fault.diagnostic)
        if statement.start not in self.failed:
            self.failed.add(statement.start)
            self.unread.append(self.file.parsed.spelling.text[statement.start : statement.end])

    def _read_constants(self, overrides: Constants) -> None:
        self.file.constants.update(overrides)
        seen: set[str] = set()
        for statement in self.file.parsed.statements:
            if isinstance(node := statement.node, tree.Constant):
                scope = Scope(self.file, statement.start)
                with self.guard(statement):
                    read_constant(scope, node, overrides, seen)
                    self.constants.append((node.name.name, scope.span(node.name)))

    def _is_simple(self, node: tree.Plain) -> bool:
        """Whether each name can only mean itself."""
        if node.function in _NOT_FACTORS:
            return False
        if node.after_bar and not is_conditional(node.function, has_bar=True):
            return False
        constants = self.file.constants
        return not constants or constants.keys().isdisjoint(re.split(r"[(,|_') ]", node.text))

    def _read(self, scope: Scope, node: tree.Node, statement: tree.Statement) -> None:
        match node:
            case tree.Loop(ranges, body):
                self._read(scope.within(ranges), body, statement)
            case tree.Declaration():
                self.declarations.append((scope, node, statement))
            case tree.Claim():
                self.claims.append((scope, node, statement))
            case tree.Draw():
                self.factors.append(Stated(read_draw(scope, node), statement))
            case tree.Equation():
                self._equation(scope, node, statement)
            case tree.Plain():
                self._product(scope, tree.Product((node,)), statement)
            case tree.Constant(name):
                help = "write a list before the loop: `let N = [3, 5, 2]`"
                raise Fault("bad-declaration", "a `let` cannot repeat", scope.span(name), help)

    def _equation(self, scope: Scope, node: tree.Equation, statement: tree.Statement) -> None:
        if node.table:
            self._table(scope, node.sides, node.table, statement)
            return
        *left, right = node.sides
        calls = [self._only_call(side, statement) for side in left]
        self._product(scope, right, statement)
        if sides := [read_call(scope, call) for call in calls]:
            self.equations.append(Equated(sides, node.is_proportional, statement))

    def _only_call(self, side: tree.Product, statement: tree.Statement) -> tree.Call:
        while len(side.terms) == 1 and isinstance(side.terms[0], tree.Product):
            side = side.terms[0]
        first = side.terms[0]
        if len(side.terms) > 1 or not isinstance(first, tree.Plain | tree.Call):
            message = "a product stands on the left of `=`, so the model is stated twice"
            help = "keep only the last step: `P(a, b) = P(a) P(b | a)`"
            raise Fault("syntax", message, self.span(statement), help)
        return first.as_call() if isinstance(first, tree.Plain) else first

    def _table(
        self, scope: Scope, sides: tuple[tree.Product, ...], table: tree.Table, at: tree.Statement
    ) -> None:
        if len(sides) > 1 or len(sides[0].terms) > 1:
            help = "give each factor a line of its own: `P(a) = {0.2, 0.8}`"
            raise Fault("syntax", "numbers belong to one factor", scope.span(table), help)
        use = read_call(scope, self._only_call(sides[0], at), table.is_entry)
        if table.is_entry and not use.states:
            raise advice.EVENT.at(use.span)
        rows = tuple(Row(row.states, row.numbers, scope.span(row)) for row in table.rows)
        self.factors.append(Stated(use, at, rows))

    def _product(self, scope: Scope, product: tree.Product, statement: tree.Statement) -> None:
        for term in product.terms:
            if isinstance(term, tree.Plain) and not scope.counters and self._is_simple(term):
                self.factors.append(Stated(PlainSite(self.file, scope.offset, term), statement))
            elif isinstance(term, tree.Plain | tree.Call):
                call = term.as_call() if isinstance(term, tree.Plain) else term
                try:
                    self.factors.append(Stated(read_call(scope, call), statement))
                except Fault as fault:
                    self.fail(fault, statement)
            elif isinstance(term, tree.BigProduct):
                scope = scope.within(term.ranges)
            elif isinstance(term, tree.Product):
                self._product(scope, term, statement)
            else:
                self.normalizers.append((scope, term))
        if isinstance(last := product.terms[-1], tree.BigProduct):
            span = scope.span(last.ranges[0].counter)
            raise Fault("syntax", "no factor follows this product sign", span)
