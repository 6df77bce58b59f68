#!/usr/bin/env python3
"""Measures how `warpschool run` grows: each workload at one size, and at ten times that.

Times are the processor time of all its processes. Memory is the sum of their peaks, read from /proc
while they run.
"""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
LAUNCHER = HERE.parents[2] / "warpschool"

# The smaller size of each workload: in ints, streams, launches or bytes of piped input.
SIZES = {
    "sort": 400_000,
    "fan": 3_000,
    "chain": 3_000,
    "join": 3_000,
    "launches": 9_000,
    "input": 100_000_000,
}


class Cost(NamedTuple):
    seconds: float
    simulated_megabytes: float  # Of the program and its device.
    tool_megabytes: float


def family_of(process: int) -> Iterator[int]:
    """A process and its descendants. The tool adopts the device."""
    yield process
    for listing in Path(f"/proc/{process}/task").glob("*/children"):
        for child in listing.read_text().split():
            yield from family_of(int(child))


def note_peaks(tool: int, peaks: dict[int, float]) -> None:
    try:
        for process in family_of(tool):
            status = Path(f"/proc/{process}/status").read_text().splitlines()
            for line in status:
                if line.startswith("VmHWM:"):
                    peaks[process] = int(line.split()[1]) * 1024 / 1e6
    except (FileNotFoundError, ProcessLookupError):
        pass  # One of them has just ended.


def measure(program: str, workload: str, size: int) -> Cost:
    source = HERE / ("sort.cu" if workload == "sort" else "calls.cu")
    arguments = [str(size)] if workload == "sort" else [workload, str(size)]
    piped = ["head", "-c", str(size if workload == "input" else 0), "/dev/zero"]
    with subprocess.Popen(piped, stdout=subprocess.PIPE) as feeder:
        command = [program, "run", str(source), "--", *arguments]
        tool = subprocess.Popen(command, stdin=feeder.stdout, stderr=subprocess.DEVNULL)
        peaks: dict[int, float] = {}
        while True:
            ended, status, usage = os.wait4(tool.pid, os.WNOHANG)
            if ended != 0:
                break
            note_peaks(tool.pid, peaks)
            time.sleep(0.01)
    if status != 0:
        sys.exit(f"{' '.join(command)} failed")
    own = peaks.pop(tool.pid)
    return Cost(usage.ru_utime + usage.ru_stime, sum(peaks.values()), own)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", help=f"of {', '.join(SIZES)}; by default all")
    parser.add_argument("--program", default=str(LAUNCHER), help="the warpschool to measure")
    parser.add_argument("--scale", type=float, default=1, help="multiplies every size")
    options = parser.parse_args()
    if unknown := set(options.workloads) - set(SIZES):
        parser.error(f"there is no workload {unknown.pop()}")

    print("workload           size  seconds  program and device MB  tool MB")
    for workload in options.workloads or SIZES:
        measure(options.program, workload, 1)  # Compiles it.
        smaller = int(SIZES[workload] * options.scale)
        for size in (smaller, 10 * smaller):
            cost = measure(options.program, workload, size)
            print(
                f"{workload:9} {size:13,} {cost.seconds:8.2f} {cost.simulated_megabytes:22.0f}"
                f" {cost.tool_megabytes:8.0f}",
                flush=True,
            )


if __name__ == "__main__":
    main()
