"""Reads `A = B ∝ C`: a factorization, a factor with its formula, a table or a definition."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from pgmdsl.diagnostics import Fault, Span
from pgmdsl.messages import reading as messages
from pgmdsl.program.forms.energies import Setting, energy_terms
from pgmdsl.program.forms.heads import are_variables, called, listed, unlinked, with_plain_heads
from pgmdsl.program.forms.products import ProductReader, conditionals_in
from pgmdsl.program.forms.written import (
    Placed,
    WrittenFactor,
    WrittenJoint,
    indices_of,
    names_in,
    text_of,
    variables_in,
)
from pgmdsl.program.vocabulary import FUNCTIONS, MOMENTS, POTENTIALS, PROBABILITIES, is_distribution
from pgmdsl.syntax import tree

if TYPE_CHECKING:
    from pgmdsl.program.forms.outline import Outline

_DENSITIES = PROBABILITIES | {"q", "Q", "π", "p̃", "P̃", "p̂"}
_LIKELIHOODS = frozenset({"L", "l", "ℓ", "lik", "Lik", "likelihood", "Likelihood"})
_ENERGIES = frozenset({"E", "H", "U", "Energy"})


class EquationReader:
    """Adds what an equation states to an outline. Raises Fault."""

    def __init__(self, placed: Placed[tree.Formula], outline: "Outline") -> None:
        self._outline, (self._formula, self._statement, self._ranges) = outline, placed
        self._sides = [_items(side) for side in self._formula.sides]
        self._span = Span(self._formula.sides[0].start, self._formula.sides[-1].end)

    def read(self) -> None:
        if all(map(_is_logarithm, self._sides[:1] + self._sides[-1:])) and self._sides[1:]:
            self._sides = [tuple(map(_without_logarithms, side)) for side in self._sides]
            self._outline.skipped.append(self._span)
        first, *others = self._sides
        call = _only_call(first)
        name = call.function.name if call else ""
        has_factors = any(conditionals_in(item) for side in others for item in side)
        if not others:
            self._factorization([], 0, ProductReader(first, self._ranges, self._setting(None)))
        elif moment := _moment(first, others):
            self._add(moment._replace(span=self._span, formula=self._rest()))
        elif call and name in POTENTIALS and not has_factors:
            self._add(
                called(call)._replace(
                    form="term",
                    function=None,
                    span=self._span,
                    formula=self._rest(),
                    given=(),
                    labels=call.arguments.items,
                )
            )
        elif (
            call
            and name in _ENERGIES
            and not has_factors
            and not call.arguments.signs[1:]
            and "|" not in (s.kind for s in call.arguments.signs)
        ):
            self._energy(call)
        elif (
            name in _DENSITIES
            or has_factors
            or (call and self._is_density(call))
            or any(map(conditionals_in, first))
        ):
            self._distribution(call)
        else:
            self._definition(first)

    def _add(self, factor: WrittenFactor) -> None:
        self._outline.factors.append(Placed(factor, self._statement, self._ranges))

    def _rest(self) -> tree.Items:
        return tuple(item for side in self._sides[1:] for item in side)

    def _is_density(self, call: tree.Call) -> bool:
        """`f(x | θ) = …`, `f(x) ∝ …` and `g(a, b, c) = f(a, b) h(b, c)`, but not `f(x) = w x`."""
        last = [item for item in tree.walk(*self._sides[-1]) if isinstance(item, tree.Call)]
        is_proportional = any(sign.kind == "∝" for sign in self._formula.signs)
        has_bar = any(sign.kind == "|" for sign in call.arguments.signs)
        is_used = self._outline.is_called_elsewhere(call.function.name, self._statement)
        is_split = sum(each.function.name == call.function.name for each in last) > 1
        return (
            has_bar
            or is_proportional
            or is_split
            or (bool(last) and not is_used and unlinked(call) is call)
        )

    def _setting(self, left: WrittenFactor | None) -> Setting:
        heads, conditions = (left.heads, listed(left.conditions).variables) if left else ((), ())
        if left and left.function and left.function.name in _LIKELIHOODS:
            heads, conditions = conditions, heads
        return Setting(
            names_in(heads), names_in(conditions), self._outline.pairs, self._outline.functions
        )

    def _distribution(self, call: tree.Call | None) -> None:
        """The last side that is a factorization is the model; failing that, the left side is."""
        left = called(call) if call else None
        readings: dict[int, ProductReader | Fault] = {}
        for place, side in list(enumerate(self._sides))[1 if left else 0 :]:
            only = _only_call(side)
            if not (left and only and _has_same_heads(only, left)):
                try:
                    readings[place] = ProductReader(side, self._ranges, self._setting(left))
                except Fault as fault:
                    readings[place] = fault
        products = {n: r for n, r in readings.items() if isinstance(r, ProductReader) and r.factors}
        pure = [n for n, reading in products.items() if not reading.has_formula]
        several = [n for n in pure if not _only_call(self._sides[n])]
        with_heads = [n for n, r in products.items() if any(f.is_conditional for f, _ in r.factors)]
        faults = [
            r
            for n, r in readings.items()
            if isinstance(r, Fault) and (not left or any(map(conditionals_in, self._sides[n])))
        ]
        is_one = (
            left is not None
            and not with_heads
            and not faults
            and self._is_one_factor(left, bool(pure))
        )
        if left and is_one:
            self._add(left._replace(form="stated", span=self._span, formula=self._rest()))
        elif faults and not (several and several[-1] == len(self._sides) - 1):
            raise faults[-1]
        elif chosen := (several or with_heads or pure or list(products))[-1:]:
            earlier = [r for n, r in products.items() if n < chosen[0]]
            self._factorization(earlier, chosen[0], products[chosen[0]])
        else:
            first = next((r for r in readings.values() if isinstance(r, Fault)), None)
            raise first or messages.FORMULA.at(self._span)

    def _is_one_factor(self, left: WrittenFactor, has_potentials: bool) -> bool:
        """Whether the right side shows no structure among the left side's variables."""
        names, heads = names_in(left.heads), variables_in(left.heads)
        if not are_variables(left.heads) or (left.function and left.function.name in _LIKELIHOODS):
            return False
        on_right = [
            r for r in tree.references(*self._rest()) if r.name in names or r.name.upper() in names
        ]
        conditions = names_in(listed(left.conditions).variables)
        is_conditional = self._outline.any_drawn_elsewhere(conditions, self._statement)
        has_parts = (
            len(left.heads) > 1
            or len(heads) > 1
            or any(
                len(indices_of(r)) > len(indices_of(heads[0]))
                or any(isinstance(i, tree.Slice) for i in indices_of(heads[0]))
                for r in on_right
            )
        )
        if not on_right:
            others = {r.name for r in tree.references(*self._rest())}
            return (
                not has_potentials
                or self._outline.any_drawn_elsewhere(others, self._statement)
                or bool(left.given)
            )
        last = _only_call(self._sides[-1])
        return is_conditional or not has_parts or bool(last and _has_same_heads(last, left))

    def _factorization(
        self, earlier: Sequence[ProductReader], place: int, product: ProductReader
    ) -> None:
        outline, statement = self._outline, self._statement
        restated = {
            text_of(*f.heads): Placed(f, statement, r)
            for each in earlier
            for f, r in each.factors
            if f.function and f.function.name in PROBABILITIES
        }
        for factor, ranges in product.factors:
            is_named = not (factor.function and factor.function.name in PROBABILITIES)
            if is_named and (same := restated.get(text_of(*factor.heads))):
                factor = factor._replace(also=(same,))
            outline.factors.append(Placed(factor, statement, ranges))
        outline.normalizers += (
            Placed(item, statement, ranges) for item, ranges in product.normalizers
        )
        outline.summed += (Placed(name, statement) for name in product.summed)
        outline.skipped += product.skipped
        outline.skipped += (
            tree.span_of(side) for n, side in enumerate(self._formula.sides) if n != place
        )
        right = (tree.span_of(self._formula.sides[place]),)
        for number, side in enumerate(self._sides[:place]):
            if (call := _only_call(side)) and call.function.name not in FUNCTIONS:
                signs = {sign.kind for sign in self._formula.signs[number:place]}
                is_proportional = "∝" in signs or product.is_posterior
                left = called(call)
                if call.function.name in _LIKELIHOODS and names_in(left.heads).isdisjoint(
                    n for f, _ in product.factors for n in names_in(f.heads)
                ):
                    left = left._replace(heads=(), given=(left.heads,))
                joint = WrittenJoint(left, right, is_proportional, product.is_marginal)
                outline.joints.append(Placed(joint, statement, self._ranges))

    def _energy(self, call: tree.Call) -> None:
        """`E(v, h) = …` states the potentials, unless a distribution in the file uses it."""
        self._outline.skipped.append(self._span)
        if self._outline.is_called_elsewhere(call.function.name, self._statement):
            return
        left = called(call)
        for factor, ranges in energy_terms(self._sides[-1][0], self._ranges, self._setting(left)):
            self._outline.factors.append(Placed(factor, self._statement, ranges))

    def _definition(self, first: tree.Items) -> None:
        """`μ_i = …`, `logit(p_i) = …` or `f(x) = …`; but `y = Bernoulli(p)` is a draw."""
        factor = WrittenFactor("definition", self._span, first, formula=self._rest(), left=first)
        call, last = _only_call(first), _only_call(self._sides[-1])
        if call and unlinked(call) is call:
            if not self._outline.is_called_elsewhere(call.function.name, self._statement):
                raise messages.UNKNOWN_LINK.at(tree.span_of(call), name=call.function.name)
            factor = factor._replace(heads=(call.function,), labels=call.arguments.items)
        if (
            last
            and is_distribution(last.function.name)
            and (
                len(last.function.name) > 1
                or last.function.font == "fancy"
                or last.function.name == "N"
            )
        ):
            factor = factor._replace(form="draw")
        factor = with_plain_heads(factor)
        self._outline.skipped.append(tree.span_of(self._formula.sides[0]))
        if not are_variables(factor.heads):
            raise messages.NOT_A_DEFINITION.at(tree.span_of(self._formula.sides[0]))
        self._add(factor)


