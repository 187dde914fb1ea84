"""The tokens that a reader sees once the text is typeset: those that the grammar is written in.

Layout and comments go, fonts and accents join their words, and a sign that takes several tokens
to type, such as `\\perp\\!\\!\\perp` or `, \\dots,`, becomes one.
"""

from collections import deque
from collections.abc import Callable, Iterable
from itertools import islice
from unicodedata import normalize

from pgmdsl.syntax.spellings import ACCENTS, FONTS
from pgmdsl.syntax.tokens import Token, script_tokens

OPENERS = frozenset({"(", "[", "{", "NORM", "TABLE", "STATES"})
CLOSERS = frozenset({")", "]", "}", "NORM_END"})
OPERAND_STARTS = OPENERS | {"WORD", "QUOTED", "NUMBER", "frac", "∏", "∑", "∫"}
OPERAND_ENDS = CLOSERS | {"WORD", "QUOTED", "NUMBER", "'", "⊤"}

_SCRIPT_STARTS = OPERAND_STARTS | {"FONT", "ACCENT", "PHRASE", "COMMAND", "*", "∞"}
_OPERATOR_WORDS = {"Π": "∏", "prod": "∏", "Σ": "∑", "sum": "∑"}
_LONGEST_LIMITS = 40  # tokens


def typeset(tokens: Iterable[Token], source: str) -> list[Token]:
    return _Typesetter(tokens, source).run()


