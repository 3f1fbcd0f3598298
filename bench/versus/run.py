#!/usr/bin/env python3
"""Compares Yonder with another library, in turns. docs/performance.md has the method."""

import argparse
import csv
import os
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).resolve().parent
ISOLATE = HERE.parent.parent / "test" / "lit" / "Inputs" / "isolate.py"
PROGRAMS = ("collectives", "transfers", "jacobi")
THEIRS = "theirs"

# For PEs on one node. Both libraries get them.
SETTINGS = {"NVSHMEM_REMOTE_TRANSPORT": "none", "NVSHMEM_BOOTSTRAP_UID_SOCK_IFNAME": "lo"}

# By PEs and row, and then by side: THEIRS, or an interface of Yonder's.
Samples = dict[tuple[int, str], dict[str, list[float]]]
Command = list[str | Path]


def output_of(command: Command, **settings: str) -> str:
    try:
        return subprocess.check_output(command, env=SETTINGS | os.environ | settings, text=True)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"{Path(sys.argv[0]).name}: {error}")


def record(samples: Samples, pes: int, output: str, is_theirs: bool) -> None:
    for interface, name, microseconds in (r for r in csv.reader(output.split("\n")) if len(r) == 3):
        samples[pes, name].setdefault(THEIRS if is_theirs else interface, []).append(
            float(microseconds)
        )


def build_with_nvcc(options: argparse.Namespace, folder: Path) -> None:
    flags = ["-O3", "-std=c++17", "-rdc=true", "--extended-lambda", f"-arch={options.arch}"]
    flags += [f"-I{options.nvshmem}/include", f"-L{options.nvshmem}/lib"]
    flags += ["-l:libnvshmem_host.so.3", "-lnvshmem_device"]
    commands: list[Command] = [
        ["nvcc", HERE / f"{name}.cu", *flags, "-o", folder / name] for name in PROGRAMS
    ]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(output_of, commands))


def compare_on_gpu(options: argparse.Namespace, folder: Path, samples: Samples) -> None:
    path = os.environ.get("LD_LIBRARY_PATH", "")
    sides = [(options.build / "bench" / "versus", path, False)]
    if options.nvshmem:
        build_with_nvcc(options, folder)
        sides.append((folder, f"{options.nvshmem.resolve()}/lib:{path}".rstrip(":"), True))
    elif options.against:
        sides.append((options.against / "bench" / "versus", path, True))
    for pes in options.pes:
        launcher = [options.build / "bin" / "yonder-run", "--timeout", "120", "-n", str(pes)]
        for name in PROGRAMS if pes == 2 else ("collectives", "jacobi"):
            for _ in range(options.turns):
                for programs, libraries, is_theirs in sides:
                    id_file = Path(tempfile.mkdtemp(dir=folder)) / "id"
                    command = [*launcher, programs / name, str(pes), id_file] + [
                        "small"
                    ] * options.small
                    record(samples, pes, output_of(command, LD_LIBRARY_PATH=libraries), is_theirs)


def compare_on_host(options: argparse.Namespace, folder: Path, samples: Samples) -> None:
    output_of(["oshcc", "-O2", HERE / "host.c", "-o", folder / "host"])
    ours = [options.build / "bin" / "yonder-run", "-n", "2", options.build / "bench/versus/host"]
    theirs: Command = [
        sys.executable,
        ISOLATE,
        "oshrun",
        "--allow-run-as-root",
        "--use-hwthread-cpus",
    ]
    theirs += ["--mca", "plm_rsh_agent", "false", "-n", "2", folder / "host"]
    for _ in range(options.turns):
        record(samples, 2, output_of(ours), False)
        record(samples, 2, output_of(theirs), True)


def table_of(samples: Samples) -> list[list[str]]:
    table = [["pes", "operation", "side", "median_us", "least_us", "most_us", "times_faster"]]
    for (pes, name), sides in samples.items():
        for side, times in sides.items():
            median = statistics.median(times)
            is_compared = side != THEIRS and THEIRS in sides
            ratio = f"{statistics.median(sides[THEIRS]) / median:.2f}" if is_compared else ""
            figures = (f"{time:.3f}" for time in (median, min(times), max(times)))
            table.append([str(pes), name, side, *figures, ratio])
    return table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a tree with the target `benchmarks` built")
    other = parser.add_mutually_exclusive_group(required=True)
    other.add_argument("--nvshmem", type=Path, metavar="DIR", help="NVIDIA's include and lib")
    other.add_argument("--against", type=Path, metavar="BUILD", help="another build of Yonder")
    other.add_argument("--openshmem", action="store_true", help="Open MPI's, on two CPU PEs")
    parser.add_argument("--pes", type=int, nargs="+", default=[2, 8])
    parser.add_argument("--turns", type=int, default=5)
    parser.add_argument("--arch", default="native", help="for nvcc")
    parser.add_argument("--small", action="store_true", help="only test that each row works")
    parser.add_argument("--csv", type=Path, help="also write the table there, for plot.py")
    options = parser.parse_args()
    if options.nvshmem and not (options.nvshmem / "include" / "nvshmem.h").exists():
        parser.error(f"{options.nvshmem} has no include/nvshmem.h")

    samples: Samples = defaultdict(dict)
    try:
        with tempfile.TemporaryDirectory() as folder:
            compare = compare_on_host if options.openshmem else compare_on_gpu
            compare(options, Path(folder), samples)
    finally:  # What was measured before a failure is kept.
        table = table_of(samples)
        for row in table:
            print("{:>3}  {:46}{:9}{:>12}{:>12}{:>12}{:>14}".format(*row))
        if options.csv and samples:
            with options.csv.open("w", newline="") as file:
                csv.writer(file).writerows(table)


if __name__ == "__main__":
    main()
