"""No factor defines a name.

Every variable needs a conditional or a potential, and nothing becomes an input unless you say so.
Otherwise a typo would drop an edge and invent independences. The unsafe fixes correct a near miss,
add a prior, or declare an input. In an assertion, this error does not stop questions.

```pgm
P(rain) P(wet | rian)
```

```pgm
P(rain) P(wet | rain)
```
"""

from collections.abc import Iterator

from pgmdsl.diagnostics import Diagnostic, Edit, Fix
from pgmdsl.lint.context import Context
from pgmdsl.model.findings import Undefined, when
from pgmdsl.model.notation import quote
from pgmdsl.model.variables import split_name
from pgmdsl.syntax.spelling import Spelling
from pgmdsl.wording import nearest

# Each guess compares with every name, so a file of typos gets guesses only for the first.
_COMPARISONS = 5_000_000


def check(context: Context) -> Iterator[Diagnostic]:
    found = list(context.findings(Undefined))
    if not found:
        return
    tables = context.model.variables, context.model.inputs
    known = [shape % () for table in tables for shape in table.members if "_%d" not in shape]
    known += (stem % () for table in tables for stem in table.families)
    for place, finding in enumerate(found):
        yield _word(context, finding, known if place * len(known) < _COMPARISONS else [])


def _word(context: Context, finding: Undefined, known: list[str]) -> Diagnostic:
    name, span = quote(finding.name), finding.span
    message = f"no factor defines {name}{when(finding.instance)}"
    shape, key = split_name(finding.name)
    members = context.model.variables.members.get(shape) if key else None
    fixes = []
    if members:
        help = f"its family runs from {shape % min(members)} to {shape % max(members)}"
        if finding.instance and key < min(members):
            help += f": start the product one later, or add a factor for {name}"
    elif (stem := shape.rpartition("_")[0]) in context.model.variables.families:
        help = f"{stem % ()} is a family, and no loop here gives its index a value"
        return Diagnostic("undefined-variable", message, span, help)
    elif guess := _guess(finding.name, known):
        help = f"did you mean {quote(guess[1])}?"
        if context.typed(span).startswith(typed := quote(guess[0])):
            edit = Edit(span._replace(end=span.start + len(typed)), quote(guess[1]))
            fixes.append(Fix(f"change it to {quote(guess[1])}", (edit,)))
    elif finding.is_argument:
        help = f"if it is random, give it a factor: `P({name})`; if it is fixed: `input {name}`"
    else:
        help = ""
    if finding.is_argument:
        if key or Spelling(context.typed(span)).text.strip('" ') == finding.name:
            fixes.append(Fix(f"add the prior `P({name})`", (context.insertion(0, f"P({name})"),)))
        fixes.append(Fix(f"declare `input {name}`", (context.insertion(0, f"input {name}"),)))
    return Diagnostic(
        "undefined-variable", message, span, help, fixes=tuple(fixes) * context.is_fixable
    )


def _guess(name: str, known: list[str]) -> tuple[str, str] | None:
    """The misspelt part of a name, and what it may stand for."""
    shape, key = split_name(name)
    typed = shape.partition("_%d")[0] % () if key else name
    guess = nearest(typed, known) if known else None
    return (typed, guess) if guess and guess != typed else None
