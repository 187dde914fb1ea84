"""No command loses a file, or part of one."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from running import run

from pgmdsl.diagnostics import PgmError
from pgmdsl.workspace.files import read_source, rewrite

pytestmark = pytest.mark.skipif(os.name != "posix", reason="a shell, permissions and links")

UNTIDY = "# my notes\nlet n = 3\nP(a)  P(b|a)\n"
WRITERS = [
    ["format", "m.pgm"],
    ["check", "--fix", "m.pgm"],
    ["convert", "other.pgm", "-o", "m.pgm"],
    ["draw", "other.pgm", "--to", "dot", "-o", "m.pgm"],
]


def shell(line):
    line = line.replace("pgmdsl", f'"{sys.executable}" -m pgmdsl')
    return subprocess.run(line, shell=True, capture_output=True, text=True)


@pytest.mark.parametrize(
    "line",
    [
        "pgmdsl convert - -o m.pgm < m.pgm",
        "pgmdsl draw - --to dot -o link.pgm < m.pgm",
        "pgmdsl convert link.pgm -o m.pgm",
        "cat m.pgm | pgmdsl convert - -o m.pgm",
        "cat m.pgm | pgmdsl draw /dev/stdin --to dot -o m.pgm",
    ],
)
def test_the_input_is_never_the_output(line, write):
    Path("link.pgm").symlink_to(write(UNTIDY))
    result = shell(line)
    assert result.returncode == 2 and "is the input" in result.stderr
    assert Path("m.pgm").read_text() == UNTIDY


def test_a_pipe_may_replace_another_file_and_repeat_itself(write):
    write(UNTIDY)
    assert shell("echo 'P(z)' | pgmdsl convert - -o m.pgm").returncode == 0
    assert shell("cat m.pgm | pgmdsl convert - -o m.pgm").returncode == 0
    assert Path("m.pgm").read_text() == "P(z)\n"


def test_standard_output_by_name_is_added_to(write):
    write("P(z)")
    assert shell(f"pgmdsl convert m.pgm -o /dev/stdout >> {write('old ', 'log')}").returncode == 0
    assert Path("log").read_text() == "old P(z)\n"


@pytest.mark.parametrize("words", WRITERS, ids=lambda words: words[0])
@pytest.mark.parametrize("reason", ["hard links", "read-only"])
def test_a_protected_file_is_left_alone(words, reason, write):
    write("P(z)\n", "other.pgm")
    path = Path(write(UNTIDY))
    if reason == "read-only":
        path.chmod(0o444)
    else:
        os.link(path, "twin")
    before = path.stat().st_ino, sorted(os.listdir())
    result = run(*words)
    assert result.status == 2 and reason in result.err
    assert path.read_text() == UNTIDY and (path.stat().st_ino, sorted(os.listdir())) == before


def test_a_protected_file_is_still_checked_and_holds_up_no_other(write):
    Path(write(UNTIDY, "a.pgm")).chmod(0o444)
    Path(write("P(a)\n", "tidy.pgm")).chmod(0o444)
    write(UNTIDY, "b.pgm")
    result = run("check", "--fix", "--format=concise")
    assert result.out.startswith("a.pgm:2:5: warning[unused]") and "1 fixed" in result.err
    assert run("format", "tidy.pgm").status == 0


@pytest.mark.skipif(os.name == "posix" and os.geteuid() != 0, reason="only root gives files away")
def test_the_owner_stays(write):
    os.chown(write(UNTIDY), 1234, 5678)
    assert run("format").status == 0
    assert (os.stat("m.pgm").st_uid, os.stat("m.pgm").st_gid) == (1234, 5678)


def test_a_rewritten_file_is_newer(write):
    os.utime(write(UNTIDY), (1000, 1000))
    assert run("format").status == 0 and os.stat("m.pgm").st_mtime > 1000


def test_a_save_in_the_meantime_is_kept(write):
    source = read_source(write(UNTIDY))
    write("P(new)")
    with pytest.raises(PgmError, match="has changed"):
        rewrite(source, "P(a)")
    assert Path("m.pgm").read_text() == "P(new)"