class _Typesetter:
    def __init__(self, tokens: Iterable[Token], source: str) -> None:
        self._source, self._pending = source, deque(tokens)
        self._shown: list[Token] = []
        self._end = 0  # of the last token taken
        self._is_apart = self._follows_tex = False
        self._font = self._next_font = ""
        self._accents: list[Token] = []
        # For each open curly bracket: whether it is shown, and the font outside it.
        self._groups: list[tuple[bool, str]] = []
        self._readers: dict[str, Callable[[Token], None]] = {
            **dict.fromkeys(("COMMENT", "LAYOUT"), lambda _: None),
            **dict.fromkeys(("FONT", "ACCENT"), self._style),
            "WORD": self._word,
            "PHRASE": lambda token: self._show(token, "QUOTED"),
            "SPACE": self._space,
            "SWITCH": self._switch,
            "SCRIPT": lambda token: self._put_back(script_tokens(token, source)),
            "OVERSET": self._overset,
            "∞": lambda token: self._show(token, "NUMBER"),
            "∅": lambda token: self._put_back(Token(k, k, *token.span) for k in "{}"),
            "″": lambda token: self._put_back(Token("'", "'", *token.span) for _ in "''"),
            "{": self._open,
            "}": self._close,
            "_": self._underscore,
            "^": self._caret,
            "⊥": self._perpendicular,
            "...": self._ellipsis,
            "frac": self._fraction,
        }

    def run(self) -> list[Token]:
        while self._pending:
            token = self._take()
            self._readers.get(token.kind, self._show)(token)
        return self._shown

    def _take(self) -> Token:
        token = self._pending.popleft()
        if self._end < token.start:
            self._is_apart |= any(map(str.isspace, self._source[self._end : token.start]))
        self._end = token.end
        return token

    def _put_back(self, tokens: Iterable[Token]) -> None:
        self._pending.extendleft(reversed(list(tokens)))

    def _next(self, skipped: int = 0) -> str:
        return self._pending[skipped].kind if skipped < len(self._pending) else ""

    def _last(self) -> str:
        return self._shown[-1].kind if self._shown else ""

    def _touches_next(self, token: Token) -> bool:
        return bool(self._pending) and self._pending[0].start == token.end

    def _show(self, token: Token, kind: str = "") -> None:
        token.kind, token.is_apart = kind or token.kind, self._is_apart
        self._shown.append(token)
        self._is_apart, self._next_font, self._accents = False, "", []
        self._follows_tex = token.kind == "}" or self._source.startswith("\\", token.start)

    def _replace_last(self, kind: str, text: str, end: int) -> None:
        last = self._shown.pop()
        self._is_apart = last.is_apart
        self._show(Token(kind, text, last.start, end, last.font))

    def _space(self, _: Token) -> None:
        self._is_apart = True

    def _word(self, token: Token) -> None:
        token.font = self._next_font or self._font or token.font
        if accents := self._accents:
            marks = "".join(ACCENTS[accent.text] for accent in reversed(accents))
            text = normalize("NFC", token.text + marks)
            token = Token("WORD", text, accents[0].start, token.end, token.font)
            for _ in range(self._source.count("{", *token.span)):
                if self._next() == "}":
                    self._close(self._take())
                    token.end = self._end
        if token.text in _OPERATOR_WORDS and self._has_limits():
            token.kind = _OPERATOR_WORDS[token.text]
        self._show(token)

    def _has_limits(self) -> bool:
        """Whether scripts such as `_{i=1}^n` come next, which no variable has."""
        depth, before = 0, ""
        for token in islice(self._pending, _LONGEST_LIMITS):
            if depth and (token.kind in ("=", "in") or token.text == "in"):
                return True
            if not depth and token.kind not in ("_", "^", "LAYOUT") and before not in ("_", "^"):
                return token.kind == "SCRIPT" and "₌" in self._source[token.start : token.end]
            depth += {"{": 1, "}": -1}.get(token.kind, 0)
            before = token.kind
        return False

    def _style(self, token: Token) -> None:
        """A font or an accent, for the group or the word that comes next."""
        if token.kind == "ACCENT":
            self._accents.append(token)
        font = FONTS.get(token.text, "") if token.kind == "FONT" else ""
        font = "bold" if "bold" in (self._next_font, self._font) else font or self._font
        if self._pending:
            self._end = self._pending[0].start
        if self._next() != "{":
            self._next_font = font
        elif self._last() in ("_", "^") and not self._accents:
            self._open(self._take())
            self._font = font
        else:
            self._take()
            self._groups.append((False, self._font))
            self._font = font

    def _switch(self, token: Token) -> None:
        self._font = FONTS[token.text] if self._groups else ""
        self._end = self._pending[0].start if self._pending else self._end

    def _open(self, token: Token) -> None:
        self._groups.append((True, self._font))
        self._show(token)

    def _close(self, token: Token) -> None:
        is_shown, self._font = self._groups.pop() if self._groups else (True, "")
        if self._last() == ".":  # a sentence ends inside the group
            self._shown.pop()
        kinds = [each.kind for each in self._shown[-3:]]
        is_argument = len(kinds) == 3 and kinds[0] in ("_", "^", "frac", "}")
        if not is_shown:
            self._follows_tex = True
        elif kinds[-2:] == ["{", "WORD"] and self._opens_call() and not is_argument:
            self._shown[-2:] = self._shown[-1:]  # `{\cal N}(0, 1)`
        else:
            self._show(token)

    def _opens_call(self) -> bool:
        return self._next() == "(" or (self._next(), self._next(1)) == ("LAYOUT", "(")

    def _underscore(self, token: Token) -> None:
        """It starts a subscript, unless it is the first or the last character of a name."""
        has_base = self._last() in OPERAND_ENDS | {"∏", "∑", "∫", "*", "~"}
        if not has_base or (self._is_apart and not self._follows_tex and self._next() != "{"):
            word = Token("WORD", "_", *token.span)
            while self._touches_next(word) and self._next() in ("WORD", "NUMBER", "_"):
                if word.text.strip("_"):
                    break
                word.text, word.end = word.text + self._take().text, self._end
            self._show(word)
        elif self._last() == "WORD" and self._next() not in _SCRIPT_STARTS:
            self._replace_last("WORD", self._shown[-1].text + "_", token.end)
        else:
            self._script(token)

    def _caret(self, token: Token) -> None:
        """`^\\prime` is a prime, and `^{\\top}` or `^{*}` needs no brackets."""
        if (self._next(), self._next(2)) == ("{", "}") and self._next(1) in ("'", "⊤", "*"):
            _, mark, closer = self._take(), self._take(), self._take()
            self._put_back([Token(mark.kind, mark.text, mark.start, closer.end)])
        if self._next() == "'":
            self._show(Token("'", "'", token.start, self._take().end))
        else:
            self._script(token)

    def _script(self, sign: Token) -> None:
        """In `\\prod_{i=1}^np(x_i)`, a limit with no brackets is one letter, as TeX has it."""
        word = self._pending[0] if self._next() == "WORD" else None
        is_glued = word and len(word.text) == word.end - word.start > 1
        if word and is_glued and self._next(1) in ("(", "_", "LAYOUT") and self._is_in_limits():
            self._split_next()
        self._show(sign)

    def _is_in_limits(self) -> bool:
        """Whether an operator came last, or one with a first script."""
        kinds = [token.kind for token in self._shown[-_LONGEST_LIMITS:]]
        if kinds[-1] not in ("∏", "∑", "∫"):
            depth = 0
            while kinds and (depth := depth + {"}": 1, "{": -1}.get(kinds.pop(), 0)):
                pass
            kinds = kinds[:-1] if kinds[-1:] in (["_"], ["^"]) else []
        return kinds[-1:] in (["∏"], ["∑"], ["∫"])

    def _split_next(self) -> None:
        token = self._pending.popleft()
        first = Token(token.kind, token.text[0], token.start, token.start + 1)
        self._put_back([first, Token(token.kind, token.text[1:], first.end, token.end)])

    def _fraction(self, token: Token) -> None:
        """`\\frac12`."""
        if self._next() == "NUMBER" and len(self._pending[0].text) == 2:
            self._split_next()
        self._show(token)

    def _overset(self, token: Token) -> None:
        """`\\overset{iid}{\\sim}` is a `~` with the text `iid`."""
        above = self._argument()
        signs = [sign for sign in self._argument() if sign.kind in ("~", "=", "∝")]
        words = "".join(word.text for word in above if word.kind in ("WORD", "PHRASE"))
        kind = signs[0].kind if signs else "COMMAND"
        self._show(Token(kind, words if signs else token.text, token.start, self._end))

    def _argument(self) -> list[Token]:
        """Takes one token, or a group in curly brackets."""
        taken, depth = [], 0
        while self._next() not in ("", "NEWLINE"):
            taken.append(self._take())
            depth += {"{": 1, "}": -1}.get(taken[-1].kind, 0)
            if depth <= 0 and taken[-1].kind != "FONT":
                break
        return taken

    def _perpendicular(self, token: Token) -> None:
        if self._last() in ("⊥", "!⊥", "!"):
            self._replace_last("⊥" if self._last() == "⊥" else "!⊥", "⊥", token.end)
        else:
            self._show(token)

    def _ellipsis(self, token: Token) -> None:
        """It takes in the commas or operators on both its sides."""
        if self._last() in (",", "*", "+"):
            self._replace_last("...", "...", token.end)
        else:
            self._show(Token("...", "...", *token.span))
        while self._next() in ("SPACE", "LAYOUT", "."):
            self._take()
        if self._next() in (",", "*", "+"):
            self._take()
