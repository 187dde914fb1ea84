"""Text that has one reading by the rules, and was very likely meant another way.

Each of these would drop an edge in silence, and so invent an independence.
"""

import re
from collections.abc import Iterator

from pgmdsl.diagnostics import Diagnostic
from pgmdsl.model.factorization import Factorization
from pgmdsl.model.resolver import Resolver
from pgmdsl.model.scope import File, Scope, plain_term
from pgmdsl.model.terms import Mention, stem_of
from pgmdsl.model.variables import Variables
from pgmdsl.syntax import tree
from pgmdsl.syntax.symbols import FUNCTIONS
from pgmdsl.wording import nearest

_COMMON_FUNCTIONS = FUNCTIONS | {"abs", "diag", "dot", "inv", "mean", "pow", "sum", "var", "expit"}
_SHORTEST_NEAR_MISS = 5
_MOST_NAMES_COMPARED = 2000


def stray_indices(model: Factorization, file: File) -> Iterator[Diagnostic]:
    """`x_n` defined outside the loop over `n`, beside the family `x`."""
    letters = {counter.name for counter in file.counters}
    for shape, members in model.variables.members.items() if letters else ():
        start, _, last = shape.rpartition("_")
        family, variable = stem_of(start), next(iter(members.values()))
        if last not in letters or family not in model.variables.families:
            continue
        span = model.span_of(variable) if model.has_factor(variable) else None
        if span and file.parsed.spelling.source[span.start] != '"':
            message = f"`{last}` has no value here, so this is not one of the family {family % ()}"
            help = "put the factor inside the loop, or quote the name for a variable of its own"
            yield Diagnostic("unbound-index", message, span, help)


def hidden_selectors(model: Factorization, inputs: list[Mention]) -> Iterator[Diagnostic]:
    """The input `μ_z`, where `z` is a variable that no factor names beside it."""
    for term, span in dict(inputs).items():
        base, _, last = (term.stem % ()).rpartition("_")
        number = model.inputs.find(term.stem % ())
        if not base or number is None or not (selectors := set(model.variables.family(last))):
            continue
        users = [f for f in model.factors if any(~number in cell for c in f.inputs for cell in c)]
        if users and all(selectors.isdisjoint(scope) for f in users for scope in f.scopes()):
            message = f"{last} is a variable, and as part of an input's name it would be no parent"
            help = f"if it selects, the input is {base}; otherwise give the input another name"
            yield Diagnostic("syntax", message, span, help)


def random_in_normalizer(
    resolver: Resolver, scope: Scope, normalizer: tree.Normalizer
) -> Iterator[Diagnostic]:
    """`1/Z(a)`. The inputs that it names count as used."""
    text = re.sub(r"_\{(\w+)\}", r"_\1", normalizer.text.partition("Z")[2]).lstrip("_")
    for word in re.findall(r'"[^"]*"|[^\s(){}\[\],;|^:.+*/-]+', text):
        name = word.strip('"')
        stems = [name, *(name[: gap.start()] for gap in re.finditer("_", name))]
        known = next(filter(resolver.knows, map(plain_term, stems)), None)
        if known is None or scope.counter(name):
            continue
        resolver.used_inputs.add(known.stem)
        if not resolver.is_input(known) and resolver.inputs.find(name) is None:
            end = normalizer.start + len(normalizer.text)
            span = scope.span(tree.Number("", normalizer.start, end))
            message = f"the normalizer depends on the random variable {name.rstrip('_')}"
            help = "ignoring it would invent independences: write a conditional, `P(y | a, b)`"
            yield Diagnostic("syntax", message, span, help)
            return


def letters_of(name: str, resolver: Resolver) -> list[str]:
    """The variables in `βx`, if each of its letters is one."""
    is_product = 1 < len(name) < 6 and all(resolver.knows(plain_term(letter)) for letter in name)
    return list(name) if is_product else []


def is_variable_misspelt(function: str, resolver: Resolver) -> bool:
    """For an unknown name that touches a bracket, which would otherwise be a function."""
    if function in _COMMON_FUNCTIONS:
        return False
    with_underscore = re.sub(r"(?<=[^\d_])(?=\d+\Z)", "_", function)
    if letters_of(function, resolver) or resolver.variables.find(with_underscore) is not None:
        return True
    return len(function) >= _SHORTEST_NEAR_MISS and bool(
        nearest(function, _stems(resolver.variables))
    )


def _stems(variables: Variables) -> list[str]:
    shapes = variables.members if len(variables.members) <= _MOST_NAMES_COMPARED else ()
    return [stem_of(shape) % () for shape in shapes]
