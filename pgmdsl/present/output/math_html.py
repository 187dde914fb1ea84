"""Mathematics in the little HTML that browsers, Graphviz and Mermaid all understand.

Markup is escaped text with `<sub>`, `<sup>` and `<br/>`. Every label of a picture is markup.
"""

import html
from collections.abc import Iterable, Sequence

from pgmdsl.ground.notation import Notation
from pgmdsl.messages.wording import printable
from pgmdsl.program.terms import Counter, Index, Stretch, Term

_LONGEST_NAME = 80
# A label has one line, and XML has no way to hold the last two.
_SPELT_OUT = {ord(character): ascii(character)[1:-1] for character in "\n\ufffe\uffff"}


def escaped(text: str) -> str:
    return html.escape(printable(text).translate(_SPELT_OUT))


class Markup(Notation):
    follows_bugs = False

    def name(self, name: str) -> str:
        return self.term(Term.named(name))

    def word(self, word: str) -> str:
        return escaped(f"{word[:_LONGEST_NAME]}…" if len(word) > _LONGEST_NAME else word)

    def text(self, text: str) -> str:
        return escaped(text)

    def function(self, name: str) -> str:
        return escaped(name)

    def products(self, counters: Iterable[Counter]) -> str:
        return "".join(
            f"∏<sub>{self.word(c.name)}={self.index(c.low)}</sub><sup>{self.index(c.high)}</sup> "
            for c in counters
        )

    def _indices(self, term: Term, positions: Sequence[Index | Stretch]) -> str:
        texts = [self._position(position, ":") for position in positions]
        # An open slice begins with `<` or `>`.
        texts = [escaped(text[0]) + text[1:] if text[0] in "<>" else text for text in texts]
        # Graphviz has only one level of subscripts.
        return f"<sub>{','.join(texts).replace('<sub>', '[').replace('</sub>', ']')}</sub>"
