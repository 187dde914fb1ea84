"""Roles, names and layout, which a conversion keeps or refuses to lose."""

from decimal import Decimal

import networkx as nx
import pytest
from formats.test_samples import arrows, cells, load
from running import run

import pgmdsl
from pgmdsl import formats
from pgmdsl.diagnostics import PgmError
from pgmdsl.formats import libraries

STUDY = """\
P(u) P(z) P(exposure | u, z) P(y | exposure, u) P(s | y) P(o | y)
latent u
observed o
exposure exposure
outcome y
adjusted z, o
selected s
"""
CHINESE = """\
var 年龄: {"年轻", "很 老"}
var "node 血压": {"高", "低;}"}
P(年龄) = {0.3, 0.7}
P("node 血压" | 年龄) = {
  "年轻": 0.1, 0.9
  "很 老": 0.6, 0.4
}
latent 年龄
"""
DRAWN = r"""dag {
x [exposure,label="A \"big\" R&amp;D\\cause",pos="-1.250,0.5"]
y [pos="2,0"]
x -> y [pos="0.1,-3"]
}
"""
WITH_PROPERTIES = ["bif", "xmlbif", "net", "xdsl"]


def roles(model):
    return {role: set(map(model.name, holders)) for role, holders in model.roles.items() if holders}


def again(model, format):
    return load(formats.write(format, model, uniform=format in WITH_PROPERTIES).text, format)


@pytest.mark.parametrize("format", ["pgm", "dagitty", "dot", "gml", *WITH_PROPERTIES])
def test_every_role_survives(format):
    assert len(roles(load(STUDY))) == 6
    assert roles(again(load(STUDY), format)) == roles(load(STUDY))


@pytest.mark.parametrize("library", ["networkx", "pgmpy", "pyagrum"])
@pytest.mark.parametrize("source", [STUDY, "ψ(a, b) ψ(b, c)\nlatent a\nselected b"], ids=["d", "u"])
def test_every_role_survives_a_library(library, source):
    pytest.importorskip(library)
    options = {} if library == "networkx" else {"uniform": True}
    theirs = getattr(libraries, f"to_{library}")(load(source), **options)
    assert roles(getattr(libraries, f"from_{library}")(theirs).model) == roles(load(source))


def test_pgmpy_knows_the_roles_by_its_own_names():
    readwrite = pytest.importorskip("pgmpy.readwrite")
    network = libraries.to_pgmpy(load(STUDY), uniform=True)
    assert (network.latents, network.exposures, network.outcomes) == ({"u"}, {"exposure"}, {"y"})
    assert set(network.get_role("adjustment")) == {"z", "o"}
    assert roles(load(str(readwrite.BIFWriter(network)), "bif")) == roles(load(STUDY))


@pytest.mark.parametrize("format", ["uai", "modelstring"])
@pytest.mark.parametrize("role", ["latent", "adjusted", "selected"])
def test_a_conversion_that_would_change_an_answer_is_refused(format, role):
    model = load(f"P(a) P(b | a)\n{role} a")
    with pytest.raises(PgmError, match=f"a is {role}.*--drop-roles"):
        formats.write(format, model, uniform=True)
    notes = formats.write(format, model, uniform=True, drop_roles=True).notes
    assert f"roles ({role})" in notes[0]


def test_roles_are_dropped_only_when_asked(tmp_path):
    (path := tmp_path / "m.pgm").write_text("P(a) P(b | a)\nlatent a")
    assert "--drop-roles" in run("convert", path, "--to", "modelstring").err
    assert run("convert", path, "--to", "modelstring", "--drop-roles").out == "[a][b|a]\n"


@pytest.mark.parametrize(
    ("value", "expected"),
    [("no", {"latent": {"u"}}), ("False", {"latent": {"u"}}), ("yes", {})],
)
def test_dowhy_says_whether_a_variable_was_measured(value, expected):
    graph = nx.DiGraph([("u", "x")])
    graph.nodes["u"]["observed"] = value
    models = [
        libraries.from_networkx(graph).model,
        load("\n".join(nx.generate_gml(graph)), "gml"),
        load(f'digraph {{ u [observed="{value}"]; u -> x }}', "dot"),
        load(f'dag {{ u [observed="{value}"]; u -> x }}', "dagitty"),
    ]
    assert [roles(model) for model in models] == [expected] * 4


