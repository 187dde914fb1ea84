"""The factorization as an `align*` equation, with its author's products if it has any."""

import re
from collections.abc import Iterator
from itertools import groupby

from pgmdsl.formats.writing.export import Export
from pgmdsl.ground.notation import Latex
from pgmdsl.ground.variables import Variables

_LINE_WIDTH = 56  # in characters as typeset, roughly


def write(export: Export) -> str:
    export.require()
    export.keep_only("inputs")
    model = export.model
    latex = Latex(model, is_abridged=False)
    left = _arguments(latex, model.variables)
    if model.inputs:
        left += latex.bar + _arguments(latex, model.inputs)
    terms = [r"\frac{1}{Z}"] if model.potentials else []
    terms += _products(latex) if model.is_indexed else _factors(export, latex)
    lines = [[terms[0]]]
    for term in terms[1:]:
        if sum(map(_width, [*lines[-1], term])) > _LINE_WIDTH:
            lines.append([])
        lines[-1].append(term)
    right = " \\\\\n  &\\quad \\times ".join(map(latex.gap.join, lines))
    start = f"  p({left}) &= "
    if _width(left) > _LINE_WIDTH // 3:
        start = f"  &p({left}) \\\\\n  &= "
    valued = model.program.known.sizes if model.program else {}
    sizes = "".join(f"% {name} = {value}\n" for name, value in valued.items())
    return f"{sizes}\\begin{{align*}}\n{start}{right}\n\\end{{align*}}\n"


def _width(text: str) -> int:
    return len(re.sub(r"\\[A-Za-z]+", ".", re.sub(r"\\text|[{}_^]", "", text)).replace("  ", " "))


def _arguments(latex: Latex, variables: Variables) -> str:
    """A family goes by its bare name in an indexed model. A long list is a dot."""
    names = variables.names
    if latex.model.is_indexed:
        pairs = zip(variables.family_of, names)
        names = tuple({family.stem if family.is_regular else name: 0 for family, name in pairs})
    listed = ", ".join(map(latex.name, names[: _LINE_WIDTH + 1]))
    return listed if _width(listed) <= _LINE_WIDTH else r"\cdot"


def _factors(export: Export, latex: Latex) -> Iterator[str]:
    for part in export.parts:
        if getattr(part.factor.site, "pieces", ()):
            yield latex.factor(part.factor)
        else:
            function = "P" if part.factor.function == "~" else part.factor.function
            yield latex.call(function, part.heads, part.rest + part.inputs)


def _products(latex: Latex) -> Iterator[str]:
    """A product that other factors follow gets brackets, to show where it ends."""
    groups = [(c, list(fs)) for c, fs in groupby(latex.model.factors, lambda f: f.counters)]
    for place, (counters, factors) in enumerate(groups):
        texts = list(map(latex.factor, factors))
        if not counters:
            yield from texts
            continue
        text = latex.products(counters) + latex.gap.join(texts)
        yield text if place == len(groups) - 1 else rf"\left[ {text} \right]"
