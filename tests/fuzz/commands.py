"""Running other programs."""

import subprocess
from pathlib import Path

TIMEOUT_SECONDS = 120


class NoVerdictError(Exception):
    """A tool refused a program, or stopped while running it."""


def run(*command, text=None):
    try:
        return subprocess.run(
            command, input=text, capture_output=True, text=True, timeout=TIMEOUT_SECONDS
        )
    except subprocess.TimeoutExpired:
        return subprocess.CompletedProcess(command, -1, "", f"no end in {TIMEOUT_SECONDS} s")


def complaint(done):
    name = Path(done.args[0]).name
    said = done.stderr or done.stdout
    return f"{name} exits with {done.returncode}: {said}" if done.returncode else None


def output_of(*command, text):
    done = run(*command, text=text)
    if problem := complaint(done):
        raise NoVerdictError(problem)
    return done.stdout
