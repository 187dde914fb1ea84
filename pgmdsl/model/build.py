"""From a parsed file to a model. Names are resolved in stages, as each gives the next its meaning:
heads, then inputs, then the arguments of potentials, and then everything that only refers.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain

from pgmdsl.diagnostics import Fault
from pgmdsl.model.calls import Use, is_conditional, read_call
from pgmdsl.model.claims import read_claim
from pgmdsl.model.declarations import Constants, declare, declare_plainly, settle_domains
from pgmdsl.model.doubts import hidden_selectors, random_in_normalizer, stray_indices
from pgmdsl.model.factorization import Built, Factorization
from pgmdsl.model.factors import Factor
from pgmdsl.model.findings import Finding, Undefined, Unused
from pgmdsl.model.lists import mentions
from pgmdsl.model.loops import Budget
from pgmdsl.model.plain import NameColumns, PlainSite
from pgmdsl.model.resolver import Missing, Resolver
from pgmdsl.model.scope import File, Scope
from pgmdsl.model.sides import add_inputs, check_side, conditions
from pgmdsl.model.statements import Statements
from pgmdsl.model.terms import Mention, stem_of
from pgmdsl.model.unrolling import Unrolling, refuse_large_families
from pgmdsl.model.variables import ASSUMED_BINARY, UNKNOWN, split_name
from pgmdsl.syntax import tree
from pgmdsl.syntax.parser import Parsed

_ONLY_AN_ASSERTION = re.compile(r"(?:for [^~]*?: *)?assert [^(~]*\Z")


def build(parsed: Parsed, overrides: Constants) -> Built:
    return _Builder(parsed, overrides).build()


class _Builder:
    def __init__(self, parsed: Parsed, overrides: Constants) -> None:
        self.file = File(parsed)
        self.statements = Statements(self.file, overrides)
        self.model = Factorization()
        self.resolver = Resolver(self.model.variables, self.model.inputs)
        self.columns = NameColumns(self.model.variables)
        self.structural: list[Finding] = []
        self.other: list[Finding] = []
        self.inputs: list[Mention] = []
        # Both by the factor's place in `statements.factors`.
        self.unrollings: dict[int, Unrolling] = {}
        self.factors: list[Factor | None] = [None] * len(self.statements.factors)

    def build(self) -> Built:
        model, parsed = self.model, self.file.parsed
        for error, text in zip(parsed.errors, parsed.unread):
            (self.other if _ONLY_AN_ASSERTION.match(text) else self.structural).append(error)
        try:
            self._measure()
            self._define_heads()
            self._define_inputs()
            self._define_arguments()
            self._finish_factors()
        except Fault as too_large:
            faults = [*self.statements.faults, too_large.diagnostic]
            return Built(Factorization(), self.structural + list(faults), self.other)
        model.constants, model.bracketed = self.file.constants, self.file.bracketed
        self.resolver.budget = Budget()
        self._declare()
        self._attach_tables()
        settle_domains(model, self.resolver.selected)
        _find_priors(model)
        self.structural += model.link()
        self.structural += [*stray_indices(model, self.file), *hidden_selectors(model, self.inputs)]
        self._check_equations()
        self._read_claims()
        self.structural += self.statements.faults
        self.other += self.statements.claim_faults
        model.known_constants = self.file.used_constants.union(dict(self.statements.constants))
        self._forgive_unread()
        if not self.structural and not self.other:
            self._find_unused()
        return Built(model, self.structural, self.other)

    @contextmanager
    def _guard(self, statement: tree.Statement, is_factor: bool = False) -> Iterator[None]:
        try:
            yield
        except Missing as missing:
            self.structural.append(Undefined(missing.name, missing.span, missing.instance, False))
        except Fault as fault:
            if is_factor and fault.diagnostic.code == "too-large":
                raise
            self.statements.fail(fault, statement)

    def _each(self, step: Callable[[Unrolling], None], places: list[int]) -> None:
        for place in places:
            unrolling = self.unrollings.pop(place)
            with self._guard(self.statements.factors[place].statement, is_factor=True):
                step(unrolling)
                self.unrollings[place] = unrolling

    def _measure(self) -> None:
        for place, stated in enumerate(self.statements.factors):
            if isinstance(stated.factor, Use):
                self.unrollings[place] = Unrolling(stated.factor, self.resolver)
        self._each(Unrolling.measure, list(self.unrollings))
        refuse_large_families(list(self.unrollings.values()))

    def _in_full(self, place: int, site: PlainSite) -> None:
        """Send a plain factor the long way after all."""
        use = read_call(Scope(self.file, site.offset), site.node.as_call())
        unrolling = self.unrollings[place] = Unrolling(use, self.resolver)
        unrolling.instances = 1
        self.factors[place] = None
        if use.is_conditional:
            unrolling.define_heads()

    def _define_heads(self) -> None:
        define = self.columns.define
        for place, (site, _, _) in enumerate(self.statements.factors):
            if type(site) is PlainSite:
                node = site.node
                if is_conditional(node.function, bool(node.after_bar)):
                    heads = node.before_bar
                    self.factors[place] = Factor(node.function, 1, [define(heads[0])], site)
                    if len(heads) > 1:
                        self._in_full(place, site)
            elif place in self.unrollings and self.unrollings[place].use.is_conditional:
                self._each(Unrolling.define_heads, [place])

    def _potentials(self) -> list[int]:
        return [
            place
            for place, (site, _, _) in enumerate(self.statements.factors)
            if not self.factors[place]
            and (
                not self.unrollings[place].use.is_conditional
                if place in self.unrollings
                else isinstance(site, PlainSite)
            )
        ]

    def _argument_shapes(self, place: int) -> list[str]:
        site = self.statements.factors[place].factor
        if isinstance(site, Use):
            return [term.shape for term, _ in site.heads]
        return [split_name(name)[0] for name in site.node.before_bar]

    def _define_inputs(self) -> None:
        resolver = self.resolver
        for scope, node, statement in self.statements.declarations:
            if node.keyword == "input":
                with self._guard(statement):
                    for mention in mentions(scope, node.variables):
                        self.inputs.append(mention)
                        if random := add_inputs(resolver, mention, scope.counters):
                            message = f"{self.model.name(random[0])} has a conditional of its own"
                            help = "an input is fixed: remove its factor, or this declaration"
                            raise Fault("bad-declaration", message, mention.span, help)
        if self.statements.equations:
            self._define_separate_priors()
        for sides, _, statement in self.statements.equations:
            with self._guard(statement):
                for side in sides:
                    for mention in conditions(side):
                        self.inputs.append(mention)
                        add_inputs(resolver, mention, side.counters)

    def _families(self, shapes: Iterable[str]) -> set[str]:
        """Those that heads have defined, and those that potentials of these shapes will."""
        return {stem_of(s) for s in shapes if s.endswith("_%d")}.union(
            self.model.variables.families
        )

    def _define_separate_priors(self) -> None:
        """`π(θ)` on its own line is a prior, so `p(y | θ) = …` does not make θ an input."""
        shapes = {place: self._argument_shapes(place) for place in self._potentials()}
        uses = Counter(chain.from_iterable(shapes.values()))
        equations = {equation.statement.start for equation in self.statements.equations}
        define = partial(Unrolling.define_arguments, families=self._families(uses))
        for place, found in shapes.items():
            site, statement, _ = self.statements.factors[place]
            if len(found) == 1 == uses[found[0]] and statement.start not in equations:
                if isinstance(site, PlainSite):
                    self._in_full(place, site)
                self._each(define, [place])

    def _define_arguments(self) -> None:
        places = self._potentials()
        shapes = {shape for place in places for shape in self._argument_shapes(place)}
        families = self._families(shapes)
        # A family, an input or `μ_z` needs the long way.
        doubtful = {s for s in shapes if s in families or "_" in stem_of(s) or self.model.inputs}
        for place in places:
            site = self.statements.factors[place].factor
            if isinstance(site, PlainSite) and place not in self.unrollings:
                if not doubtful or doubtful.isdisjoint(self._argument_shapes(place)):
                    columns = list(map(self.columns.define, site.node.before_bar))
                    self.factors[place] = Factor(site.node.function, 0, [*columns], site)
                    continue
                self._in_full(place, site)
            self._each(lambda unrolling: unrolling.define_arguments(families), [place])

    def _finish_factors(self) -> None:
        column_of = self.columns.__getitem__
        for place, factor in enumerate(self.factors):
            if factor is not None:
                site = factor.site
                assert isinstance(site, PlainSite)
                names = site.node.after_bar or site.node.before_bar
                try:
                    factor.columns += map(column_of, site.node.after_bar)
                    if len(names) == 1 or len(set(names)) == len(names):
                        continue
                except KeyError:
                    pass
                self._in_full(place, site)
                if not factor.heads:
                    self.unrollings[place].define_arguments(set())
            if place in self.unrollings:
                self._finish(place)
        self.model.factors = list(filter(None, self.factors))

    def _finish(self, place: int) -> None:
        unrolling = self.unrollings[place]
        with self._guard(self.statements.factors[place].statement, is_factor=True):
            self.factors[place] = unrolling.finish()
        self.structural += unrolling.repeated + unrolling.undefined

    def _declare(self) -> None:
        model = self.model
        model.domains = [ASSUMED_BINARY] * len(model.variables)
        model.input_members = {
            number: len(keys) for number, keys in self.resolver.input_keys.items()
        }
        model.input_domains = [UNKNOWN] * len(model.inputs)
        used_by_factors = set(self.resolver.used_inputs)
        for scope, node, statement in self.statements.declarations:
            if node.keyword != "input" and not declare_plainly(model, scope, node):
                with self._guard(statement):
                    declare(model, self.resolver, scope, node)
        self.resolver.used_inputs = used_by_factors

    def _attach_tables(self) -> None:
        stated = self.statements.factors
        if not (places := [place for place in self.unrollings if stated[place].rows is not None]):
            return
        from pgmdsl.model.attaching import WrittenTable, attach

        tables = [
            WrittenTable(self.unrollings[place], factor, stated[place].rows or (), factor.site.span)
            for place in sorted(places)
            if (factor := self.factors[place]) and not self.unrollings[place].undefined
        ]
        self.other += (fault.diagnostic for fault in attach(self.model, tables))

    def _check_equations(self) -> None:
        for scope, normalizer in self.statements.normalizers:
            self.structural += random_in_normalizer(self.resolver, scope, normalizer)
        if not self.statements.equations:
            return
        by_statement: dict[int, list[Factor]] = {}
        for stated, factor in zip(self.statements.factors, self.factors):
            if factor:
                by_statement.setdefault(stated.statement.start, []).append(factor)
        used_by_factors = set(self.resolver.used_inputs)
        for sides, is_proportional, statement in self.statements.equations:
            if statement.start not in self.statements.failed:
                factors = by_statement.get(statement.start, [])
                with self._guard(statement):
                    for side in sides:
                        check_side(self.model, self.resolver, side, factors, is_proportional)
        self.resolver.used_inputs = used_by_factors

    def _read_claims(self) -> None:
        self.resolver.budget = Budget()
        for scope, claim, statement in self.statements.claims:
            span = self.statements.span(statement)
            try:
                if claim.given is None:
                    help = "name the given variables; `pgmdsl query` finds some for a `?`"
                    raise Fault("bad-assertion", "an assertion cannot ask for a set", span, help)
                self.model.assertions.append(read_claim(scope, claim, span, self.resolver))
            except Missing as missing:
                self.other.append(Undefined(missing.name, missing.span, missing.instance, False))
            except Fault as fault:
                self.other.append(fault.diagnostic)

    def _forgive_unread(self) -> None:
        """A name in a statement that could not be read is not also reported as undefined."""
        unread = (text for text in self.statements.unread if not _ONLY_AN_ASSERTION.match(text))
        words = {word for text in unread for word in re.findall(r"[^\W_]+", text)}

        def is_echo(finding: Finding) -> bool:
            return isinstance(finding, Undefined) and re.split(r"[\W_]", finding.name)[0] in words

        if words:
            self.structural = [finding for finding in self.structural if not is_echo(finding)]
            self.other = [finding for finding in self.other if not is_echo(finding)]

    def _find_unused(self) -> None:
        used = self.file.used_counters
        found = [Unused("index", c.name, c.span) for c in self.file.counters if c not in used]
        found += (
            Unused("constant", name, span)
            for name, span in self.statements.constants
            if name not in self.file.used_constants
        )
        found += {
            term.stem: Unused("input", term.stem % (), span)
            for term, span in reversed(self.inputs)
            if self.resolver.is_input(term) and term.stem not in self.resolver.used_inputs
        }.values()
        self.other += found


def _find_priors(model: Factorization) -> None:
    """A potential on one variable, which nothing else defines, is that variable's prior."""
    single = [f for f in model.factors if not f.heads and len(f.columns) == 1]
    if single := [f for f in single if not f.is_ragged or max(map(len, f.columns[0])) == 1]:
        uses = Counter(chain.from_iterable(factor.defined() for factor in model.factors))
        for factor in single:
            if all(uses[variable] == 1 for variable in factor.defined()):
                factor.heads = 1
