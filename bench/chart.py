#!/usr/bin/env python3
"""Draw the speed-ups in a benchmark's output as bars on a logarithmic scale.

Each Markdown table in the input is one series, and its first column names the bars. Needs
Matplotlib. See docs/performance.md.
"""

import argparse
import fileinput
import itertools
import math
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import matplotlib.pyplot as plt

Series = dict[str, float]
TICKS = [0.5, 0.75, 1, 1.25, 1.5, 2, 3, 4, 5, 10, 20, 50, 100, 200]


def read_tables(lines: Iterable[str]) -> Iterator[Series]:
    for is_table, group in itertools.groupby(lines, lambda line: line.startswith("|")):
        if is_table:
            heading, _, *rows = (re.split(r" *\| *", line.strip("| \n")) for line in group)
            at = heading.index("speed-up")
            yield {row[0]: float(row[at].removesuffix("x")) for row in rows}


def draw(tables: list[Series], title: str, labels: list[str], file: Path) -> None:
    names = sorted(tables[0], key=lambda name: -tables[0][name])
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "", "font.size": 9})
    figure, axes = plt.subplots(figsize=(8, 3.7), layout="constrained")
    width = 0.8 / len(tables)
    for i, table in enumerate(tables):
        places = [names.index(name) - 0.4 + (i + 0.5) * width for name in table]
        axes.bar(places, [value - 1 for value in table.values()], width, bottom=1)
    values = [1, *(value for table in tables for value in table.values())]
    least, most = min(values) / 1.05, max(values) * 1.1
    ticks = [t for t in TICKS if least <= t <= most and (most < 5 or t == math.floor(t))]
    axes.set(ylabel="speed-up", yscale="log", ylim=(least, most), xlim=(-1, len(names)))
    axes.set_title(title, loc="left", fontweight="bold")
    axes.set_yticks(ticks, [f"{tick:g}x" for tick in ticks])
    axes.set_xticks(range(len(names)), names, rotation=55, ha="right", rotation_mode="anchor")
    axes.minorticks_off()
    axes.set_axisbelow(True)
    axes.grid(axis="y", color="0.9")
    axes.spines[["top", "right"]].set_visible(False)
    if labels:
        figure.legend(labels, frameon=False, loc="outside lower center", ncols=len(labels))
    axes.axhline(1, color="0.2", linewidth=0.8)
    figure.savefig(file, metadata={"Date": None, "Creator": None} if file.suffix == ".svg" else {})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("reports", nargs="*", help="by default, standard input")
    add("--title", required=True)
    add("--labels", nargs="*", default=[], help="one for each table")
    add("-o", type=Path, required=True, help="an .svg or .png file")
    options = parser.parse_args()
    with fileinput.input(options.reports) as lines:
        draw(list(read_tables(lines)), options.title, options.labels, options.o)
