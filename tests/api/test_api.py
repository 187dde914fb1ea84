"""The Python API, against brute force."""

import pickle

import pytest
from graphs import minimal_among, names, questions, sketches
from hypothesis import given

import pgmdsl

SPRINKLER = "P(rain) P(sprinkler) P(wet | rain, sprinkler) P(slippery | wet)"


def numbered(statements):
    return sorted(
        (*sorted([int(x[0][1:]), int(y[0][1:])]), sorted(int(name[1:]) for name in z))
        for x, y, z in statements
    )


def rows(statements):
    return sorted((x, y, sorted(z)) for x, y, z in statements)


@given(questions())
def test_verdicts(question):
    sketch, *sets = question
    model, truth = pgmdsl.parse(sketch.source()), sketch.separation()(*sets)
    x, y, z = ([f"v{node}" for node in nodes] for nodes in sets)
    for _ in range(2):
        assert model.independent(x, y, given=z) == truth
        assert model.independent(x[0], y[0], z) == sketch.separation()(
            sets[0][:1], sets[1][:1], sets[2]
        )
    explanation = model.query(f"{names(sets[0])} ⊥ {names(sets[1])} | {names(sets[2])}")
    assert bool(explanation) == truth == (explanation.path is None)
    assert not explanation.change or model.independent(*explanation.change.statement)
    assert model.independent(x, y, z, moral=True) == sketch.moral().separation()(*sets)


@given(sketches(most=6))
def test_listings_and_losses(sketch):
    model, truth = pgmdsl.parse(sketch.source()), sketch.statements()
    assert numbered(model.independences("all")) == rows(truth)
    minimal = [
        (x, y, z)
        for x, y, z in truth
        if z in minimal_among({s[2] for s in truth if s[:2] == (x, y)})
    ]
    assert numbered(model.independences("every-minimal")) == rows(minimal)
    lost, loss = truth - sketch.moral().statements(), model.moralization()
    assert numbered(loss.lost()) == rows(lost)
    assert all(
        row in rows(lost) and row in rows(minimal)
        for row in numbered(e.lost for e in loss.moral_edges)
    )
    needing = list(loss.needs_more())
    assert all(model.independent(*kept, moral=True) for _, kept in needing)
    touched = numbered([edge.lost for edge in loss.moral_edges] + [pair.lost for pair in needing])
    assert [row[:2] for row in touched] == sorted({statement[:2] for statement in lost})


@given(sketches(least=4, most=4), sketches(least=4, most=4))
def test_differences(old, new):
    found = pgmdsl.parse(old.source()).diff(pgmdsl.parse("\n".join(new.source().split("\n")[::-1])))
    assert found.equivalent == (old.statements() == new.statements())
    gained, lost = numbered(found.gained()), numbered(found.lost())
    assert all(row in rows(new.statements() - old.statements()) for row in gained)
    assert all(row in rows(old.statements() - new.statements()) for row in lost)
    assert bool(gained or lost) == any(map(list, found.nearest())) == (not found.equivalent)


@pytest.mark.parametrize(
    "question",
    [
        ("rain", "sprinklr"),
        ("rain", "sprinkler", ["wett"]),
        ("rain", "rain"),
        ("rain", "wet", ["wet"]),
        ([], "wet"),
        ("rain", "sprinkler", [3]),
        ("rain", "sprinkler", ""),
        ("rain", "sprinkler", None),
        ("rain", "not sprinkler"),
        ("rain", "sprinkler ⊥ wet"),
    ],
)
def test_a_malformed_question_raises(question):
    model = pgmdsl.parse(SPRINKLER)
    assert model.independent("rain", "sprinkler")
    for ask in model.independent, model.explain:
        with pytest.raises(pgmdsl.QuestionError):
            ask(*question)


def test_a_name_is_not_taken_for_its_letters():
    model = pgmdsl.parse("P(a) P(b) P(x) P(y) P(ab | x, y)")
    assert model.independent("x", "y", ["a", "b"]) and not model.independent("x", "y", "ab")
    assert not model.independent("x", "y", iter(["ab"]))


def test_bad_source_raises_with_its_diagnostics():
    with pytest.raises(pgmdsl.ModelError, match="did you mean rain") as raised:
        pgmdsl.parse("P(rain)\nP(wet | rian)")
    assert [(d.code, d.line, d.column) for d in raised.value.diagnostics] == [
        ("undefined-variable", 2, 9)
    ]
    assert pickle.loads(pickle.dumps(raised.value)).diagnostics == raised.value.diagnostics


def test_results_print_as_mathematics():
    model = pgmdsl.parse(SPRINKLER)
    assert str(model) == SPRINKLER
    assert list(map(str, model.independences()))[:2] == [
        "rain ⊥ sprinkler",
        "rain ⊥ slippery | wet",
    ]
    assert list(map(str, model.v_structures())) == ["rain → wet ← sprinkler"]
    assert "rain → wet ← sprinkler" in str(model.explain("rain", "sprinkler", "wet"))
    assert str(model.moralization()) == "rain — sprinkler (parents of wet) loses rain ⊥ sprinkler"
    assert str(model.adjust("rain", "slippery")) == "control for nothing"
    assert model.full_conditional("rain") == "P(rain | rest) ∝ P(rain) P(wet | rain, sprinkler)"
    assert model.report().to_dict()["v_structures"] == [["rain", "wet", "sprinkler"]]


def test_results_cannot_be_changed():
    model = pgmdsl.parse(SPRINKLER)
    for result, name in [
        (model, "variables"),
        (model.explain("rain", "wet"), "independent"),
        (next(model.independences()), "given"),
        (model.junction_tree(), "cliques"),
        (model.moralization(), "moral_edges"),
        (model.adjust("rain", "wet"), "optimal"),
        (model.diff(model), "equivalent"),
    ]:
        with pytest.raises(AttributeError):
            setattr(result, name, ())


def test_constants_and_families():
    model = pgmdsl.parse("P(q[1])\nfor t in 2..T: P(q[t] | q[t-1])", constants={"T": 60_000})
    assert model.blanket("q[T]") == {"q_59999"}
    assert model.blanket(["q_2", "q₃"]) == {"q_1", "q_4"}
    assert model.separator("q[1..3]", "q[5..9]") == ("q_4",)
    with pytest.raises(pgmdsl.PgmError, match="no constant"):
        pgmdsl.parse("P(a)", constants={"T": 3})