def _items(side: tree.Side | tree.Table) -> tree.Items:
    if isinstance(side, tree.Table):
        raise messages.TABLE_OF_SEVERAL.at(tree.span_of(side))
    if side.given != ():
        raise messages.NOT_A_FACTOR.at(tree.span_of(side))
    return side.items


def _only_call(items: tree.Items) -> tree.Call | None:
    while len(items) == 1 and isinstance(items[0], tree.Group) and not items[0].arguments.signs:
        items = items[0].arguments.items
    return items[0] if len(items) == 1 and isinstance(items[0], tree.Call) else None


def _has_same_heads(call: tree.Call, left: WrittenFactor) -> bool:
    return bool(conditionals_in(call)) and text_of(*called(call).heads) == text_of(*left.heads)


def _moment(first: tree.Items, others: Sequence[tree.Items]) -> WrittenFactor | None:
    """`E(y_i) = …` and `Var[y | x] = …` state parents of `y`."""
    item = first[0]
    name = item.function if isinstance(item, tree.Call) else item
    if first[1:] or not isinstance(name, tree.Reference) or name.name not in MOMENTS:
        return None
    if isinstance(item, tree.Call):
        heads, given = item.arguments.sections[0], item.arguments.items[1:]
    else:
        inside = next((script.items for script in name.scripts if script.sign == "["), ())
        heads, given = inside[:1], inside[1:]
    is_on_right = names_in(heads) & {r.name for side in others for r in tree.references(*side)}
    if (
        len(heads) != 1
        or not are_variables(heads)
        or (
            is_on_right
            and name.name == "E"
            and not given
            and not indices_of(variables_in(heads)[0])
        )
    ):
        return None
    return WrittenFactor("stated", Span(0, 0), heads, given=(given,) if given else ())


