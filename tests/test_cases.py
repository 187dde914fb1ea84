"""Small models with their right answers, asked through the command line."""

import tomllib
from pathlib import Path

import pytest
from running import answer, run

FILES = sorted(Path(__file__).with_name("cases").glob("*.toml"))
CASES = [case for path in FILES for case in tomllib.loads(path.read_text("utf-8"))["case"]]


def as_sets(lists):
    return sorted(sorted(item.split() if isinstance(item, str) else item) for item in lists)


def triples(found):
    return sorted((collider, *sorted([one, other])) for one, collider, other in found)


def check_report(case, report):
    found = {
        "variables": lambda names: sorted(report["variables"]) == sorted(names.split()),
        "edges": lambda edges: sorted(map(">".join, report["edges"])) == sorted(edges.split()),
        "potentials": lambda scopes: as_sets(report["potentials"]) == as_sets(scopes),
        "v_structures": lambda vs: triples(report["v_structures"]) == triples(map(str.split, vs)),
        "moral_edges": lambda pairs: (
            as_sets(edge["between"] for edge in report["moralization"]["moral_edges"])
            == as_sets(pairs)
        ),
        "blankets": lambda blankets: all(
            sorted(report["blankets"][name]) == sorted(members.split())
            for name, members in blankets.items()
        ),
        "parameters": lambda counts: (
            [report["parameters"]["model"], report["parameters"]["full_joint"]] == counts
        ),
    }
    assert [key for key, is_right in found.items() if key in case and not is_right(case[key])] == []


@pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])
def test_case(case, write):
    path = write(case["source"], "m" + case.get("suffix", ".pgm"))
    diagnostics = answer("check", path)["diagnostics"]
    if "finds" in case:
        lines = [found["line"] for found in diagnostics if found["code"] == case["finds"]]
        assert lines and case.get("line", lines[0]) in lines
    else:
        assert [found for found in diagnostics if found["severity"] == "error"] == []
    if (report := run("report", path, "--format", "json")).status == 0:
        check_report(case, report.json)
    else:
        assert case.keys() <= {"name", "source", "suffix", "finds", "line", "refused"}
    for status, key in enumerate(["independent", "not_implied", "refused"]):
        for statement in case.get(key, []):
            assert run("query", path, statement).status == status, statement
    for name, members in case.get("blankets", {}).items():
        assert sorted(answer("blanket", path, name)["blankets"][name]) == sorted(members.split())
    for kind, count in case.get("listing", {}).items():
        assert len(answer("independences", path, "--kind", kind)["independences"]) == count
    if "lost" in case:
        assert len(answer("moralize", path, "--all")["lost"]) == case["lost"]
    if "junction" in case:
        tree = answer("junction", path)
        assert [tree["width"], tree["total_size"]] == case["junction"]
    for effect, sets in case.get("adjust", {}).items():
        result = run("adjust", path, *effect.split(), "--format", "json")
        assert (as_sets(result.json["sets"]), result.status) == (as_sets(sets), int(not sets))
    if "other" in case:
        result = run("diff", path, write(case["other"], "other.pgm"), "--format", "json")
        assert (result.json["equivalent"], not result.status) == (case["equivalent"],) * 2
