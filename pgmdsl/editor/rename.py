"""Renames a variable, a family, a constant or an index, in every spelling.

The result is read again, and is refused unless it is the same model under the new name.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from unicodedata import normalize

from pgmdsl.diagnostics import Edit, PgmError, Span, apply_edits
from pgmdsl.document import Document
from pgmdsl.editor.names import Names, Occurrence
from pgmdsl.editor.parts import Symbol
from pgmdsl.editor.snapshot import Snapshot
from pgmdsl.model.notation import quote
from pgmdsl.model.scope import plain_term
from pgmdsl.model.terms import stem_of
from pgmdsl.model.variables import Variables
from pgmdsl.syntax.builder import unquote
from pgmdsl.syntax.parser import terminal
from pgmdsl.syntax.spelling import Spelling
from pgmdsl.syntax.symbols import plain_character

_SCRIPT_BLOCKS = (range(0x2B0, 0x2E5), range(0x1D2C, 0x1DC0), range(0x2070, 0x209D), [0x2C7C])


class Refusal(PgmError):
    """Its text says why the name cannot be changed."""


def renamed_span(snapshot: Snapshot, offset: int) -> tuple[Span, str] | None:
    """What a rename here would replace, and its present name."""
    if not (target := snapshot.names.at(offset)):
        return None
    start, end = snapshot.names.span(target)
    return Span(start, max(end, offset)), target.symbol.name


def rename(snapshot: Snapshot, offset: int, typed: str) -> list[Edit]:
    names = snapshot.names
    if not (target := names.at(offset)):
        raise Refusal("only a variable, an input, a constant or an index can be renamed")
    symbol, typed = target.symbol, typed.strip()
    name = _meant(typed)
    if name == symbol.name:
        return []
    after = symbol._replace(name=plain_term(name).stem % () if symbol.kind == "variable" else name)
    _refuse_clash(names, symbol, after, name)
    # Bare, `x_t` would be a member of a family inside a loop over `t`.
    for is_quoted in (False, True) if symbol.kind == "variable" else (False,):
        edits = sorted(_Writer(names, symbol, name, typed, is_quoted).edits())
        result = snapshot.edited(apply_edits(snapshot.text, edits))
        if _meanings(names, symbol, after) == _meanings(result.names, after, after) and (
            _essence(snapshot.document, symbol, name) == _essence(result.document, None, name)
        ):
            return edits
    raise Refusal(f"renaming {quote(symbol.name)} to {quote(name)} would change the model")


def _meant(typed: str) -> str:
    """`\\theta` is `θ`, quotes are dropped, and any other text is taken literally."""
    if not typed.strip('"') or not typed.isprintable():
        raise Refusal("a name is some printable text on one line")
    spelling = Spelling(typed)
    plain = spelling.text.strip()
    is_name = any(terminal(kind).fullmatch(plain) for kind in ("NAME", "QUOTED"))
    return unquote(plain) if is_name and not spelling.comments else normalize("NFC", typed)


def _refuse_clash(names: Names, symbol: Symbol, after: Symbol, name: str) -> None:
    if symbol.kind != "variable" and quote(name) != name:
        raise Refusal(f"{quote(name)} needs quotes, which a constant or an index cannot have")
    for other in {each.symbol for each in names.all} if symbol.kind != "index" else ():
        if other != symbol and other.name == after.name and other.kind in ("variable", "constant"):
            raise Refusal(f"there is already a {other.kind} called {quote(other.name)}")


def _meanings(names: Names, old: Symbol, new: Symbol) -> list[tuple[str, str, int]]:
    """What each name stands for, in a form that no edit of spelling shifts."""
    bindings = {each.start: place for place, each in enumerate(names.all)}
    found: list[tuple[str, str, int]] = []
    for each in names.all:
        kind, name, binding = each.symbol
        name = new.name if each.symbol == old else name
        found.append((kind, name, bindings.get(binding, 0) if kind == "index" else 0))
    return found


def _essence(document: Document, old: Symbol | None, new: str) -> list[object]:
    """All that a rename must leave alone, with the names as they should be after it."""
    model = document.model

    def names(variables: Variables) -> Sequence[str]:
        if not old or old.kind != "variable":
            return variables.names
        stem = old.name.replace("%", "%%")
        renamed = {shape for shape in variables.members if stem_of(shape) == stem}
        pairs = zip(variables.names, variables.shapes)
        return tuple(new + n[len(old.name) :] if shape in renamed else n for n, shape in pairs)

    return [
        len(document.built.structural),
        names(model.variables),
        names(model.inputs),
        [(factor.heads, list(map(list, factor.columns))) for factor in model.factors],
        [assertion[2:] for assertion in model.assertions],
        (model.domains, model.latent, model.observed, len(model.tables)),
    ]


class _Writer:
    """Writes the new name as each place needs it."""

    def __init__(self, names: Names, symbol: Symbol, name: str, typed: str, is_quoted: bool):
        self._found, self._old, self._name = names.of(symbol), symbol.name, name
        self._text, self._spelling = names.text, names.parsed.spelling
        self._is_quoted = is_quoted
        self._command = typed if typed.startswith("\\") and quote(name) == name else ""

    def edits(self) -> Iterator[Edit]:
        for run, found in groupby(self._found, self._script_run):
            if run:
                yield from self._in_script(run, list(found))
            else:
                yield from (edit for each in found for edit in self._in_line(each))

    def _word(self, each: Occurrence) -> str:
        text, name = self._text, self._name
        if quoted := terminal("QUOTED").match(text, each.start, each.end):
            name += unquote(quoted[0])[len(self._old) :]  # as in "x_1"
        word = '"' + name.replace('"', '""') + '"' if self._is_quoted else quote(name)
        before, after = text[each.start - 1 : each.start], text[each.end : each.end + 1]
        if (before == "_" and not word.isalnum()) or (before == "^" and len(word) > 1):
            return f"{{{word}}}"
        if each.symbol.kind == "index" and len(word) > 1:  # `z_{dn}` needs its comma now
            return "," * (before.isalpha() and before != self._old) + word + "," * after.isalnum()
        return word

    def _in_line(self, each: Occurrence) -> Iterator[Edit]:
        source, word = self._spelling.source, self._word(each)
        plain, span = self._text[each.start : each.end], self._spelling.span(each.start, each.end)
        is_simple = source[slice(*span)] == plain and "{" not in plain
        if not is_simple and plain[0] != '"' and (cut := plain.find("_", 1)) > 0:
            # In `\mathbf{x}_{obs}`, the first word is replaced and the others go.
            span, end = self._spelling.span(each.start, each.start + cut), each.end
            comma = re.compile(r" *[,|;] *").match(self._text, end)
            is_open = plain.count("{") > plain.count("}")
            rest = self._spelling.span(each.start + cut, comma.end() if comma and is_open else end)
            yield Edit(rest, "_{" * is_open)
        if source[span.start] == "\\" and self._command:
            word = self._command
        elif source[span.start] in '\\"' and source[span.start - 1 : span.start].isalnum():
            word = f" {word}"
        if source[span.end - 1] in '}"' and source[span.end : span.end + 1].isalpha():
            word += " " * (not plain_character(source[span.end])[1])
        yield Edit(span, word)

    def _script_run(self, each: Occurrence) -> Span | None:
        """For a name inside `xₜ₋₁`, the whole subscript in the plain text."""
        typed = self._spelling.source[self._spelling.span(each.start, each.end).start]
        if not plain_character(typed)[1]:
            return None
        return Span(self._text.rfind("{", 0, each.start) - 1, self._text.find("}", each.end) + 1)

    def _in_script(self, run: Span, found: list[Occurrence]) -> Iterator[Edit]:
        wanted = self._name, self._text[run.start]
        letters = (chr(code) for block in _SCRIPT_BLOCKS for code in block)
        if letter := next((each for each in letters if plain_character(each) == wanted), None):
            yield from (Edit(self._spelling.span(each.start, each.end), letter) for each in found)
            return
        inner = [Edit(Span(o.start - run.start, o.end - run.start), self._word(o)) for o in found]
        yield Edit(self._spelling.span(*run), apply_edits(self._text[slice(*run)], inner))
