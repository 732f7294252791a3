"""What is asked of a pass. Each judge takes a Trial, and returns what is wrong or None."""

import re
import shlex
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import compare
import marks
import upstream
from commands import NoVerdictError, complaint, output_of, run
from program import header

BUFFERIZE = "--one-shot-bufferize=bufferize-function-boundaries"
SPLIT = "\n// -----\n"


@dataclass
class Trial:
    """Some programs, by the names of their functions, and a pipeline to put them through."""

    options: object
    programs: dict
    passes: str
    folder: Path
    culprit: str = ""  # The program with the problem, if the judge can name it.
    counts: list = field(default_factory=list)  # A word for each thing that was found to hold.

    @property
    def lowerable(self):
        return {name: text for name, text in self.programs.items() if not header(text, "lowers")}

    def file(self, name, text):
        path = self.folder / f"{name}.mlir"
        path.write_text(text)
        return path

    def optimize(self, text, *flags):
        return run(self.options.pleat, "opt", "-", *shlex.split(self.passes), *flags, text=text)

    def each_optimized(self, programs, *flags):
        if not programs:
            return {}
        done = self.optimize(SPLIT.join(programs.values()), "--split-input-file", *flags)
        return dict(zip(programs, done.stdout.split("// -----\n"), strict=True))

    def blame(self, name, problem):
        self.culprit = name
        return problem


def keeps_values(trial):
    """The output is valid, and `pleat check` finds every function the same."""
    options, text = trial.options, "".join(trial.programs.values())
    done = trial.optimize(text)
    if problem := complaint(done):
        return problem
    files = trial.file("before", text), trial.file("after", done.stdout)
    if options.mlir_opt and (problem := complaint(run(options.mlir_opt, files[1]))):
        return problem
    # The native engine reorders sums, so there the tolerance is the checker's own.
    flags = ["--engine=reference,native"] if options.native else ["--tolerance", options.tolerance]
    flags += ["--any-size"] * options.any_size
    if "--channels-last" in trial.passes and not options.native:
        flags = []  # So does that pass.
    check = [options.checker, "check", *files, *flags]
    done = run(*check)
    verdicts = dict(re.findall(r"^@(\w+): (same|different|no verdict)", done.stdout, re.M))
    if len(verdicts) != len(trial.programs):
        return complaint(done) or "a function has no verdict"
    for name in (name for name, verdict in verdicts.items() if verdict != "same"):
        # The checker need not find the sizes that pass every guard.
        shapes = ["--shapes", header(trial.programs[name], "shapes")]
        is_open = verdicts[name] == "no verdict"
        alone = run(*check, "--entry", name, *(shapes if is_open else []))
        if alone.returncode or not is_open:
            return trial.blame(name, alone.stdout + alone.stderr)
    trial.counts += ["same"] * len(verdicts)
    return None


def keeps_guards(trial):
    """On sizes that a guard refuses, the output stops at a guard, and not at what it guards."""
    programs = {name: text for name, text in trial.programs.items() if header(text, "fails")}
    for name, text in trial.each_optimized(programs).items():
        flags = ["--engine=reference", "--entry", name, "--shapes", header(programs[name], "fails")]
        done = run(trial.options.checker, "run", "-", *flags, text=text)
        if "'cf.assert' op failed" not in done.stderr:
            return trial.blame(name, f"no guard fails with {shlex.join(flags)}:\n{done.stderr}")
        trial.counts.append("stopped by a guard")
    return None


def keeps_marked_ops(trial):
    """A marked op may go only if nothing depends on its value."""
    if not trial.options.mark:
        return None
    flags = "--mlir-print-op-generic", "--mlir-print-debuginfo", "--mlir-print-local-scope"
    for name, text in trial.each_optimized(trial.programs, *flags).items():
        before = trial.programs[name]
        for number in sorted(marks.present(before) - marks.present(text)):
            if doubled := marks.with_result_doubled(before, number):
                files = trial.file("before", before), trial.file("after", doubled)
                done = run(trial.options.checker, "check", *files)
                if done.returncode == 1 and "different: AFTER" not in done.stdout:
                    return trial.blame(name, f'the op at "mark {number}" is gone')
        trial.counts += ["marks kept"] * len(marks.present(text))
    return None


def keeps_buffers(trial):
    """A program on temporaries gets no tensor, no further buffer and no leak."""
    programs = {name: text for name, text in trial.programs.items() if name.startswith("temporary")}

    def census(text):
        heap, stack, freed = (
            len(re.findall(rf"memref\.{op}\b", text)) for op in ("alloc", "alloca", "dealloc")
        )
        return {
            "tensors": text.count("tensor"),
            "allocs": heap,
            "allocas": stack,
            "leaks": heap - freed,
        }

    for name, text in trial.each_optimized(programs).items():
        before, after = census(programs[name]), census(text)
        if more := [what for what in before if after[what] > before[what]]:
            return trial.blame(name, f"more {more[0]}: {before} became {after}")
    return None


@cache
def those_that_bufferize(mlir_opt, texts):
    done = run(mlir_opt, "--split-input-file", BUFFERIZE, text=SPLIT.join(texts))
    if done.returncode < 0 and len(texts) > 1:  # It crashes on a few.
        halves = texts[: len(texts) // 2], texts[len(texts) // 2 :]
        return set().union(*(those_that_bufferize(mlir_opt, half) for half in halves))
    return set(re.findall(r"func\.func @(\w+)", done.stdout))


def keeps_bufferizing(trial):
    mlir_opt = trial.options.mlir_opt
    names = those_that_bufferize(mlir_opt, tuple(trial.lowerable.values())) if mlir_opt else ()
    programs = {name: text for name, text in trial.programs.items() if name in names}
    if not programs:
        return None
    text = SPLIT.join(trial.each_optimized(programs).values())
    trial.counts += ["bufferized"] * len(programs)
    return complaint(run(mlir_opt, "--split-input-file", BUFFERIZE, text=text))


@cache
def outputs_on_upstream(texts):
    """A call of each program, and what upstream computes for it."""
    calls = [compare.first_call(text) for text in texts]
    return list(zip(calls, upstream.execute("".join(texts), calls), strict=True))


@cache
def outputs_on_engine(pleat, engine, text, folder):
    return compare.on_engine(pleat, engine, text, compare.first_call(text), folder)


def agrees_with_upstream(trial):
    """Upstream computes the same from the output as from the input, and so does pleat's engine."""
    options, programs = trial.options, trial.lowerable
    if not options.upstream or not programs:
        return None
    engine = "native" if options.native else "reference"
    try:
        calls, expected = zip(*outputs_on_upstream(tuple(programs.values())), strict=True)
        passes = shlex.split(trial.passes)
        optimized = output_of(options.pleat, "opt", "-", *passes, text="".join(programs.values()))
        sides = {
            "on upstream, after the passes": upstream.execute(optimized, calls),
            f"on the {engine} engine, before the passes": [
                outputs_on_engine(options.checker, engine, text, trial.folder)
                for text in programs.values()
            ],
        }
    except NoVerdictError as error:
        return f"no verdict: {error}"
    for side, outputs in sides.items():
        for name, wanted, actual in zip(programs, expected, outputs, strict=True):
            if problem := compare.difference(wanted, actual):
                return trial.blame(name, f"{side}: {problem}")
    trial.counts += ["the same on upstream"] * len(programs)
    return None


JUDGES = [
    keeps_values,
    keeps_guards,
    keeps_marked_ops,
    keeps_buffers,
    keeps_bufferizing,
    agrees_with_upstream,
]


def first_problem(trial):
    return next(filter(None, (judge(trial) for judge in JUDGES)), None)
