#!/usr/bin/env python3
"""Times the simulator, with every checker on, beside `oclgrind --data-races` and plain loops.

With --baseline, another version of the tool runs each workload too.
Needs Debian's oclgrind and ocl-icd-opencl-dev. Run it on a machine that is otherwise idle.
"""

import argparse
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
LAUNCHER = HERE.parents[2] / "warpschool"

# The size of each workload, and a size with about ten times its data.
SIZES = {"sum": (1 << 20, 10 << 20), "transpose": (1024, 3232), "product": (256, None)}

# Oclgrind has no counterpart of these, so their peers are plain C++ and the baseline.
SPECIAL_SIZES = {"histogram": 1 << 20, "blur": 512, "tensor": 512, "sort": 1 << 20}


class Cost(NamedTuple):
    milliseconds: float
    megabytes: float
    plain_milliseconds: float = 0  # Only from a contestant that times plain C++ itself.


def measure(command: list[str], repeats: int) -> Cost:
    """The median time and peak memory. A contestant exits non-zero if its result is wrong."""
    costs = []
    for _ in range(repeats):
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            sys.exit(f"{' '.join(command)} failed:\n{done.stderr}")
        costs.append(Cost(*map(float, done.stdout.split())))
    return Cost(*(statistics.median(column) for column in zip(*costs)))


def build(source: str, folder: Path, *libraries: str) -> str:
    program = str(folder / Path(source).stem)
    subprocess.run(["g++", "-std=c++17", "-O2", HERE / source, "-o", program, *libraries], check=True)
    return program


def finds_planted_race(simulate: list[str], folder: Path) -> bool:
    report = folder / "report.json"
    arguments = ["--report", str(report), "--", "sum", str(SIZES["sum"][0]), "race"]
    subprocess.run(simulate + arguments, capture_output=True, check=False)
    return [finding["kind"] for finding in json.loads(report.read_text())["findings"]] == ["race"]


def compare_with_baseline(program: str, baseline: str | None, repeats: int) -> None:
    print("workload   simulator ms   MB  plain ms  baseline ms    MB  gain")
    workloads = {name: ("special_units.cu", size) for name, size in SPECIAL_SIZES.items()}
    if baseline:
        workloads |= {name: ("on_simulator.cu", size) for name, (size, _) in SIZES.items()}
    for workload, (source, size) in workloads.items():
        arguments = ["run", str(HERE / source), "--", workload, str(size)]
        ours = measure([program, *arguments], repeats)
        plain = f"{ours.plain_milliseconds:.1f}" if ours.plain_milliseconds else ""
        row = f"{workload:10} {ours.milliseconds:12.1f} {ours.megabytes:4.0f} {plain:>9}"
        if baseline:
            theirs = measure([baseline, *arguments], repeats)
            row += f" {theirs.milliseconds:12.1f} {theirs.megabytes:5.0f}"
            row += f" {theirs.milliseconds / ours.milliseconds:5.1f}"
        print(row, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=9, help="of all but Oclgrind, which runs once")
    parser.add_argument("--program", default=str(LAUNCHER), help="the warpschool to measure")
    parser.add_argument("--baseline", help="another warpschool, such as the last release's")
    options = parser.parse_args()
    if not shutil.which("oclgrind"):
        sys.exit("oclgrind is missing: apt-get install oclgrind ocl-icd-opencl-dev")
    simulate = [options.program, "run", str(HERE / "on_simulator.cu")]

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        oclgrind = ["oclgrind", "--data-races", build("on_oclgrind.cpp", folder, "-lOpenCL")]
        loops = [build("on_host.cpp", folder)]
        ratios = []
        print("workload   simulator ms   MB  Oclgrind ms    MB  ratio  loops ms  10x: time memory")
        for workload, (size, larger) in SIZES.items():
            arguments = [workload, str(size)]
            ours = measure([*simulate, "--", *arguments], options.repeats)
            theirs = measure(oclgrind + arguments, 1)
            plain = measure(loops + arguments, options.repeats)
            ratios.append(theirs.milliseconds / ours.milliseconds)
            row = (
                f"{workload:10} {ours.milliseconds:12.1f} {ours.megabytes:4.0f}"
                f" {theirs.milliseconds:12.0f} {theirs.megabytes:5.0f} {ratios[-1]:6.0f}"
                f" {plain.milliseconds:9.1f}"
            )
            if larger:
                grown = measure([*simulate, "--", workload, str(larger)], options.repeats)
                row += f" {grown.milliseconds / ours.milliseconds:10.1f}"
                row += f" {grown.megabytes / ours.megabytes:6.1f}"
            print(row, flush=True)
        print(f"geometric mean of the ratios: {statistics.geometric_mean(ratios):.0f}")
        if not finds_planted_race(simulate, folder):
            sys.exit("the write planted in the last block was NOT found")
        print("the write planted in the last block was found")
    compare_with_baseline(options.program, options.baseline, options.repeats)


if __name__ == "__main__":
    main()
