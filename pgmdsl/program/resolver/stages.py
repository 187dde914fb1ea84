"""Resolves names in stages, as each gives the next its meaning: sizes, then heads, then inputs,
then the arguments of potentials, and then everything that only refers.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from pgmdsl.diagnostics import Diagnostic, Fault
from pgmdsl.messages import reading as messages
from pgmdsl.program.audit import audit
from pgmdsl.program.findings import Missing, Undefined
from pgmdsl.program.program import Joint, Program, SymbolicFactor
from pgmdsl.program.resolver import declarations, leftovers, plain
from pgmdsl.program.resolver.claims import read_claim
from pgmdsl.program.resolver.factors import FactorReader
from pgmdsl.program.resolver.formulas import FormulaReader
from pgmdsl.program.resolver.lists import mentions
from pgmdsl.program.resolver.lookup import Lookup
from pgmdsl.program.resolver.outline import Outline, Placed, WrittenFactor, WrittenJoint
from pgmdsl.program.resolver.potentials import define_arguments
from pgmdsl.program.resolver.scope import Scope
from pgmdsl.program.resolver.sizes import find_open_sizes
from pgmdsl.program.terms import Sizes
from pgmdsl.syntax import tree
from pgmdsl.syntax.parser import Parsed, spelt_out


def resolve(parsed: Parsed, overrides: Sizes | None = None) -> Program:
    """Never raises: faults are in the program. `overrides` gives or overrides sizes."""
    return _Resolver(parsed, overrides or {}).run()


class _Resolver:
    def __init__(self, parsed: Parsed, overrides: Sizes) -> None:
        self.parsed, self.overrides = parsed, overrides
        self.program, self.outline = Program(), Outline()
        self.known, self.lookup = self.program.known, Lookup(self.program)
        self.top = Scope(self.known, self.program.names, lambda stem: stem in self._indexed_stems)
        self.scopes: dict[int, Scope] = {}  # inside each range
        self.readers: list[tuple[FactorReader, tree.Statement]] = []
        self.plain: list[tree.PlainFactor] = []
        self.failed = {s.span.start: s for s in parsed.statements if s.is_partial}

    def run(self) -> Program:
        program = self.program
        for statement, error in self.parsed.errors:
            (program.other if statement.is_assertion else program.structural).append(error)
        for statement in self.parsed.statements:
            with self._guard(statement):
                self.outline.add(statement)
        self._read_sizes()
        self._define_heads()
        self._define_inputs()
        self._define_arguments()
        factors = self._finish_factors()
        self._check_normalizers()
        self._read_the_rest()
        for statement, made in factors.values():
            if statement.span.start not in self.failed:
                program.structural += audit(program, statement.tokens, made)
        leftovers.account_for(program, self.failed.values(), self.parsed.source)
        return program

    @cached_property
    def _indexed_stems(self) -> set[str]:
        return plain.indexed_stems(self.outline)

    @contextmanager
    def _guard(self, statement: tree.Statement) -> Iterator[None]:
        try:
            yield
        except Missing as missing:
            self._report(missing.finding(), statement)
        except Fault as fault:
            self._report(fault.diagnostic, statement)

    def _report(self, finding: Diagnostic | Undefined, statement: tree.Statement) -> None:
        """A partial tree is only a guess, so nothing more is said about it."""
        self.failed.setdefault(statement.span.start, statement)
        if statement.is_assertion and not statement.is_partial:
            self.program.other.append(finding)
        elif not statement.is_partial:
            self.program.structural.append(finding)

    def _scope(self, placed: Placed[Any]) -> Scope:
        scope = self.top
        for each in placed.ranges:
            if id(each) not in self.scopes:
                self.scopes[id(each)] = scope.within(each)
            scope = self.scopes[id(each)]
        return scope

    def _read_sizes(self) -> None:
        self.known.sizes.update(self.overrides)
        find_open_sizes(self.outline, self.known)
        seen: set[str] = set()
        for node, statement, _ in self.outline.constants:
            with self._guard(statement):
                declarations.read_constant(node, self.top, self.overrides, seen)

    def _in_full(self, part: tree.Plain) -> Outline:
        """Sends a plain factor or declaration the long way after all."""
        statement, outline = spelt_out(part, self.parsed.source), Outline()
        with self._guard(statement):
            outline.add(statement)
        return outline

    def _start(self, placed: Placed[WrittenFactor] | tree.PlainFactor) -> None:
        if isinstance(placed, tree.PlainFactor):
            for each in self._in_full(placed).factors:
                self._start(each)
            return
        with self._guard(placed.statement):
            reader = FactorReader(placed.part, self._scope(placed), self.lookup)
            for place in range(len(reader.heads)) if placed.part.is_conditional else ():
                reader.define(place)
            self.readers.append((reader, placed.statement))

    def _define_heads(self) -> None:
        takes_short_way = plain.ShortWay(self.outline, self.known).admit
        for factor in self.outline.factors:
            if type(factor) is tree.PlainFactor and takes_short_way(factor):
                self.plain.append(factor)
            else:
                self._start(factor)

    def _define_inputs(self) -> None:
        program = self.program
        for placed in self.outline.declarations:
            if isinstance(placed, Placed) and placed.part.keyword == "input":
                with self._guard(placed.statement):
                    scope = self._scope(placed)
                    for mention in mentions(scope, placed.part.variables):
                        program.inputs += declarations.add_input(mention, scope, self.lookup, True)
        self._define_separate_priors()
        for joint in self.outline.joints:
            with self._guard(joint.statement):
                scope = self._scope(joint)
                for mention in declarations.conditions(joint.part.left, scope):
                    program.inputs += declarations.add_input(mention, scope, self.lookup, False)

    def _potentials(self) -> list[tuple[FactorReader, tree.Statement]]:
        return [each for each in self.readers if not each[0].written.is_conditional]

    def _define_separate_priors(self) -> None:
        """`π(θ)` on its own line is a prior, so `p(y | θ) = …` does not make θ an input."""
        potentials = self._potentials()
        uses = Counter(m.term.stem for reader, _ in potentials for m in reader.heads)
        equations = {joint.statement.span for joint in self.outline.joints}
        priors = [
            reader
            for reader, statement in potentials
            if len(reader.heads) == 1 == uses[reader.heads[0].term.stem]
            and statement.span not in equations
        ]
        define_arguments(priors if equations else [], self.lookup)

    def _define_arguments(self) -> None:
        define_arguments([reader for reader, _ in self._potentials()], self.lookup)

    def _finish_factors(self) -> dict[int, tuple[tree.Statement, list[SymbolicFactor]]]:
        """Returns the factors of each statement that went the long way."""
        program = self.program
        for factor in self.plain:
            if plain.has_known_parents(factor, self.known):
                program.factors.append(factor)
            else:
                self._start(factor)
        program.names.plain += (f for f in program.factors if isinstance(f, tree.PlainFactor))
        made: dict[int, tuple[tree.Statement, list[SymbolicFactor]]] = {}
        for reader, statement in self.readers:
            with self._guard(statement):
                finished, formula = reader.finish()
                for undefined in formula.undefined:
                    self._report(undefined, statement)
                made.setdefault(statement.span.start, (statement, []))[1].append(finished)
                if not statement.is_partial:
                    program.factors.append(finished)
        if made:
            program.factors.sort(key=lambda factor: factor.span.start)
        return made

    def _check_normalizers(self) -> None:
        for placed in self.outline.normalizers:
            with self._guard(placed.statement):
                reader = FormulaReader(self._scope(placed), self.lookup)
                reader.labels([placed.part])
                for argument in reader.arguments:
                    if not argument.is_fixed:
                        span, name = tree.span_of(placed.part), argument.term.stem
                        raise messages.RANDOM_NORMALIZER.at(span, name=name)

    def _read_the_rest(self) -> None:
        program = self.program
        for joint in self.outline.joints:
            if joint.statement.span.start not in self.failed:
                with self._guard(joint.statement):
                    program.joints.append(self._joint(joint.part, self._scope(joint)))
        for declaration in self.outline.declarations:
            self._declare(declaration)
        for placed in self.outline.claims:
            with self._guard(placed.statement):
                span = placed.statement.span
                claim = read_claim(placed.part, span, self._scope(placed), self.lookup)
                if claim.is_search:
                    raise messages.ASSERTED_SEARCH.at(span)
                program.claims += [] if placed.statement.is_partial else [claim]

    def _joint(self, written: WrittenJoint, scope: Scope) -> Joint:
        left, lookup = written.left, self.lookup
        if left.function:
            FormulaReader(scope, lookup).label(left.function)
        given = [a for m in declarations.conditions(left, scope) for a in lookup.find(m)]
        heads = mentions(scope, left.heads)
        joint = Joint(
            None, given, scope.counters, left.span, written.right, written.is_proportional
        )
        if len(heads) == 1 and not heads[0].term.positions and not lookup.find(heads[0]):
            scope.names.add("label", heads[0].term.stem, heads[0].span)
            return joint
        try:
            return joint._replace(variables=[a for m in heads for a in lookup.named(m)])
        except Missing as missing:
            raise messages.ONLY_ON_THE_LEFT.at(missing.span, names=missing.name) from None

    def _declare(self, placed: Placed[tree.Declaration] | tree.PlainStates) -> None:
        program = self.program
        if not isinstance(placed, tree.PlainStates):
            if placed.part.keyword != "input":
                with self._guard(placed.statement):
                    found = declarations.read_declaration(
                        placed.part, self._scope(placed), self.lookup
                    )
                    program.declarations += [] if placed.statement.is_partial else [found]
        elif placed.name in self.known.random.single:
            program.declarations.append(placed)
            program.names.plain.append(placed)
        else:
            for each in self._in_full(placed).declarations:
                self._declare(each)
