"""Every answer by family, spelt out at many sizes, against the unrolled model."""

import os
from collections import Counter
from itertools import combinations, product
from random import Random

import pytest
from indexed_programs import random_model

from pgmdsl.analysis.analyzer import Analyzer
from pgmdsl.analysis.equivalence import equivalence_class
from pgmdsl.analysis.families.blankets import family_blankets
from pgmdsl.analysis.families.parameters import parameter_formulas
from pgmdsl.analysis.families.report import family_overview
from pgmdsl.analysis.parameters import parameters
from pgmdsl.graph.graph import reachable
from pgmdsl.ground.loops import Loops
from pgmdsl.ground.members import Members
from pgmdsl.ground.unrolling import unroll
from pgmdsl.lifted.described import LoopRanges
from pgmdsl.lifted.formulas import SizeFormula
from pgmdsl.lifted.regions import MustUnroll
from pgmdsl.lifted.soundness import is_surely_sound
from pgmdsl.lifted.structure import Structure
from pgmdsl.present.families import formulas
from pgmdsl.program.program import Argument
from pgmdsl.program.resolver import resolve
from pgmdsl.program.terms import NOWHERE, fixed_values
from pgmdsl.program.values import Batch
from pgmdsl.syntax.parser import parse

MODELS = int(os.environ.get("PGMDSL_RANDOM_MODELS", "40"))
SIZES = [(1, 1), (1, 3), (2, 1), (2, 2), (3, 2), (3, 4), (4, 3), (5, 1), (6, 5), (7, 2), (10, 3)]


