"""Every diagnostic and each command's text, pinned beside its source in tests/snapshots/.

A case is a line `=== FILE  a title`, the text of that file, and then commands, each a line
`$ pgmdsl …` over what it prints. A case with no command gets `check`. Its file stays for the cases
below it. To add or change a case, write its source and commands, run `pytest --update-snapshots`,
and read the difference.
"""

import difflib
import os
import re
import shlex
from pathlib import Path

import pytest
from running import run

FOLDER = Path(__file__).with_name("snapshots")
FILES = sorted(FOLDER.glob("*/*.txt"))


def fix_titles(words):
    """Text does not show them."""
    (log,) = run(*words, "--format=sarif").json["runs"]
    titles = (fix["description"]["text"] for r in log["results"] for fix in r.get("fixes", []))
    return "".join(f"[fix: {title}]\n" for title in titles)


def transcript(command):
    words = shlex.split(command)
    status, out, err = run(*words)
    err = err.replace(os.getcwd() + os.sep, "")
    fixes = fix_titles(words) if words[0] == "check" and status < 2 else ""
    ending = f"[exit {status}]\n" if status else ""
    return f"$ pgmdsl {command}\n{out}{err}{fixes}{ending}"


def cases(path):
    """Each one's header, file name, source and commands."""
    for case in re.split(r"^=== ", path.read_text("utf-8"), flags=re.MULTILINE)[1:]:
        header, _, body = case.partition("\n")
        name = header.split()[0]
        source, *shown = re.split(r"^\$ pgmdsl ", body, flags=re.MULTILINE)
        commands = [each.partition("\n")[0] for each in shown] or [f"check {name}"]
        yield header, name, source.rstrip("\n") + "\n", commands


def sources(folder):
    paths = (path for path in FILES if path.parent.name == folder)
    return [(name, source) for path in paths for _, name, source, _ in cases(path)]


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_snapshot(path, write, request):
    pieces = []
    for header, name, source, commands in cases(path):
        write(source, name)
        pieces += [f"=== {header}\n{source}", *map(transcript, commands)]
    found = "\n".join(pieces)
    if request.config.getoption("--update-snapshots"):
        path.write_text(found, "utf-8", newline="\n")
    pinned = path.read_text("utf-8")
    if found != pinned:
        lines = difflib.unified_diff(pinned.split("\n"), found.split("\n"), lineterm="", n=6)
        pytest.fail("\n".join(["if this is right, use --update-snapshots", *lines]), pytrace=False)


def test_every_rule_and_command_is_pinned():
    pinned = "".join(path.read_text("utf-8") for path in FILES)
    rules = re.findall(r"^## (\S+)$", run("rule", "--all").out, re.MULTILINE)
    commands = re.findall(r"^    (\w+)", run("--help").out, re.MULTILINE)
    assert rules and [code for code in rules if f"[{code}]: " not in pinned] == []
    assert {name for name in commands if f"$ pgmdsl {name}" not in pinned} == {"lsp", "completion"}
