"""Rewrites every other spelling to the plain one, and remembers where each piece was typed."""

import re
from bisect import bisect_left, bisect_right
from functools import cache

from pgmdsl.diagnostics import Span
from pgmdsl.syntax.symbols import ACCENTS, FONTS, SIGNS, WORDS, plain_character

QUOTED = r'"[^"\n]*"|[“＂][^"“”＂\n]*[”＂]'
_NOTEWORTHY = re.compile(rf"{QUOTED}|_\|\|?_|:=|\*\*|[^\n !\"%'-?A-\[\]_-z|~]")
_REST_OF_LINE = re.compile(r"[^\n]*")
_PERPENDICULAR = re.compile("[⊥⟂⫫]{1,2}(\u0338)?")


class Spelling:
    """A source text in plain spelling, with no comments and with LF for each line end."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.comments: list[Span] = []
        # Each change of length, as where it starts and ends in the plain text and in the source.
        self._starts: list[int] = []
        self._ends: list[int] = []
        self._typed: list[Span] = []
        self._text = source.replace("\r\n", " \n").replace("\r", "\n")
        self._pieces: list[str] = []
        self._done = self._length = 0
        self._closers: list[str] = []  # what each open curly bracket's partner becomes
        self._scan(0, len(source))
        self.text = "".join(self._pieces) + self._text[self._done :]

    def span(self, start: int, end: int) -> Span:
        """Where a stretch of the plain text was typed."""
        change = bisect_right(self._starts, start) - 1
        if change >= 0:
            typed, beyond = self._typed[change], start - self._ends[change]
            start = typed.start if beyond < 0 else typed.end + beyond
        change = bisect_left(self._starts, end) - 1
        if change >= 0:
            end = self._typed[change].end + max(end - self._ends[change], 0)
        return Span(start, max(start, end))

    def _scan(self, position: int, end: int) -> None:
        while found := _NOTEWORTHY.search(self._text, position, end):
            self._respell(found[0], found.start())
            position = max(found.end(), self._done)

    def _replace(self, start: int, end: int, plain: str) -> None:
        self._pieces += filter(None, (self._text[self._done : start], plain))
        self._length += start - self._done
        if len(plain) != end - start:
            self._starts.append(self._length)
            self._ends.append(self._length + len(plain))
            self._typed.append(Span(start, end))
        self._length += len(plain)
        self._done = end

    def _before(self, position: int) -> str:
        """The plain character that comes before a place in the source."""
        if position > self._done:
            return self._text[position - 1]
        return self._pieces[-1][-1] if self._pieces else ""

    def _respell(self, typed: str, start: int) -> None:
        end = start + len(typed)
        if len(typed) > 1:
            if typed[0] != '"':
                signs = {"_": "⊥", ":": "=", "*": "^"}
                self._replace(start, end, signs.get(typed[0]) or f'"{typed[1:-1]}"')
        elif typed in "#＃":
            line = _REST_OF_LINE.match(self._text, start)
            assert line
            self.comments.append(Span(start, start + len(line[0].rstrip())))
            self._replace(start, line.end(), "")
        elif typed == "{" and "\\" not in self._text[end : end + 3]:
            self._closers.append("}")
        elif typed in "\\^{":
            self._latex(start)
        elif typed == "}":
            self._close(start)
        elif sign := _PERPENDICULAR.match(self._text, start):
            self._replace(start, sign.end(), "!⊥" if sign[1] else "⊥")
        else:
            plain, script = plain_character(typed)
            if script:
                self._script(start, script)
            elif plain != typed:
                self._replace(start, end, plain)

    def _script(self, start: int, script: str) -> None:
        """`xₜ₋₁` is `x_{t-1}`."""
        self._replace(start, start, script + "{")
        end = start
        while True:
            place = end + (self._text[end : end + 1] == ",")
            plain, kind = plain_character(self._text[place : place + 1] or " ")
            if kind != script:
                break
            end = place + 1
            self._replace(place, end, plain)
        self._replace(end, end, "}")

    def _latex(self, start: int) -> None:
        found = _latex_forms().match(self._text, start)
        if not found:
            return
        form, end = found.lastgroup, found.end()
        is_script = self._before(start) in ("_", "^")
        if form == "command" and found["command"] in WORDS:
            self._word(start, end, WORDS[found["command"]])
        elif form == "command" and found["command"] in SIGNS:
            self._replace(start, end, SIGNS[found["command"]])
        elif form == "phrase":
            name = found["phrase"].strip().replace("\\_", "_")
            self._word(start, end, f'"{name}"')
        elif form == "accented":
            letter = found["accented"].strip("{} ").rpartition("{")[2]
            self._word(start, end, WORDS.get(letter[1:], letter) + ACCENTS[found["accent"]])
        elif form in ("font", "font_group", "brace", "fraction"):
            dropped = form.startswith("font") and not is_script
            if "{" in found[0]:
                self._closers.append("" if dropped else "}/" if form == "fraction" else "}")
            self._replace(start, end, self._gap(start) if dropped else "{" * ("{" in found[0]))
        elif form == "subscript":
            # `σ^2_k` is `σ_k^2`.
            self._replace(start, found.start(form), "")
            self._scan(found.start(form), end)
            self._replace(end, end, "^" + found["power"].replace("\\top", "T"))
        elif form == "numerator":
            self._replace(start, end, f" {found['numerator']}/")
        elif form in _CONSTANT_FORMS:
            self._replace(start, end, _CONSTANT_FORMS[form])

    def _gap(self, position: int) -> str:
        """A space, where dropping a command would fuse two words."""
        before = self._before(position)
        return " " if before.isalnum() or before in ("'", '"') else ""

    def _word(self, start: int, end: int, word: str) -> None:
        if gap := self._gap(start):
            self._replace(start, start, gap)
        self._replace(start, end, word)
        self._end_word(end)

    def _end_word(self, end: int) -> None:
        if self._text[end : end + 1].isalnum() and not plain_character(self._text[end])[1]:
            self._replace(end, end, " ")
        elif self._text[end : end + 2] in (" _", " ^") and self._text[end + 2 : end + 3] != "|":
            self._replace(end, end + 1, "")

    def _close(self, start: int) -> None:
        closer = self._closers.pop() if self._closers else "}"
        if closer != "}":
            self._replace(start, start + 1, closer)
        if not closer:
            self._end_word(start + 1)


_CONSTANT_FORMS = {
    "layout": " ",
    "size": "",
    "perpendicular": "⊥",
    "negation": "!",
    "tilde": "~",
    "prime": "'",
}


@cache
def _latex_forms() -> re.Pattern[str]:
    font, end = f"(?:{FONTS})", "(?![A-Za-z])"
    group = r"\{(?:[^{}\n]|\{[^{}\n]*\})*+\}"
    letter = r"(?:\\[A-Za-z]+|[^\W\d_])"
    return re.compile(
        rf"""
          (?P<layout>\\begin\{{(?:array|alignat\*?)\}}{group} | \\\\\[[\w.\ -]+\]
            | \\(?:begin|end|label|tag|hspace|vspace|phantom)\*?\ *{group})
        | (?P<size>\\(?:left|right|middle|[bB]igg?[lrm]?){end}\ *\.?)
        | (?P<perpendicular>\\(?:perp|bot)\ *(?:\\!\ *)*\\(?:perp|bot){end})
        | (?P<negation>\\not{end}(?:\ |\\!)*)
        | (?P<tilde>\\(?:overset|stackrel){group}\ *(?:\{{\ *\\sim\ *\}}|\\sim{end}))
        | (?P<prime>\^(?:\\prime|\{{\\prime\}}))
        | \^(?P<power>[2T]|\{{(?:2|-1|T|\\top)\}}|\\top)(?P<subscript>_(?:{group}|\\?\w+))
        | \\(?:text[a-z]*|mbox)\ *\{{(?P<phrase>\ *\w(?:\w|\\_)*+[-\ ]++\w[^{{}}"\n]*)\}}
        | \\(?P<accent>{"|".join(ACCENTS)}){end}\ *
            (?P<accented>{letter}|\{{\ *(?:{letter}|\\{font}\{{{letter}\}})\ *\}})
        | (?P<font>\\{font}{end}\ *\{{?\ *)
        | (?P<font_group>\{{\ *\\(?:bf|rm|it|cal|sf|tt|displaystyle|textstyle){end}\ *
            | \{{(?=\\{font}{end}\ *(?:{letter}|{group})\ *\}}(?!\ *[/{{])))
        | (?P<fraction>\\[dt]?frac\ *\{{)
        | \\[dt]?frac\ *(?P<numerator>\d)
        | (?P<brace>\{{)
        | \\(?P<command>[A-Za-z]+|[^\n])
        """,
        re.VERBOSE,
    )
