"""Runs the command line inside the test process, which is much quicker than a new one."""

import contextlib
import io
import json
from typing import NamedTuple

import pgmdsl
from pgmdsl import cli


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def run(*words):
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        try:
            status = cli.run(list(map(str, words)))
        except SystemExit as usage:
            status = usage.code
    return Result(status, out.getvalue(), err.getvalue())


def answer(*words):
    return run(*words, "--format", "json").json


def edges(source):
    return {f"{parent}>{child}" for parent, child in pgmdsl.parse(source).edges}


def problems(source):
    return [found for found in pgmdsl.check(source) if found.severity != "hint"]
