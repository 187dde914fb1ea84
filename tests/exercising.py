"""All that must hold of any text at all."""

import contextlib
import warnings
from itertools import islice

import pgmdsl
from pgmdsl.syntax.formatter import format_source

ASKED = pgmdsl.parse("input θ\nP(x_1) P(x_2 | x_1) P(x_3 | x_2) P(y | x, θ)")


def structure(model):
    return len(model.variables), len(model.edges), len(model.v_structures())


def exercise(text, format="pgm"):
    """It gets diagnostics or answers, and survives formatting and conversion."""
    codes = [found.code for found in pgmdsl.check(text, format=format)]
    if format == "pgm" and (formatted := format_source(text)) is not None:
        assert format_source(formatted) == formatted
        assert sorted(found.code for found in pgmdsl.check(formatted)) == sorted(codes)
    with warnings.catch_warnings(action="ignore"):
        try:
            model = pgmdsl.parse(text, format=format)
        except pgmdsl.ModelError as error:
            assert error.diagnostics
            return
        assert str(model.report())
        for name in islice(model.variables, 3):
            assert model.full_conditional(name, latex=True)
        with contextlib.suppress(pgmdsl.PgmError):
            written = model.convert("pgm")
            assert not {"syntax", "cycle"} & {found.code for found in pgmdsl.check(written)}
            assert structure(pgmdsl.parse(written)) == structure(model)


def exercise_question(text):
    for ask in ASKED.query, ASKED.blanket:
        with contextlib.suppress(pgmdsl.QuestionError):
            ask(text)
