"""The token stream. It is lossless: all that lies between two tokens is white space."""

import re
from functools import cache
from unicodedata import is_normalized, name, normalize

from pgmdsl.diagnostics import Span
from pgmdsl.syntax.spellings import (
    ACCENTS,
    COMMANDS,
    FONTS,
    INVISIBLE,
    MATHEMATICAL_SIGNS,
    SIGNS,
    WORDS,
    base_character,
    plain_characters,
)


class Token:
    """A sign's `kind` is its plain spelling. Other kinds are in capitals, such as `WORD`."""

    __slots__ = ("depth", "end", "font", "is_apart", "kind", "start", "text", "type")

    def __init__(self, kind: str, text: str, start: int, end: int, font: str = "") -> None:
        self.kind, self.text, self.start, self.end, self.font = kind, text, start, end, font
        self.is_apart = False  # a space, as it would be typeset, comes before it
        self.depth = 0  # how many brackets enclose it
        self.type = ""  # the grammar's terminal, which lark reads

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


_LETTER_OR_DIGIT = rf"[^\x00-\x2f\x3a-\x40\x5b-\x60\x7b-\x7f{MATHEMATICAL_SIGNS}]"
_NUMBER = r"(?:[0-9]+(?:\.(?!\.)[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_BRACES = r"\{(?:[^{}\r\n]|\{[^{}\r\n]*\})*+\}"
_QUOTED = r'"(?:[^"\r\n]|"")++"|[“＂][^"“”＂\r\n]+[”＂]'

_TOKEN = re.compile(
    rf"""[ \x03]*+(?:
      (?P<NUMBER>(?<=_)[0-9]++(?!{_LETTER_OR_DIGIT})|(?<!_){_NUMBER})
    | (?P<WORD>(?:{_LETTER_OR_DIGIT}\x03*+)++)
    | (?P<NEWLINE>\r\n?|\n)
    | (?P<COMMENT>\#(?:\ *+[^\ \r\n])*+)
    | (?P<SCRIPT>\x01(?:,?\x01)*+|\x02(?:,?\x02)*+)
    | (?P<command>\\(?:[A-Za-z]++|[^\r\n]))
    | (?P<sign>_\|\|?_|⊥⊥?\u0338?|\.\.\.?|<?-+>|<-+(?=\ )|--|[:<>!=]=|\*\*|//|\|\||.)
    )""",
    re.VERBOSE,
)

# A run of lines that hold only factors on bare names, as in `P(a | b, c)`, or `var a: 3`, is one
# token. Nearly all of a large written-out model is so, and is read ten times as fast.
_NAME = rf"(?![0-9]){_LETTER_OR_DIGIT}++(?:_{_LETTER_OR_DIGIT}++)*+"
_NAMES = rf"{_NAME}(?: *+, *+{_NAME})*+"
_FACTOR = rf"(?![0-9]){_LETTER_OR_DIGIT}++\( *+{_NAMES}(?: *+\| *+{_NAMES})? *+\)"
_LINE = rf"(?:var ++{_NAME} *+: *+[1-9][0-9]?|(?:{_FACTOR}(?: *+[*,]? *+(?=\w++\())?)++)"
_PLAIN_LINES = re.compile(rf"(?:{_LINE}(?= *+(?:[\r\n#]|\Z))(?:[ \r\n]++(?=\w))?)++")
# So are the numbers that end a row of a table.
_CELLS = re.compile(rf"{_NUMBER}(?:, {_NUMBER})++(?=[\r\n])")


def tokenize(
    source: str, start: int = 0, end: int | None = None, has_plain_lines: bool = False
) -> list[Token]:
    """With `has_plain_lines`, each run of them is one `PLAIN` token."""
    return _tokens(source[start:end], start, has_plain_lines)


def script_tokens(script: Token, source: str) -> list[Token]:
    """`ₜ₋₁` as the tokens of `_{t-1}`."""
    sign = "_" if script.text.startswith("\x01") else "^"
    inside = "".join(map(base_character, source[script.start : script.end]))
    opening = [Token(kind, kind, script.start, script.start) for kind in (sign, "{")]
    closing = Token("}", "}", script.end, script.end)
    return [*opening, *_tokens(inside, script.start, False), closing]


def _tokens(typed: str, offset: int, has_plain_lines: bool) -> list[Token]:
    plain, place = plain_characters(typed), 0
    tokens: list[Token] = []
    starts_line, ends_row = has_plain_lines, False
    while found := _TOKEN.match(plain, place):
        kind = found.lastgroup or ""
        start, place = found.span(kind)
        text, font = found[kind], ""
        if starts_line and kind == "WORD" and (lines := _plain_lines(plain, start)):
            kind, text, place = "PLAIN", lines, start + len(lines)
        elif kind == "NUMBER" and ends_row and (cells := _CELLS.match(plain, start)):
            kind, text, place = "CELLS", cells[0].replace(",", ""), cells.end()
        elif kind == "WORD" and not typed[start:place].isascii():
            text = normalize("NFC", text.replace(INVISIBLE, ""))
            font = "bold" if "BOLD" in name(typed[start], "") else ""
        elif kind == "command":
            kind, text, place = _command(plain, start, place)
        elif text == '"' and (quoted := re.compile(_QUOTED).match(typed, start)):
            kind, place = "QUOTED", quoted.end()
            text = normalize("NFC", quoted[0][1:-1].replace('""', '"'))
        elif kind == "sign":
            kind = SIGNS.get(text.replace("⊥⊥", "⊥"), text.replace("⊥⊥", "⊥"))
        tokens.append(Token(kind, text, offset + start, offset + place, font))
        starts_line = has_plain_lines and kind == "NEWLINE"
        ends_row = has_plain_lines and kind == ":" and plain.startswith(" ", place)
    return tokens


def _plain_lines(plain: str, start: int) -> str:
    found = _PLAIN_LINES.match(plain, start)
    return found[0].rstrip() if found and is_normalized("NFC", found[0]) else ""


def _command(plain: str, start: int, end: int) -> tuple[str, str, int]:
    """A TeX command's kind, its text, and where it ends with the arguments that it owns."""
    command = plain[start + 1 : end]
    if whole := _commands_with_arguments().match(plain, start):
        if whole.lastgroup == "phrase":
            return "PHRASE", " ".join(whole["phrase"].replace("\\_", "_").split()), whole.end()
        return whole.lastgroup or "", command, whole.end()
    if command in WORDS:
        return "WORD", WORDS[command], end
    if command in COMMANDS:
        return COMMANDS[command], command, end
    kind = "FONT" if command in FONTS else "ACCENT" if command in ACCENTS else "COMMAND"
    return kind, command, end


@cache
def _commands_with_arguments() -> re.Pattern[str]:
    return re.compile(
        rf"""\\(?:
          (?P<SPACE>begin\{{(?:array|alignat\*?)\}}{_BRACES} | \\\[[\w.\ -]+\]
            | (?:begin|end|label|tag|hspace|vspace|phantom)\*?\ *{_BRACES})
        | (?P<LAYOUT>(?:left|right|middle|[bB]igg?[lrm]?)(?![A-Za-z])(?:\ *\.)?)
        | (?:text[a-z]*|mbox)\ *\{{(?P<phrase>\ *\w(?:\w|\\_)*+[-\ ]++\w[^{{}}"\r\n]*)\}}
        )""",
        re.VERBOSE,
    )
