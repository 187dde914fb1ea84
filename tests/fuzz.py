"""Coverage-guided fuzzing of a reader, with atheris. It is not part of the test run.

    pip install atheris
    python tests/fuzz.py pgm -max_total_time=120

The first argument is a format, or `question`; the rest go to libFuzzer. Keep what it finds in
test_fuzzed.py.
"""

import importlib
import pkgutil
import sys
import tempfile
import tomllib
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["pgmdsl"]):
    from exercising import exercise, exercise_question

    import pgmdsl
    from pgmdsl.ground import loops

    # Most modules are imported on first use, which would be too late to instrument them.
    for module in pkgutil.walk_packages(pgmdsl.__path__, "pgmdsl."):
        if module.name.split(".")[1] not in ("__main__", "cli", "editor"):
            importlib.import_module(module.name)

WORDS = (
    r"for|in|let|var|input|latent|observed|assert|not|moral|..|...|_{|^{(|)}|∏_{i=1}^3|⊥|∝|~|1/Z"
    r"|ψ(|P(|\mid|\mathbf{|\frac{|\text{|\left(|\theta|x_{i-1}|x[i]|x_{<i}"
    r"|μ_z|₁|²|（|//|= {|0: 0.5, 0.5|real"
)


def seeds(target):
    if target == "question":
        return ["x[1] ⊥ x_3, y | x_2", "not x_1, ..., x_2 _|_ y | ? in moral"]
    here = Path(__file__).parent
    cases = [
        c for p in here.glob("cases/*.toml") for c in tomllib.loads(p.read_text("utf-8"))["case"]
    ]
    found = [case["source"] for case in cases if case.get("suffix", ".pgm") == f".{target}"]
    if target != "pgm":
        table = pgmdsl.load(here.parent / "examples" / "table.pgm")
        return [*found, table.convert(target)]
    return found + [p.read_text("utf-8") for p in here.parent.glob("examples/*.pgm")]


def main():
    target = sys.argv[1]

    def one_input(data):
        text = data.decode(errors="ignore")
        exercise_question(text) if target == "question" else exercise(text, target)

    with tempfile.TemporaryDirectory() as folder:
        for number, seed in enumerate(seeds(target)):
            Path(folder, str(number)).write_text(seed, "utf-8")
        words = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in WORDS.split("|"))
        (dictionary := Path(folder, "words")).write_text("".join(f'"{word}"\n' for word in words))
        loops.MOST_ARGUMENTS = 600  # large models are slow, and take no new paths
        atheris.Setup([sys.argv[0], folder, f"-dict={dictionary}", *sys.argv[2:]], one_input)
        atheris.Fuzz()


main()
