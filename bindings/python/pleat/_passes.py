import json
import shutil
import subprocess
import warnings
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from . import _core
from ._errors import Remark
from ._source import Source, Text, read


def _as_pipeline(passes: str | Sequence[str]) -> str:
    """`--fuse-reshapes=by=expansion` is `fuse-reshapes{by=expansion}` in a pipeline."""
    if isinstance(passes, str):
        passes = passes.split() if passes.lstrip().startswith("-") else [passes]
    steps = []
    for word in passes:
        name, _, options = word.lstrip("-").partition("=")
        steps.append(f"{name}{{{options}}}" if word.startswith("-") else word)
    return ",".join(steps)


def optimize(source: Source, passes: str | Sequence[str] = "-O", *, generic: bool = False) -> str:
    """Runs passes as `pleat opt` does, and returns the text.

    `passes` are its flags, as in "--channels-last -O", or a pipeline, as in "canonicalize,cse".
    `generic` prints the generic form, which other versions of MLIR read too. What a pass remarks
    becomes a warning of the class Remark.
    """
    remarks: list[bytes] = []
    text = _core.optimize(read(source), _as_pipeline(passes), generic, remarks.append)
    for remark in remarks:
        warnings.warn(remark.decode().rstrip(), Remark, stacklevel=2)
    return text


class Explanation:
    """Why each reshape has to stay. It prints as text, and is a picture in a notebook."""

    def __init__(self, source: Text, fewest_reshapes: bool) -> None:
        self._source, self._fewest_reshapes = source, fewest_reshapes
        self.text = _core.explain(source, 0, fewest_reshapes)

    @cached_property
    def data(self) -> dict[str, Any]:
        """As `pleat explain --json` gives it."""
        return dict(json.loads(_core.explain(self._source, 1, self._fewest_reshapes)))

    @cached_property
    def dot(self) -> str:
        """The picture, for Graphviz."""
        return _core.explain(self._source, 2, self._fewest_reshapes)

    def __repr__(self) -> str:
        return self.text

    def _repr_svg_(self) -> str | None:
        """Without Graphviz's `dot`, a notebook shows the text."""
        if not shutil.which("dot"):
            return None
        drawn = subprocess.run(
            ["dot", "-Tsvg"], input=self.dot.encode(), capture_output=True, check=True
        )
        return drawn.stdout.decode()


def explain(source: Source, *, fewest_reshapes: bool = False) -> Explanation:
    """Lists the reshapes that -O leaves, or --fewest-reshapes, as `pleat explain` does."""
    return Explanation(read(source), fewest_reshapes)