class Unrolled:
    def __init__(self, model):
        self.model, self.analyzer, self.graph = model, Analyzer(model), model.graph
        self.members, self.nodes = Members(model.variables, model.inputs), range(model.graph.size)

    def value(self, index, values):
        columns = {counter: [value] for counter, value in values.items()}
        return Batch(1, columns, self.model.constants, NOWHERE).evaluate(index)[0]

    def meets(self, conditions, values):
        pairs = ((self.value(a, values), sign, self.value(b, values)) for a, sign, b in conditions)
        return all(a == b if sign == "=" else a <= b for a, sign, b in pairs)

    def steps(self, ranges, outer=()):
        found = [dict(outer)]
        for counter in ranges.counters:
            found = [
                values | {counter: value}
                for values in found
                for value in range(
                    self.value(counter.low, values), self.value(counter.high, values) + 1
                )
            ]
        return [values for values in found if self.meets(ranges.conditions, values)]

    def named(self, term, values):
        argument = Argument(term.substitute(fixed_values(values)), NOWHERE)
        return list(self.members.listed(argument, Loops((), self.model.constants, NOWHERE)))

    def one(self, term, values):
        (member,) = self.named(term, values)
        assert member >= 0
        return member

    def part(self, part, outer):
        return {
            v for values in self.steps(part.ranges, outer) for v in self.named(part.term, values)
        }

    def tuples(self, described):
        return [
            tuple(self.one(term, values) for term in terms)
            for terms, ranges in described
            for values in self.steps(ranges)
        ]

    def count(self, formula):
        """By way of the text that JSON holds."""
        return eval(formulas.python(formula), {}, dict(self.model.constants))

    def check_cases(self, cases):
        model, seen = self.model, []
        for case in cases:
            steps = [v for ranges in case.ranges or [LoopRanges()] for v in self.steps(ranges)]
            assert case.size in (None, len(steps))
            for values in steps:
                seen.append(member := self.one(case.term, values))
                assert case.is_observed == (member in model.observed)
                blanket = set()
                for role, parts in case.blanket.items():
                    for part in parts:
                        named = self.part(part, values)
                        assert part.includes_itself or member not in named
                        assert role != "parents" or named <= set(model.parents[member])
                        assert role != "children" or all(member in model.parents[v] for v in named)
                        blanket |= named - {member}
                assert blanket == self.graph.blanket(member)
                self.check_products(case, values, member)
        assert sorted(seen) == list(self.nodes)

    def check_products(self, case, outer, member):
        assert Counter(
            (factor.site.span, *(self.value(values[c], step) for c in factor.counters))
            for factor, values, ranges, _ in case.products
            for step in self.steps(ranges, outer)
        ) == Counter(
            (factor.site.span, *(factor.instance(row)[c] for c in factor.counters))
            for factor in self.model.factors
            for row, scope in enumerate(factor.scopes())
            if member in scope
        )

    def check_blankets(self, found):
        self.check_cases(found.cases)
        for block in found.blocks or ():
            groups = {}
            if not block.is_family:
                groups[0] = {self.one(term, {}) for term in block.terms}
            for term in block.terms if block.is_family else ():
                letters = [index.multiples[0][0].name for index in term.positions]
                for key, member in self.model.variables.members.get(term.family, {}).items():
                    at = dict(zip(letters, key))
                    fits = all(sum(map(at.get, s)) % m == n for s, m, n in block.remainders)
                    if fits and member not in self.model.observed:
                        groups.setdefault(at.get(block.shared), set()).add(member)
            assert all(g.isdisjoint(self.graph.blanket(v)) for g in groups.values() for v in g)

    def check_parameters(self, found):
        right = parameters(self.model)
        for formula, count in (found.model, right.model), (found.full_joint, right.full_joint):
            if formula is not None or not found.validity.open:  # a mixed model may not be so at 1
                assert (None if formula is None else self.count(formula)) == count
        assert found.full_joint is None or self.count(found.assumed_binary) == right.assumed_binary
        if found.shared is not None and len(self.model.factors) == len(self.model.program.factors):
            assert right.shared in (None, self.count(found.shared))

    def check_overview(self, found):
        graph = self.graph
        edges = sum(len(graph.adjacent(v)) for v in self.nodes) // 2
        assert (self.count(found.variables), self.count(found.edges)) == (graph.size, edges)
        assert not found.is_complete or 2 * edges == graph.size * (graph.size - 1)
        self.check_cases(found.blankets)
        self.check_connections(found.connections)
        self.check_colliders(found.colliders)
        for heads, parents, ranges in found.local:
            for values in self.steps(ranges):
                own, given = (
                    {v for t in ts for v in self.named(t, values)} for ts in (heads, parents)
                )
                rest = set(self.nodes) - reachable(graph.children, own) - given
                given = [v for v in given if v >= 0]
                assert not rest or not own or self.analyzer.holds(list(own), list(rest), given)
        if found.arrows:
            for ours, right in zip(found.arrows, equivalence_class(self.analyzer)):
                arrows = [self.analyzer.names(pair[::-1]) for pair in self.tuples(ours.each)]
                assert sorted(arrows) == sorted(right)
                assert self.count(ours.total) == len(right)

    def check_connections(self, found):
        up, down = self.graph.parents, self.graph.children
        chains, forks, colliders = (self.tuples(kind.each) for kind in found)
        assert sorted(chains) == sorted(
            (v, a, b) for v in self.nodes for a, b in product(up[v], down[v])
        )
        for triples, ends in (forks, down), (colliders, up):
            right = [(v, *pair) for v in self.nodes for pair in combinations(sorted(ends[v]), 2)]
            assert sorted((v, *sorted(pair)) for v, *pair in triples) == right

    def check_colliders(self, found):
        graph, observed, triples = self.graph, self.model.observed, []
        openers = reachable(self.model.parents, observed)
        for each in found.each:
            for values in self.steps(each.ranges):
                child, one, other = (
                    self.one(t, values) for t in (each.child, each.one, each.other)
                )
                triples.append((child, *sorted([one, other])))
                given = {v for part in each.given.parts for v in self.part(part, values)}
                given.update(*(graph.parents[self.one(t, values)] for t in each.given.parents_of))
                if each.given.neighbours_of:
                    given |= graph.adjacent(self.one(each.given.neighbours_of, values)) & graph.core
                assert given.isdisjoint([one, other])
                assert self.analyzer.holds([one], [other], list(given))
                is_coupled = child in openers and observed.isdisjoint([one, other])
                assert each.coupled != ("none" if is_coupled else "all")
        right = [
            (v, a, b)
            for v in self.nodes
            for a, b in combinations(sorted(graph.parents[v]), 2)
            if not graph.joined(a, b)
        ]
        assert sorted(triples) == right
        assert found.total is None or self.count(found.total) == len(right)
        married = len({triple[1:] for triple in right})
        assert found.moral_edges is None or self.count(found.moral_edges) == married


QUESTIONS = [
    (family_blankets, lambda found: found.premises.validity, Unrolled.check_blankets),
    (family_overview, lambda found: found.premises.validity, Unrolled.check_overview),
    (parameter_formulas, lambda found: found.validity, Unrolled.check_parameters),
]


def answers(program, sizes):
    for ask, validity, check in QUESTIONS:
        try:
            found = ask(Structure(program, sizes))
        except MustUnroll:
            continue
        yield found, validity(found).conditions, check


