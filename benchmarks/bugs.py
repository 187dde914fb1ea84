"""`report` on BUGS models with their data, beside the time that JAGS and NIMBLE take to build them.

`jags` and `Rscript`, with the package nimble, must be on the PATH.
"""

import json
import random
import re
import shutil
import sys
from pathlib import Path

from benchmarks.measure import PGMDSL, faster, process, side_by_side

EXAMPLES = Path(__file__).parents[1] / "examples"

_OCCUPANCY = """model {
  for (k in 1:K) { a[k] ~ dnorm(mu.a, 1); b[k] ~ dnorm(mu.b, 1)
    for (i in 1:N) { logit(psi[i, k]) <- a[k] + slope * x[i]; z[i, k] ~ dbern(psi[i, k])
      for (j in 1:J) { logit(p[i, j, k]) <- b[k] + wind * w[i, j]
        y[i, j, k] ~ dbern(z[i, k] * p[i, j, k]) } } }
  mu.a ~ dnorm(0, 1); mu.b ~ dnorm(0, 1); slope ~ dnorm(0, 1); wind ~ dnorm(0, 1)
}"""
_NIMBLE = """
suppressMessages(library(nimble)); given <- new.env(); sys.source({data!r}, given)
given <- as.list(given); observed <- names(given) == {observed!r}
code <- str2lang(sub("model *", "", paste(readLines({model!r}), collapse = "\\n")))
seconds <- system.time(model <- suppressMessages(
  nimbleModel(code, given[!observed], given[observed], calculate = FALSE)))[["elapsed"]]
cat(seconds, length(model$getNodeNames(stochOnly = TRUE)))
"""


def _seedlings(n):
    draw, benches = random.Random(1), n // 10
    data = {"N": n, "J": benches, "bench": [1 + i % benches for i in range(n)], "sown": [20] * n}
    data |= {"light": [round(draw.random(), 6) for _ in range(n)]}
    data |= {"up": [draw.randint(0, 20) for _ in range(n)]}
    return "a hierarchical regression", (EXAMPLES / "seedlings.bug").read_text(), data, {}, "up"


def _newts(n, years=20):
    draw = random.Random(1)
    data = {"N": n, "T": years, "first": [draw.randint(1, years - 1) for _ in range(n)]}
    data["caught"] = [draw.randint(0, 1) for _ in range(n * years)]
    text = (EXAMPLES / "newts.jags").read_text()
    return "capture and recapture", text, data, {"caught": (n, years)}, "caught"


def _occupancy(n, visits=3, species=50):
    draw = random.Random(1)
    data = {"N": n, "J": visits, "K": species, "x": [round(draw.random(), 6) for _ in range(n)]}
    data["w"] = [round(draw.random(), 6) for _ in range(n * visits)]
    data["y"] = [draw.randint(0, 1) for _ in range(n * visits * species)]
    shapes = {"w": (n, visits), "y": (n, visits, species)}
    return "occupancy of many species", _OCCUPANCY, data, shapes, "y"


def _written(folder, text, data, shapes):
    model, dump = folder / "model.bug", folder / "data.R"
    model.write_text(text)
    lines = []
    for name, value in data.items():
        text = f"c({json.dumps(value)[1:-1]})" if isinstance(value, list) else value
        text = f"structure({text}, .Dim = c{shapes[name]})" if name in shapes else text
        lines.append(f"{name} <- {text}\n")
    dump.write_text("".join(lines))
    return model, dump


def _variables(report):
    return int(re.search(r"of ([0-9,]+) variables", report)[1].replace(",", ""))


def _program(name):
    return shutil.which(name) or sys.exit(f"the BUGS benchmarks need `{name}` on the PATH")


def nimble(folder):
    """NIMBLE is charged only for `nimbleModel`, and not for starting R or loading itself."""
    for name, text, data, shapes, observed in _seedlings(200), _newts(40), _occupancy(10):
        model, dump = _written(folder, text, data, shapes)
        script = folder / "build.R"
        script.write_text(_NIMBLE.format(model=str(model), data=str(dump), observed=observed))
        times = []
        for _ in range(3):
            (ours,) = side_by_side([[*PGMDSL, "report", model, "--data", dump]], 3)
            seconds, count = process([_program("Rscript"), script]).output.split()[-2:]
            times.append((ours.seconds, float(seconds)))
        assert _variables(ours.output) == int(count)
        work = f"`report`: {name}, {int(count):,} variables"
        yield faster(work, min(t for t, _ in times), "NIMBLE", min(t for _, t in times), 10)


def jags(folder):
    for name, text, data, shapes, _ in _seedlings(50_000), _newts(5_000), _occupancy(500):
        model, dump = _written(folder, text, data, shapes)
        script = folder / "build.cmd"
        script.write_text(f'model in "{model}"\ndata in "{dump}"\ncompile\nexit\n')
        commands = [*PGMDSL, "report", model, "--data", dump], [_program("jags"), script]
        ours, theirs = side_by_side(commands, 3)
        count = sum(map(int, re.findall(r"stochastic nodes: ([0-9]+)", theirs.output)))
        assert _variables(ours.output) == count
        work = f"`report`: {name}, {count:,} variables"
        yield faster(work, ours.seconds, "JAGS", theirs.seconds, 2)
