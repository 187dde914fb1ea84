"""Reads the text of a question against a finished model."""

import re

from pgmdsl.diagnostics import Fault, Span
from pgmdsl.model.claims import read_claim
from pgmdsl.model.factorization import Assertion, Factorization
from pgmdsl.model.lists import mentions
from pgmdsl.model.notation import quote
from pgmdsl.model.resolver import Resolver
from pgmdsl.model.scope import File, Scope
from pgmdsl.syntax import tree
from pgmdsl.syntax.parser import Parsed, parse_question

_BETWEEN_SIGNS = re.compile(
    r'"[^"]*"|_\|\|?_|(?:(?!_\|\|?_)[^"⊥⟂⫫|,\s])(?:(?!\s*_\|\|?_)[^"⊥⟂⫫|,])*'
)


def _parse(model: Factorization, text: str) -> tuple[Scope, tree.Claim]:
    def quoted(found: re.Match[str]) -> str:
        """Imported names such as `x.1` need no quotes on a command line."""
        name = found[0].rstrip()
        return found[0] if model.variables.find(name) is None else quote(name) + " "

    spelling, claim = parse_question(_BETWEEN_SIGNS.sub(quoted, text))
    file = File(Parsed(spelling, [], [], []))
    file.constants = model.constants
    file.indexed_stems = set(model.variables.families)
    return Scope(file, 0), claim


def read_question(model: Factorization, text: str) -> tuple[Assertion, bool]:
    """The statement, and whether it asks for a separator with `?`. Raises Fault or Missing."""
    scope, claim = _parse(model, text)
    span = Span(0, len(text))
    question = read_claim(scope, claim, span, Resolver(model.variables, model.inputs))
    if not question.xs[0] or not question.ys[0]:
        raise Fault("bad-assertion", "each side of `⊥` needs a variable", span)
    return question, claim.given is None


def read_variables(model: Factorization, text: str) -> list[int]:
    """A list of variables and inputs. Raises Fault or Missing."""
    scope, claim = _parse(model, f"{text} ⊥ {{}}")
    if claim.is_negated:
        raise Fault("syntax", "expected a variable", Span(0, len(text)))
    resolver = Resolver(model.variables, model.inputs)
    return [v for mention in mentions(scope, claim.xs) for v in resolver.listed(mention, ())]