def compare(source, settings):
    """Returns how many of the questions were answered for open sizes."""
    program = resolve(parse(source))
    general, checked = list(answers(program, {})), set()
    for place, sizes in enumerate(settings):
        built = unroll(program, sizes)
        is_vouched = is_surely_sound(Structure(program, sizes))
        assert not (is_vouched and built.structural)
        if built.structural:
            continue
        unrolled = Unrolled(built.model)
        own = list(answers(program, sizes)) if place % 3 == len(source) % 3 else []
        assert not any(conditions for _, conditions, _ in own)
        for number, (found, conditions, check) in enumerate(general + own):
            if unrolled.meets(conditions, {}):
                checked.add(number)
                check(unrolled, found)
    return len(checked.intersection(range(len(general))))


@pytest.mark.parametrize("seed", range(MODELS))
def test_a_random_model(seed):
    source = random_model(Random(seed))
    print(source)
    assert compare(source, [{"N": n, "M": m, "K": 2 + n % 3} for n, m in SIZES]) >= 1


@pytest.mark.parametrize(
    "source",
    [
        "∏_{k=1}^K p(φ_k) ∏_{d=1}^M p(θ_d) ∏_{n=1}^{N_d} p(z_{d,n} | θ_d) p(w_{d,n} | φ_{z_{d,n}})",
        "∏_{d=1}^M p(q_{d,1}) p(y_d | q_{d,N_d}) ∏_{t=2}^{N_d} p(q_{d,t} | q_{d,t-1})",
    ],
)
def test_rows_of_uneven_length(source):
    program = resolve(parse(source))
    found = family_blankets(Structure(program, {}))
    least = max((c.left.offset for c in found.premises.validity.conditions), default=1)
    assert least <= 2
    for lengths in product(range(least, least + 3), repeat=3):
        built = unroll(program, {"K": 2, "M": 3, "N": lengths})
        Unrolled(built.model).check_blankets(found)
    assert compare(source, [{"N": n, "M": m, "K": 3} for n, m in SIZES]) == 3


@pytest.mark.parametrize(
    "source",
    [
        "∏_{t=1}^M P(x_t) ∏_{t=M+1}^N P(x_t | x_{t-M})",
        "var u: 3\ninput u\nP(x_1 | u_1) ∏_{t=2}^N P(x_t | x_{t-1}, u_t)",
        "var x: K\n∏_{i=1}^N P(x_i | x_{<i})",
        "p(θ, η | x) ∝ p(θ) p(η) ∏_{i=1}^N p(x_i | θ, η)",
        "P(x_1) ∏_{t=2}^N P(x_t | x_{t-1})\nfor t in 2..N: P(x_t | x_{t-1}) = {0: 1, 0; 1: 0, 1}",
        "for i in 1..N, j in 1..M: P(y[i, j] | x[i+j])\nfor k in 2..N+M: P(x[k])",
    ],
)
def test_a_written_model(source):
    assert compare(source, [{"N": n, "M": m, "K": 3} for n, m in SIZES]) == 3


def test_soundness_is_never_claimed_for_a_slip():
    """Each model has one character changed, which mostly makes an error."""
    swaps = [
        ("-1", "+1"),
        ("1..", "2.."),
        ("2..", "1.."),
        ("..N", "..N+1"),
        ("-1", ""),
        ("-2", "-1"),
    ]
    swaps += [
        ("^N", "^M"),
        ("y_j)", "z_{1,j})"),
        ("observed", "latent x\nobserved"),
        ("P(g)", "P(g | z)"),
    ]
    verdicts = Counter()
    for seed in range(MODELS * 5):
        random = Random(seed)
        source = random_model(random)
        old, new = random.choice([swap for swap in swaps if swap[0] in source])
        pieces = source.split(old)
        at = random.randrange(1, len(pieces))
        program = resolve(parse(old.join(pieces[:at]) + new + old.join(pieces[at:])))
        sizes = dict(zip("NMK", (*random.choice(SIZES), 2)))
        is_sound = not unroll(program, sizes).structural
        verdicts[is_surely_sound(Structure(program, sizes)), is_sound] += 1
    assert not verdicts[True, False]
    assert verdicts[False, False] > MODELS and verdicts[True, True] > 9 * verdicts[False, True]


def test_a_count_too_large_to_write_is_kept_to_its_leading_digits():
    power = SizeFormula.of(2).power(SizeFormula.of(10**12))
    assert formulas.text(power - SizeFormula.of(1)) == "9.58e301029995663"
