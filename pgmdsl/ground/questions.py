"""Reads the text of a question against a finished model, with the resolver that read the model."""

import re

from pgmdsl.diagnostics import Span
from pgmdsl.ground.claims import unroll_claim
from pgmdsl.ground.factorization import Assertion, Factorization
from pgmdsl.ground.loops import Loops
from pgmdsl.ground.members import Members
from pgmdsl.ground.notation import quote
from pgmdsl.messages import reading as messages
from pgmdsl.program.program import Program
from pgmdsl.program.resolver.claims import read_claim, read_set
from pgmdsl.program.resolver.lookup import Lookup
from pgmdsl.program.resolver.scope import Scope
from pgmdsl.syntax import tree
from pgmdsl.syntax.parser import parse_question

_BETWEEN_SIGNS = re.compile(
    r'"[^"]*"|_\|\|?_|(?:(?!_\|\|?_)[^"⊥⟂⫫|,\s])(?:(?!\s*_\|\|?_)[^"⊥⟂⫫|,])*'
)


def _read(model: Factorization, text: str) -> tuple[tree.Claim, Scope, Lookup]:
    def quoted(found: re.Match[str]) -> str:
        """Imported names such as `x.1` need no quotes on a command line."""
        name = found[0].rstrip()
        return found[0] if model.variables.find(name) is None else quote(name) + " "

    question = Program()  # its table of names is the question's own
    if model.program:
        question.known = model.program.known
    else:
        question.known.random = model.variables.families
    scope = Scope(question.known, question.names, question.known.random.indexed.__contains__)
    return parse_question(_BETWEEN_SIGNS.sub(quoted, text)), scope, Lookup(question)


def read_question(model: Factorization, text: str) -> tuple[Assertion, bool]:
    """The statement, and whether it asks for a separator with `?`. Raises Fault or Missing."""
    written, scope, lookup = _read(model, text)
    claim = read_claim(written, Span(0, len(text)), scope, lookup)
    question = unroll_claim(claim, model.constants, Members(model.variables, model.inputs))
    if not question.xs[0] or not question.ys[0]:
        raise messages.EMPTY_SIDE.at(claim.span)
    return question, claim.given is None


def read_variables(model: Factorization, text: str) -> list[int]:
    """A list of variables and inputs. Raises Fault or Missing."""
    written, scope, lookup = _read(model, text)
    side, *others = written.formula.sides
    if others or written.is_negated or not isinstance(side, tree.Side) or side.given != ():
        raise messages.NOT_A_VARIABLE.at(Span(0, len(text)))
    members = Members(model.variables, model.inputs)
    loops = Loops((), model.constants, Span(0, len(text)))
    return [v for each in read_set(side.items, scope, lookup) for v in members.listed(each, loops)]
