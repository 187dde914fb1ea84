"""Timing, in this process and of whole processes."""

import gc
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

PGMDSL = [sys.executable, "-m", "pgmdsl"]

# A child's peak memory starts from its parent's, so a small process does the launching.
_LAUNCHER = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(time.perf_counter() - start, usage.ru_maxrss, status, file=sys.stderr)
"""


class Row(NamedTuple):
    work: str
    ours: str
    peer: str
    ratio: str
    target: str
    is_met: bool


class Run(NamedTuple):
    seconds: float
    megabytes: float
    status: int
    output: str


def corpus():
    if not os.environ.get("PGMDSL_CORPUS"):
        sys.exit("set PGMDSL_CORPUS to the folder that holds networks/")
    return Path(os.environ["PGMDSL_CORPUS"]) / "networks"


def duration(seconds):
    for unit, scale in ("s", 1), ("ms", 1e3), ("µs", 1e6):
        if seconds * scale >= 1 or unit == "µs":
            value = seconds * scale
            return f"{value:,.0f} {unit}" if value >= 100 else f"{value:.3g} {unit}"
    raise AssertionError


def faster(work, ours, peer, theirs, target):
    ratio = theirs / ours
    shown = f"{ratio:,.0f}×" if ratio >= 100 else f"{ratio:.3g}×"
    return Row(
        work, duration(ours), f"{peer} {duration(theirs)}", shown, f"{target:,}×", ratio >= target
    )


def within(work, seconds, limit):
    return Row(work, duration(seconds), "", "", f"under {duration(limit)}", seconds <= limit)


def best(work, prepare=lambda: None, repeats=9):
    """The least time of `work` on something freshly prepared, and its last result."""
    times = []
    for _ in range(repeats):
        subject = prepare()
        gc.collect()
        start = time.perf_counter()
        result = work(subject)
        times.append(time.perf_counter() - start)
    return min(times), result


def process(command):
    with tempfile.TemporaryFile() as output:
        launch = [sys.executable, "-S", "-c", _LAUNCHER, *map(str, command)]
        report = subprocess.run(launch, stdout=output, stderr=subprocess.PIPE).stderr.split()
        output.seek(0)
        text = output.read(10**6).decode(errors="ignore")
    return Run(float(report[-3]), int(report[-2]) / 1024, int(report[-1]), text)


def side_by_side(commands, repeats):
    """The quickest run of each, taking turns so that a busy moment hurts all alike."""
    rounds = [[process(command) for command in commands] for _ in range(repeats)]
    assert all(run.status == 0 for runs in rounds for run in runs), rounds[0]
    return [min(runs) for runs in zip(*rounds)]


def python(script):
    return [sys.executable, "-c", script]
