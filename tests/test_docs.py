"""The manual's examples are true, and its links lead somewhere."""

import doctest
import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from running import problems

import pgmdsl
from pgmdsl.lint.settings import read_settings

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```$", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def shell(command):
    function = f'pgmdsl() {{ "{sys.executable}" -m pgmdsl "$@"; }}; '
    environment = os.environ | {"PYTHONUNBUFFERED": "1", "PYTHONIOENCODING": "utf-8"}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.run(function + command, shell=True, env=environment, **pipes).stdout.decode()


@pytest.mark.skipif(os.name != "posix", reason="the examples are for a POSIX shell")
@pytest.mark.parametrize(
    "page", [p for p in PAGES if p.stem != "rules"], ids=lambda page: page.stem
)
def test_examples(page, write):
    shutil.copytree(ROOT / "examples", "examples")
    names = {}
    for language, text in blocks(page):
        if language == "pgm" and (name := re.match(r"# (\w+\.pgm)\n", text)):
            write(text, name[1])
        elif language == "bugs":
            write(text, re.match(r"# (\S+)\n", text)[1])
        elif language == "pgm":
            assert problems(text) == []
        elif language == "console":
            for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE):
                assert shell(command) == shown
        elif language == "pycon":
            example = doctest.DocTestParser().get_doctest(text, names, page.name, None, 0)
            assert not doctest.DocTestRunner().run(example, clear_globs=False).failed
            names = example.globs
        elif language == "toml":
            assert read_settings(tomllib.loads(text)["tool"]["pgmdsl"], ".")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links(page):
    for target in re.findall(r'(?:\]\(|src=")([\w./#-]+)[)"]', page.read_text("utf-8")):
        path, _, anchor = target.partition("#")
        linked = page.parent / path if path else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]


def test_the_package_s_own_example():
    assert doctest.testmod(pgmdsl) == (0, 3)


def test_ci_runs_the_readme_s_test_command():
    command = (ROOT / ".ci/run").read_text("utf-8").splitlines()[-1]
    assert command in (ROOT / "README.md").read_text("utf-8").splitlines()


def test_every_package_is_in_the_wheel():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    found = [".".join(p.parent.relative_to(ROOT).parts) for p in ROOT.glob("pgmdsl/**/__init__.py")]
    assert sorted(project["tool"]["setuptools"]["packages"]) == sorted([*found, "pgmdsl_grammar"])
    assert project["project"]["version"] == pgmdsl.__version__
