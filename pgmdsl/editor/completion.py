"""What may be typed at a place, judged from the statement so far."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from pgmdsl.diagnostics import Span
from pgmdsl.editor.names import DEFINING, Names, Occurrence, Passage
from pgmdsl.editor.navigation import written_name
from pgmdsl.editor.sites import KEYWORDS, guessed_sites
from pgmdsl.editor.snapshot import Snapshot
from pgmdsl.model.notation import quote
from pgmdsl.model.variables import split_name
from pgmdsl.syntax import tree
from pgmdsl.syntax.spelling import Spelling
from pgmdsl.syntax.symbols import GREEK

MOST_CHOICES = 200

_SIGNS = {"perp": "⊥", "prod": "∏", "propto": "∝", "mid": "|", "sim": "~", "cdot": "·"}
_WORD_SO_FAR = re.compile(r"(?:\\[A-Za-z]*|(?![0-9])(?:[^\x00-\x7f\s∀-⋿·×]|[\w'])*)\Z")
_LONGEST_WORD = 200
_AT_START = re.compile(r"(?:for [^:]*: *)*\Z")
_IN_INDEX = re.compile(r"(?:[\w\"'}]\[[^][]*|[_^]\{[^{}]*|(?:for|let) [^:]*)\Z")
_IN_TABLE = re.compile(r"\(([^()]*)\) *= *\{(?:[^{}()]*[\n;])?([^{}():;\n]*)\Z")
_IN_EVENT = re.compile(r"[(,|] *([^(),|=]+?) *= *\Z")


class Choice(NamedTuple):
    text: str
    kind: str  # a symbol's kind, or "keyword" or "operator"
    typed_as: str = ""  # the letters that find it, where they are not its text


class Completion(NamedTuple):
    span: Span  # the word so far, which a choice replaces
    choices: list[Choice]  # those that hold that word, up to MOST_CHOICES


def complete(snapshot: Snapshot, offset: int) -> Completion:
    names, source = snapshot.names, snapshot.text
    line = source[offset - snapshot.lines.locate(offset)[1] : offset]
    if Spelling(line + '"').comments:  # a `#` in a name that is being quoted starts none
        return Completion(Span(offset, offset), [])
    is_quoted = line.count('"') % 2
    unquoted = _WORD_SO_FAR.search(line[-_LONGEST_WORD:])
    word = line[line.rindex('"') :] if is_quoted else unquoted[0] if unquoted else ""
    span = Span(offset - len(word), offset + (is_quoted and source[offset : offset + 1] == '"'))
    if word.startswith("\\"):
        offered = (Choice(s, "operator", f"\\{name}") for name, s in (_SIGNS | GREEK).items())
        return Completion(span, [each for each in offered if each.typed_as.startswith(word)])
    wanted = word.lstrip('"').casefold()
    found = dict.fromkeys(_choices(names, _statement_so_far(snapshot, span.start), offset))
    fitting = (each for each in found if wanted in (each.typed_as or each.text).casefold())
    choices = islice(fitting, MOST_CHOICES)
    # An editor matches the word so far, with its quote or without, against `typed_as`.
    quote_mark = '"' * is_quoted
    return Completion(
        span, [c._replace(typed_as=c.typed_as or quote_mark + c.text.strip('"')) for c in choices]
    )


def _statement_so_far(snapshot: Snapshot, offset: int) -> str:
    """In plain spelling. It is the line so far, unless a bracket is open from an earlier one."""
    line_start = offset - snapshot.lines.locate(offset)[1]
    start = line_start
    # An error can split a table in two, so its first line may be further back.
    while start and (statement := snapshot.names.statement_before(start - 1)):
        start = snapshot.names.span(statement).start
        earlier = Spelling(snapshot.text[start:line_start]).text
        if sum(map(earlier.count, "([{")) > sum(map(earlier.count, ")]}")):
            return Spelling(snapshot.text[start:offset]).text
        if statement.node or "}" in earlier:
            break
    return Spelling(snapshot.text[line_start:offset]).text.lstrip()


def _choices(names: Names, before: str, offset: int) -> Iterator[Choice]:
    tail = before[-_LONGEST_WORD:]
    if table := _IN_TABLE.search(before):
        heads, bar, parents = table[1].partition("|")
        axes = [site.reference.name for site in guessed_sites(parents if bar else heads)]
        for axis in axes[table[2].count(",") :][:1]:
            yield from _states(names, axis)
        return
    if not _IN_INDEX.search(tail) and "~" not in before and (event := _IN_EVENT.search(tail)):
        yield from _states(names, re.split(r"\[|_\{|\^", event[1])[0].strip('"'))
        return
    typing = names.at(offset)
    known = [each for each in names.all if each != typing]
    bound = (site.reference.name for site in guessed_sites(before) if site.role == "for")
    values = [Choice(name, "index") for name in bound] + list(_named(known, "constant"))
    if re.search(r"\bvar [^:]*: *\{", tail):
        return
    if re.search(r"\bvar [^:]*: *\Z", tail):
        yield from [Choice("real", "keyword"), *values]
    elif re.search(r"(?:\bfor|,) +\w+ +\Z", tail) and _IN_INDEX.search(tail):
        yield Choice("in", "keyword")
    elif _IN_INDEX.search(tail):
        yield from [*values, *_named(known, "variable")]
    elif claim := re.search(r"\bassert (.*)\Z", before):
        yield from _in_assertion(claim[1].strip(), known)
    elif before.count("(") > before.count(")") or "~" in before:
        yield from [*_named(known, "variable"), *values]
    elif re.search(r"\b(?:var|latent|observed|input|exposure|outcome|adjusted|selected) ", before):
        yield from _named(known, "variable")
    else:
        yield from [Choice("P", "function"), Choice("ψ", "function", "psi")]
        yield from (Choice(_SIGNS[name], "operator", name) for name in ("prod", "propto"))
        if _AT_START.match(before):
            yield from (Choice(keyword, "keyword") for keyword in KEYWORDS)
            yield from _named(known, "variable")


def _in_assertion(claim: str, known: list[Occurrence]) -> Iterator[Choice]:
    if not claim:
        yield Choice("not", "keyword")
    if claim in ("", "not") or claim[-1] in ",|⊥{(":
        yield from _named(known, "variable")
    elif "⊥" not in claim:
        yield Choice("⊥", "operator", "perp")
    elif claim.endswith(" in"):
        yield Choice("moral", "keyword")
    else:
        yield from [Choice("|", "operator", "mid")] * ("|" not in claim)
        yield Choice("in moral", "keyword")


def _named(known: list[Occurrence], kind: str) -> Iterator[Choice]:
    """Families before their members. A name that nothing defines may be a slip, and is left out."""
    defined = [each for each in known if each.symbol.kind == kind and each.role in DEFINING]
    yield from (Choice(quote(name), kind) for name in {o.symbol.name: 0 for o in defined})
    yield from (Choice(written_name(each), kind) for each in defined if each.indices)


def _states(names: Names, variable: str) -> Iterator[Choice]:
    declarations = (each for each in names.statements if _declares(names, each, variable))
    node = next((_declaration(each) for each in declarations), None)
    states: list[str] = ["0", "1"] if node is None else list(node.states)
    if node and isinstance(node.size, tree.Number) and node.size.text.isdigit():
        states = list(map(str, range(min(int(node.size.text[:9]), MOST_CHOICES))))
    for state in states:
        yield Choice(state if re.fullmatch(r"[-+]?[0-9][0-9.]*", state) else quote(state), "state")


def _declaration(statement: Passage) -> tree.Declaration | None:
    node = statement.body
    return node if isinstance(node, tree.Declaration) and node.keyword == "var" else None


def _declares(names: Names, statement: Passage, variable: str) -> bool:
    """Whether it is the `var` of this variable, or of its family."""
    _, indices = split_name(variable)
    return bool(_declaration(statement)) and any(
        f"{variable}_".startswith(f"{each.symbol.name}_") and each.may_be(indices)
        for each in names.within(statement)
        if each.role == "declared"
    )
