#!/usr/bin/env python3
"""Time the code for any size beside the code for known sizes.

Each file lists sizes in comments, as in `// shapes: tensor<2x5xi64>`. See docs/performance.md.
"""

import argparse
import re
import statistics
import subprocess
from pathlib import Path


def milliseconds(command: list[str]) -> float:
    report = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return float(re.findall(r"^best (\S+)", report, re.M)[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pleat", default="build/pleat")
    parser.add_argument("--threads", default="1")
    parser.add_argument("files", nargs="+", type=Path)
    options = parser.parse_args()
    ratios = []
    print("| model | sizes | known | any | ratio |\n|---|---|--:|--:|--:|")
    for file in options.files:
        for shapes in re.findall(r"^// shapes: (.*)", file.read_text(), re.M):
            command = [options.pleat, "run", "--bench", f"--threads={options.threads}", str(file)]
            known = milliseconds([*command, f"--shapes={shapes}"])
            general = milliseconds([*command, f"--shapes={shapes}", "--any-size"])
            ratios.append(general / known)
            sizes = " ".join(re.findall(r"tensor<(\w+)x", shapes)[:2])
            print(
                f"| {file.stem} | {sizes} | {known:.3g} | {general:.3g} | {ratios[-1]:.2f} |",
                flush=True,
            )
    print(f"any / known: {statistics.geometric_mean(ratios):.3f} on {len(ratios)}")


if __name__ == "__main__":
    main()