@pytest.mark.parametrize(
    ("format", "text", "expected"),
    [
        ("dot", "digraph { node [observed=no] u -> x; x [observed=yes] }", {"latent": {"u"}}),
        ("dot", 'digraph { U [label="Unobserved Confounders"] U -> x }', {"latent": {"U"}}),
        ("dot", "digraph { u [unobserved] x [latent=no] }", {"latent": {"u"}}),
        ("dagitty", "dag { z [a] s [s] }", {"adjusted": {"z"}, "selected": {"s"}}),
        ("dagitty", "u AU @1,1\ns S", {"adjusted": {"u"}, "latent": {"u"}, "selected": {"s"}}),
    ],
)
def test_spellings_of_roles(format, text, expected):
    assert roles(load(text, format)) == expected


def test_dowhy_is_told_what_is_hidden():
    graph = nx.parse_gml(formats.write("gml", load(STUDY)).text)
    assert graph.nodes["u"]["observed"] == "no"
    assert {f"{a}>{b}" for a, b in graph.edges} == arrows(load(STUDY))


@pytest.mark.parametrize("format", WITH_PROPERTIES)
def test_names_that_a_format_cannot_hold_come_back(format):
    model, back = load(CHINESE), again(load(CHINESE), format)
    assert (arrows(back), cells(back), roles(back)) == (arrows(model), cells(model), roles(model))


@pytest.mark.parametrize("format", WITH_PROPERTIES)
def test_other_programs_load_the_properties(format, tmp_path):
    agrum, readwrite = pytest.importorskip("pyagrum"), pytest.importorskip("pgmpy.readwrite")
    path = tmp_path / f"model.{format.replace('xmlbif', 'bifxml')}"
    path.write_text(formats.write(format, load(CHINESE)).text, "utf-8")
    assert agrum.loadBN(str(path)).sizeArcs() == 1
    network = getattr(readwrite, f"{format.upper()}Reader")(str(path)).get_model()
    assert network.check_model() and len(network.edges) == 1


def test_an_old_name_never_merges_variables_or_outlives_a_renaming():
    text = 'dag { v [pgmdsl_name="v:年"] copy [pgmdsl_name="v:年"] v -> copy }'
    assert arrows(load(text, "dagitty")) == {"年>copy"}
    assert arrows(load('dag { v [pgmdsl_name="v:w"] v -> w }', "dagitty")) == {"v>w"}


def test_dagitty_keeps_its_layout():
    assert formats.write("dagitty", load(DRAWN, "dagitty")) == (DRAWN, [])
    legacy = load("x E @-1.5,2\ny O @0,1\n\nx y @3,4", "dagitty")
    assert formats.write("dagitty", legacy).text.splitlines()[1:4] == [
        'x [exposure,pos="-1.5,2"]',
        'y [outcome,pos="0,1"]',
        'x -> y [pos="3,4"]',
    ]


@pytest.mark.parametrize("format", ["dot", "gml"])
def test_labels_and_positions_are_carried(format):
    model = load(DRAWN, "dagitty")
    back = again(model, format).appearance
    assert back[0] == model.appearance[0]
    assert (back[0].position, back[1].position) == ((Decimal("-1.25"), Decimal("0.5")), (2, 0))


def test_up_is_down_in_graphviz():
    assert 'pos="-1.250,-0.5!"' in formats.write("dot", load(DRAWN, "dagitty")).text


def test_layout_that_is_left_out_is_noted():
    with pytest.warns(UserWarning, match="labels and positions"):
        pgmdsl.parse(DRAWN, format="dagitty").convert("pgm")


@pytest.mark.parametrize("command", [["convert"], ["draw", "--unrolled"]])
@pytest.mark.parametrize(("children", "is_noted"), [(50, False), (51, True)])
def test_mermaid_has_a_limit_on_edges(command, children, is_noted, tmp_path):
    path = tmp_path / "m.pgm"
    path.write_text(f"for i in 1..10: P(x[i])\nfor j in 1..{children}: P(y[j] | x)")
    result = run(*command, path, "--to", "mermaid")
    assert result.out.startswith("flowchart")
    assert ("over 500 edges" in result.err) == is_noted
