"""Says why a statement could not be parsed, in the user's terms."""

import re
import unicodedata

from lark import UnexpectedInput, UnexpectedToken

from pgmdsl.diagnostics import Fault
from pgmdsl.syntax import advice
from pgmdsl.syntax.advice import Advice
from pgmdsl.syntax.spelling import Spelling
from pgmdsl.syntax.symbols import STRAY

_BOUND = r"(?:\{(?:[^{}]|\{[^{}]*\})*+\}|\w)"
_BOTH_BOUNDS = rf" *(?:_\{{[^{{}}]*=|\^{_BOUND} *_\{{[^{{}}]*=|_\{{[^{{}}]* in [^{{}}]*(?:\.\.|:))"

# Wherever one of these stands, it is the likely cause.
_ANYWHERE = [
    (r"^for *\(\w+ in |^(?:model|data|parameters) *\{", advice.PROGRAM),
    (r"= *\{[^}]*[0-9] *(?P<at>%)", advice.PERCENT),
    (r"∑|\bΣ_(?:\w+|\{[^{}]*\}) +\w+\(|\bsum(?:_\S+| over\b)", advice.SUM),
    (r"∫|\\i+nt\b", advice.INTEGRAL),
    (r"<?-+>|<-+|(?<=\w) *-- *(?=\w)", advice.ARROW),
    (rf"∏(?!{_BOTH_BOUNDS})|\b(?:Π|prod)_\w+ +\w+\(", advice.UNBOUNDED_PRODUCT),
    (r"∏ *_\{[^{}]*=[^{}.:]*\}(?! *\^)(?= *\w+\()", advice.UNBOUNDED_PRODUCT),
    (r"(?<!\w)(?:log|ln) +\w+\(", advice.LOGARITHM),
    (r"^[^~]*?(?<![\w(|])(?P<at>exp\b|e\^)", advice.EXPONENTIAL),
    (
        r"\) *,? *\(?(?:for +(?:all +)?|\\forall *)?(?P<at>\w+ *(?:=| in )[^=|~()]*\.\.)",
        advice.TRAILING_RANGE,
    ),
    (r"~.*\).*(?P<at>~)", advice.ONE_A_LINE),
    (r"^[^~(]*\|[^~]*(?P<at>=)[^~]*~", advice.EVENT),
]

# These are tried at the place where reading stopped, with what came just before it.
_AT_THE_PLACE = [
    (r"", r"%|//|/\*", advice.COMMENT),
    (r"[)\]}*,]", r",? *\.\.\.", advice.ELLIPSIS),
    (r"[)\]}]", r"/", advice.RATIO),
    (r"[=∝{]", r"\{?1\}? */", advice.RATIO),
    (r"= *[\[({]\s*", r"[0-9.]", advice.TABLE),
    (r"\b(?:P|p|Pr)\[[^][]*\]", r"", advice.SQUARE_CALL),
    (r"[)\]}]", r"[-+]", advice.SUM),
    (r"[)\]}]", r"\^", advice.POWER_OF_FACTOR),
    (r"\w\^?\{?", r"\^|\*", advice.SUPERSCRIPT),
    (r"\w", r"-\w", advice.HYPHEN),
    (r"\);", r"", advice.ONE_A_LINE),
    (r"\)", r";", advice.ONE_A_LINE),
]

_EXPECTED = {
    "INDEPENDENT": "`⊥` or `_|_`",
    "RPAR": "`)`",
    "RSQB": "`]`",
    "RBRACE": "`}`",
    "COLON": "`:`",
    "PLAIN_FACTOR": "a factor such as `P(a | b)`",
    "NUMBERS": "a number",
    "STATE": "a state",
    "IN": "`in`",
    "COMMA": "`,`",
    "EQUAL": "`=`",
    "NAME": "a name",
}
_FORMS = {
    "for": "for t in 2..T: P(x[t] | x[t-1])",
    "let": "let T = 100",
    "var": "var rain: {yes, no}`, `var q: 5` or `var height: real",
    "assert": "assert a ⊥ b | c, d",
    "latent": "latent a, b",
    "observed": "observed a, b",
    "input": "input a, b",
}


