"""The plain spelling of each LaTeX command and Unicode character."""

import unicodedata
from functools import cache

# Stands for a character that the language has no use for, so that no name takes it in.
STRAY = "\x7f"


def _each(keys: str, value: str) -> dict[str, str]:
    return dict.fromkeys(keys.split(), value)


_GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho "
    "sigma tau upsilon phi chi psi omega"
)
GREEK = dict(zip(_GREEK_NAMES.split(), "αβγδεζηθικλμνξοπρστυφχψω"))
GREEK |= {name.title(): letter.upper() for name, letter in GREEK.items()}

FUNCTIONS = frozenset(
    {"exp", "log", "ln", "sqrt", "sin", "cos", "tan", "tanh", "max", "min", "det", "logit"}
)

# Commands that become a word, and so must not fuse with the words around them.
WORDS = (
    GREEK
    | {name: name for name in (*FUNCTIONS, "Pr")}
    | {"varphi": "φ", "varepsilon": "ε", "vartheta": "ϑ", "varrho": "ϱ", "varsigma": "ς"}
    | {"varpi": "ϖ", "ell": "ℓ", "top": "T", "intercal": "T", "infty": "1e999"}
)

SIGNS = (
    _each("mid vert lvert rvert", "|")
    | _each("cdot times ast odot otimes circ bullet", "*")
    | _each("dots ldots cdots dotsc dotsb dotsm dotso", "...")
    | _each("perp bot Perp indep independent upmodels", "⊥")
    | _each("quad qquad enspace thinspace space , ; : > \\", " ")
    | _each("equiv triangleq coloneqq", "=")
    | _each("to rightarrow longrightarrow leftarrow gets", "->")
    | _each("emptyset varnothing", "{}")
    | _each("[ ] ( ) nonumber notag displaystyle textstyle", " ")
    | _each("! limits nolimits", "")
    | {"prod": "∏", "sum": "∑", "int": "∫", "propto": "∝", "sim": "~", "in": " in ", " ": " "}
    | {"lt": "<", "gt": ">", "le": "<=", "leq": "<=", "ge": ">=", "geq": ">=", "colon": ":"}
    | {"{": "{", "}": "}", "lbrace": "{", "rbrace": "}", "lbrack": "[", "rbrack": "]", "_": "_"}
    | {"nperp": "!⊥", "not": "!", "prime": "'", "bmod": "%"}
)

FONTS = (
    "mathbf|mathcal|mathrm|mathit|mathsf|mathtt|mathbb|mathscr|mathfrak|mathnormal|boldsymbol|bm|"
    "pmb|vec|operatorname|mathop|text|textrm|textit|textbf|textsf|texttt|textsc|mbox"
)

# An accent makes another name: `\hat x` is `x̂`.
ACCENTS = (
    _each("hat widehat", "\u0302")
    | _each("tilde widetilde", "\u0303")
    | _each("bar overline", "\u0304")
    | _each("dot", "\u0307")
)

_CHARACTERS = (
    _each("· ⋅ × ∙ • ∗ ✕ ⨯ ⊙ ⊗ ∘ @", "*")
    | _each("∣ │ ǀ ❘ 丨 ㅣ ︱", "|")
    | _each("− – ‐ ‑", "-")
    | _each("∼ 〜 ˜", "~")
    | _each("… ⋯", "...")
    | _each("⊥ ⟂ ⫫", "⊥")
    | _each("′ ’", "'")
    | _each("≡ ≜ ≔", "=")
    | _each("→ ⟶ ← ↔", "->")
    | _each("$ &", " ")
    | {sign: sign for sign in "∏∝∑∫"}
    | {"″": "''", "∈": " in ", "≤": "<=", "≥": ">=", "∕": "/", "⁄": "/", "∅": "{}", "∶": ":"}
    | {"、": ",", "。": ".", "【": "[", "】": "]", "ϕ": "φ", "ϵ": "ε", "⊤": "T", "∞": "1e999"}
    | {"ℓ": "ℓ", "ª": "ª", "º": "º"}
)


@cache
def plain_character(character: str) -> tuple[str, str]:
    """A character's plain spelling, and `_` or `^` if it is a subscript or superscript."""
    if character in _CHARACTERS:
        return _CHARACTERS[character], ""
    if character.isspace():
        return " ", ""
    if unicodedata.category(character) == "Cf":  # invisible
        return "", ""
    form, _, code = unicodedata.decomposition(character).partition(" ")
    script = {"<sub>": "_", "<super>": "^"}.get(form, "")
    is_wide_sign = form == "<wide>" and not character.isalnum()
    if (script or is_wide_sign or form == "<font>") and " " not in code:
        base = chr(int(code, 16))
        return (base if base.isascii() else plain_character(base)[0]), script
    return (character if f"x{character}".isidentifier() else STRAY), ""
