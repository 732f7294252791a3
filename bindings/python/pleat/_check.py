from dataclasses import dataclass
from typing import Literal

from . import _core
from ._errors import ArgumentError
from ._source import Source, read

Verdict = Literal["same", "different", "no verdict"]
_VERDICTS: tuple[Verdict, ...] = ("same", "different", "no verdict")


@dataclass(frozen=True)
class Finding:
    """What the check of one function found."""

    function: str
    verdict: Verdict
    trials: int
    """The sets of inputs on which both sides agreed."""
    reason: str | None
    """The first difference, or why there is no verdict."""
    shapes: str | None
    """As the argument `shapes`, this gives the inputs in question again."""
    error: str | None
    """Why one side stopped."""
    note: str | None
    """What limits the worth of the verdict."""

    def __str__(self) -> str:
        heading = f"@{self.function}: {self.verdict}: {self.reason or f'{self.trials} trials'}"
        lines = [heading, self.error, self.shapes and f"inputs: {self.shapes}", self.note]
        return "\n".join(line.rstrip() for line in lines if line)


@dataclass(frozen=True, repr=False)
class CheckResult:
    """It is true only if every function is the same on the inputs that were tried."""

    verdict: Verdict
    findings: tuple[Finding, ...]

    @property
    def finding(self) -> Finding:
        """The first that has the verdict of the whole."""
        return next(finding for finding in self.findings if finding.verdict == self.verdict)

    def __bool__(self) -> bool:
        return self.verdict == "same"

    def __repr__(self) -> str:
        return "\n".join(map(str, self.findings))


def check(
    before: Source,
    after: Source,
    *,
    entry: str | None = None,
    shapes: str | None = None,
    seed: int = 0,
    tolerance: float | None = None,
    max_steps: int = 0,
    engine: Literal["reference", "native", "reference,native"] | None = None,
) -> CheckResult:
    """Runs both on the same inputs, and compares. The arguments are the flags of `pleat check`."""
    if engine not in (None, "reference", "native", "reference,native"):
        raise ArgumentError(f"engine is reference, native or reference,native, not {engine!r}")
    findings = []

    def report(function: bytes, verdict: int, trials: int, *texts: bytes | None) -> None:
        name = function.decode(errors="backslashreplace")
        decoded = (text.decode(errors="backslashreplace") if text else None for text in texts)
        findings.append(Finding(name, _VERDICTS[verdict], trials, *decoded))

    verdict = _core.check(
        read(before),
        read(after),
        entry,
        shapes,
        seed,
        max_steps,
        tolerance is not None,
        tolerance or 0,
        engine == "reference,native",
        engine not in (None, "reference"),
        engine is None,
        report,
    )
    return CheckResult(_VERDICTS[verdict], tuple(findings))