def _is_logarithm(side: tree.Items) -> bool:
    names = {name.name for name in tree.references(*side)}
    return (
        bool(names & {"log", "ln"})
        and any(map(conditionals_in, side))
        and isinstance(side[0], tree.Sum | tree.Product | tree.Call)
        and text_of(side[0]).lstrip("∑").count("log") + text_of(side[0]).count("ln")
        >= len(conditionals_in(side[0]))
    )


def _without_logarithms(item: tree.Item) -> tree.Item:
    """`log p(a) + Σ_i log p(b_i)` as `p(a) [∏_i p(b_i)]`."""
    match item:
        case tree.Sum(signs, operands) if "-" not in "".join(signs):
            terms = tuple(
                tree.Group("[", tree.Arguments(((_without_logarithms(o),),)), o.start, o.end)
                for o in operands
            )
            return tree.Product(("",) * len(terms), terms, item.start, item.end)
        case tree.Product(signs, operands) if not any(signs):
            kept = tuple(
                _without_logarithms(o) for o in operands if text_of(o) not in ("log", "ln")
            )
            return (
                kept[0] if len(kept) == 1 else item._replace(signs=("",) * len(kept), operands=kept)
            )
        case tree.Operator("∑"):
            return item._replace(sign="∏")
        case tree.Group(_, tree.Arguments(((only,),))) | tree.Call(
            tree.Reference("log" | "ln"), tree.Arguments(((only,),))
        ):
            return _without_logarithms(only)
    return item