def failure_place(error: UnexpectedInput, text: str) -> int:
    if isinstance(error, UnexpectedToken) and error.token.type == "$END":
        return len(text)
    place = error.pos_in_stream or 0
    return len(text) - len(text[place:].lstrip(" \n"))


def unfinished(spelling: Spelling, end: int, opened: list[int]) -> Fault:
    """For a statement that stops at `end` with a bracket open or after an operator."""
    if opened:
        bracket = spelling.text[opened[-1]]
        closer = {"(": ")", "[": "]", "{": "}"}[bracket]
        span = spelling.span(opened[-1], opened[-1] + 1)
        return Fault("syntax", f"this `{bracket}` is never closed", span, f"add `{closer}`")
    message = "this line is unfinished, and the next does not continue it"
    return Fault("syntax", message, spelling.span(end - 1, end), "finish it, or drop its last sign")


def explain(
    spelling: Spelling, start: int, end: int, error: UnexpectedInput, is_question: bool = False
) -> Fault:
    """For the statement at `start`, read up to `end`."""
    whole = spelling.text[start:end]
    place = min(failure_place(error, whole), len(whole))
    # A window keeps the search quick on a very long line.
    offset = max(place - 300, 0)
    text = re.sub(r'"[^"\n]*"', lambda quoted: "x" * len(quoted[0]), whole[offset : place + 300])
    start, place = start + offset, place - offset
    word = re.compile(r"\\?\w+|\S|").match(text, place)
    assert word
    span = spelling.span(start + place, start + word.end())
    if text[place:].startswith(("%", "//")) or not is_question:
        for pattern, known in _ANYWHERE * (not text.startswith(("%", "//"))):
            if found := re.search(pattern, text):
                at = found.span(found.lastgroup or 0)
                return known.at(spelling.span(start + at[0], start + at[1]))
    for before, after, known in _AT_THE_PLACE:
        if re.search(rf"(?:{before}) *\Z", text[:place]) and re.match(after, text[place:]):
            return known.at(span)
    typed = spelling.source[span.start : span.end]
    form = "a ⊥ b | c, d" if is_question else _FORMS.get(whole.partition(" ")[0])
    return (_odd_word(word[0], typed, text[:place]) or _expected(error, typed, form)).at(span)


def _odd_word(word: str, typed: str, before: str) -> Advice | None:
    quoting = 'a name with other characters goes in double quotes: "x.1"'
    if word.startswith("\\"):
        help = "write it in plain text, and expand your own macros"
        return Advice(f"`{typed}` is not a LaTeX command that a factorization can use", help)
    if word == '"':
        return Advice("this quote is empty or never closed", "a quoted name stays on one line")
    if word == STRAY:
        name = unicodedata.name(typed[0], "").lower() or "control character"
        return Advice(f"unexpected character U+{ord(typed[0]):04X} ({name})", quoting)
    if word in (")", "]", "}") and sum(map(before.count, "([{")) <= sum(map(before.count, ")]}")):
        return Advice(f"this `{typed}` closes nothing", "remove it, or add its opening bracket")
    if word == "⊥" and not before.startswith("assert "):
        return Advice("a statement of independence starts with `assert`", "write `assert a ⊥ b`")
    if word[:1].isdigit() and before.endswith("(") and re.search(r"\) *\(\Z", before):
        return Advice("an equation's number is not part of the model", "remove it, or put # first")
    if word and word in ".<>!?" and before[-1:].isalnum():
        return Advice(f"a name cannot hold `{typed}`", quoting)
    return None


def _expected(error: UnexpectedInput, typed: str, form: str | None) -> Advice:
    allowed = getattr(error, "accepts", None) or getattr(error, "allowed", None) or set()
    if "TILDE" in allowed:
        wanted = ["`(` and the factor's variables", "`~` and a distribution"]
    else:
        wanted = [text for name, text in _EXPECTED.items() if name in allowed]
        if "PLAIN_FACTOR" in allowed or "RPAR" in allowed:
            wanted = [text for text in wanted if text not in ("a name", "`=`")]
    found = f"`{typed[:40]}`" if typed else "the end of the statement"
    message = (
        f"expected {' or '.join(wanted[:3])}, found {found}"
        if wanted
        else f"unexpected {found.removeprefix('the ')}"
    )
    return Advice(message, f"the form is `{form}`" if form else "")
