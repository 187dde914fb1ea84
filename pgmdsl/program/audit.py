"""The check that nothing is dropped. It reads only tokens and the finished program, and shares no
rule with the resolver, so a mistake there becomes an error here and not a false independence.

Every typed name must have a role. A random variable whose name stands in a factor's text must be
in that factor. Exempt are `P`, a name before a bar, a distribution's name with its keywords, the
parts of a longer name, an index or a size of the same name, and a state.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence, Set

from pgmdsl.diagnostics import Diagnostic
from pgmdsl.messages import reading as messages
from pgmdsl.program.families import split_name
from pgmdsl.program.program import Program, SymbolicFactor
from pgmdsl.program.vocabulary import PARAMETERS, PROBABILITIES, is_distribution
from pgmdsl.syntax.tokens import Token

_WORDS = ("WORD", "QUOTED")
_LONGEST_NAME = 60  # tokens


def audit(
    program: Program, tokens: Sequence[Token], factors: Sequence[SymbolicFactor]
) -> Iterator[Diagnostic]:
    """For one statement, and the factors that were made of it."""
    known = program.known
    numbers = {counter.name for factor in factors for counter in factor.counters}
    numbers |= {*known.sizes, *known.derived}
    starts = [factor.span.start for factor in factors]
    sides = [joint.span for joint in program.joints if tokens[0].start <= joint.span.start]
    roles_reach = place = 0
    for number, token in enumerate(tokens):
        if token.kind not in _WORDS:
            continue
        if recorded := program.names.recorded.get(token.start):
            roles_reach = max(roles_reach, recorded.span.end)
        if token.start >= roles_reach:
            yield messages.NO_ROLE.at(token.span, name=token.text).diagnostic
            return
        if number < place or any(start <= token.start < end for start, end in sides):
            continue
        before = factors[: bisect_right(starts, token.start)][-1:]
        factor = next((each for each in before if token.start < each.span.end), None)
        held = {argument.term.stem for argument in factor.arguments} if factor else set()
        names = list(_names_from(tokens, number))
        stems = [(split_name(name)[0].stem, end) for name, end in names]
        place = max(
            (end for stem, end in stems if stem in held and stem not in known.fixed.single),
            default=0,
        )
        random = [stem for stem, _ in stems if known.random.has_stem(stem)]
        if not random or place or not held.isdisjoint(stem for stem, _ in stems):
            continue
        is_index = recorded and recorded.use == "defines" and recorded.symbol.role == "index"
        if not is_index and not _is_exempt(tokens, number, numbers, factor):
            yield messages.DROPPED.at(token.span, name=random[-1]).diagnostic
            return


def _names_from(tokens: Sequence[Token], first: int) -> Iterator[tuple[str, int]]:
    """Each name that underscores and primes make from a word on, and the place after it."""
    name, depth = tokens[first].text, 0
    yield name, first + 1
    for place in range(first + 1, min(first + _LONGEST_NAME, len(tokens))):
        token, is_joined = tokens[place], depth or tokens[place - 1].kind == "_"
        if token.kind == "'" or (is_joined and token.kind in (*_WORDS, "NUMBER")):
            name += "'" if token.kind == "'" else f"_{token.text}"
            yield name, place + 1
        elif token.kind in ("{", "}") and is_joined:
            depth += 1 if token.kind == "{" else -1
        elif token.kind == "^" or tokens[place - 1].kind == "^":
            continue
        elif token.kind != "_" and not (depth and token.kind == ","):
            return


def _is_exempt(
    tokens: Sequence[Token], place: int, numbers: Set[str], factor: SymbolicFactor | None
) -> bool:
    word = tokens[place]
    if word.text in numbers or (factor and word.text in factor.states):
        return True
    if [token.kind for token in tokens[place + 1 : place + 2]] == ["="] and word.depth:
        return word.text in PARAMETERS and bool(factor and factor.function == "~")
    before = tokens[place - 1].kind if place else ""
    if before != "~" and not (factor and factor.span.start == word.start):
        return False
    inside = _signs_in_call(tokens, place)
    is_named = is_distribution(word.text) and ("," in inside or word.font == "fancy")
    return word.text in PROBABILITIES or is_named or (before != "~" and bool(inside & {"|", ";"}))


def _signs_in_call(tokens: Sequence[Token], place: int) -> set[str]:
    """The kinds of token directly inside the first round brackets after a word."""
    depth = tokens[place].depth
    found: set[str] | None = None
    for token in (tokens[later] for later in range(place + 1, len(tokens))):
        if token.depth == depth and token.kind in ("(", ")"):
            if found is not None:
                break
            found = set()
        elif found is not None and token.depth == depth + 1:
            found.add(token.kind)
    return found or set()
