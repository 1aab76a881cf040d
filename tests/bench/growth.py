#!/usr/bin/env python3
"""Checks that each command's time and memory grow in step with its input.

Runs every command on each family of graphs at N and at 10 N, and exits with 1 if user time or peak
memory grows much more than tenfold. It needs GNU time.
"""

import argparse
import resource
import shutil
import statistics
import struct
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from growth_graphs import FAMILIES, Model

MOST_GROWTH = 25  # Linear is 10 and quadratic 100; caches account for some of what lies between.
LEAST_SECONDS = 0.005  # Shorter times are noise.
TIMEOUT_SECONDS = 60
MOST_RUNS, ENOUGH_SECONDS = 5, 0.2

# In order, since some read what an earlier one wrote. FIRST is the first fetch's node.
COMMANDS = [
    "convert graph.pbtxt -o graph.pb",
    "convert graph.pb -o out.pbtxt",
    "validate config.pbtxt",
    "feed graph.pb -c config.pbtxt -o out.pb --config-out out.pbtxt --remapping-out out.json",
    "prune graph.pb -c config.pbtxt -o out.pb",
    "prune --exact graph.pb -c config.pbtxt -o out.pb",
    "shard --all graph.pb -c config.pbtxt -o out.pb",
    "inspect graph.pb",
    "config graph.pb",
    "why FIRST graph.pb -c config.pbtxt",
    "dot graph.pb -c config.pbtxt",
    "freeze graph.pb --checkpoint weights -c config.pbtxt -o frozen.pb",
    "prepare frozen.pb -c config.pbtxt -o out.pb",
    "validate config.pbtxt --graph frozen.pb",
    "ops frozen.pb -c config.pbtxt",
    "lower frozen.pb -c config.pbtxt -o module.pb",
    "hlo convert module.pb -o module.hlo",
    "hlo convert module.hlo --portable -o out.pb",
    "hlo verify module.pb",
    "hlo signature module.pb",
    "hlo dot module.pb",
    "hlo run module.pb @arguments -o result",
    "hlo stats module.pb",
    "hlo optimize module.pb -o out.pb",
    "hlo compile module.pb -o out",
    "compile frozen.pb -c config.pbtxt -o out",
]


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    status: int


def varint(value: int) -> bytes:
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + varint(value >> 7)


def masked_crc32c(data: bytes) -> bytes:
    crc = 0xFFFFFFFF
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ (0x82F63B78 if crc & 1 else 0)
    crc ^= 0xFFFFFFFF
    return struct.pack("<I", ((crc >> 15 | crc << 17) + 0xA282EAD8) & 0xFFFFFFFF)


def append_block(table: bytearray, entries: list[tuple[bytes, bytes]]) -> bytes:
    """Appends a block of a sorted table, and returns its handle."""
    block = b"".join(b"\0" + varint(len(k)) + varint(len(v)) + k + v for k, v in entries)
    block += struct.pack("<II", 0, 1)
    handle = varint(len(table)) + varint(len(block))
    table += block + b"\0" + masked_crc32c(block + b"\0")
    return handle


def write_checkpoint(folder: Path, variables: list[str]) -> None:
    """Every variable is the same two floats."""
    value = struct.pack("<2f", 1, 2)
    entry = b"\x08\x01\x12\x04\x12\x02\x08\x02\x28\x08\x35" + masked_crc32c(value)
    table = bytearray()
    data = append_block(table, [(b"", b"\x08\x01"), *sorted((v.encode(), entry) for v in variables)])
    handles = append_block(table, []) + append_block(table, [(b"\xff", data)])
    table += handles.ljust(40, b"\0") + struct.pack("<Q", 0xDB4775248B80FB57)
    (folder / "weights.index").write_bytes(table)
    (folder / "weights.data-00000-of-00001").write_bytes(value)


def write_inputs(folder: Path, model: Model) -> None:
    (folder / "graph.pbtxt").write_text(model.graph_text())
    (folder / "config.pbtxt").write_text(model.config_text())
    write_checkpoint(folder, model.variables)
    header = b"{'descr': '<f4', 'fortran_order': False, 'shape': (2,), }".ljust(117) + b"\n"
    (folder / "x.npy").write_bytes(b"\x93NUMPY\1\0\x76\0" + header + struct.pack("<2f", 1, 2))
    (folder / "arguments").write_text("x.npy\n" * len(model.feeds))


def measure_once(words: list[str], folder: Path) -> Cost:
    # A child of this process would count this process's memory as its own, so GNU time starts it.
    before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    run = subprocess.run(["time", "-f", "%M", "timeout", str(TIMEOUT_SECONDS), *words], cwd=folder,
                         stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=False)
    seconds = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before
    return Cost(seconds, int(run.stderr.split()[-1]) / 1024, run.returncode)


def measure(words: list[str], folder: Path) -> Cost:
    """The kernel tells user time from its own by sampling, so short runs are averaged."""
    costs = [measure_once(words, folder)]
    while len(costs) < MOST_RUNS and sum(cost.seconds for cost in costs) < ENOUGH_SECONDS:
        costs.append(measure_once(words, folder))
    return costs[0]._replace(seconds=statistics.mean(cost.seconds for cost in costs))


def measure_all(tfprep: Path, model: Model, folder: Path) -> dict[str, Cost]:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    write_inputs(folder, model)
    costs = {}
    for command in COMMANDS:
        if command.startswith("freeze") and not model.variables:
            shutil.copy(folder / "graph.pb", folder / "frozen.pb")
        if not (model.is_faulty and command.startswith("hlo")):
            costs[command] = measure([str(tfprep), *command.replace("FIRST", model.fetches[0]).split()], folder)
    return costs


def verdict(small: Cost, large: Cost, is_faulty: bool) -> str:
    if not {small.status, large.status} <= ({0, 1} if is_faulty else {0}):
        return f"FAILED with {small.status} and {large.status}"
    if large.seconds > MOST_GROWTH * max(small.seconds, LEAST_SECONDS):
        return "TIME GROWS TOO FAST"
    return "MEMORY GROWS TOO FAST" if large.megabytes > MOST_GROWTH * small.megabytes else ""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("families", nargs="*", help=", ".join(f.__name__ for f in FAMILIES))
    parser.add_argument("--tfprep", type=Path, default=Path(__file__).parents[2] / "build/tfprep")
    parser.add_argument("--scale", type=float, default=1, help="multiplies every size")
    parser.add_argument("--keep", type=Path, help="a folder to leave the inputs in")
    options = parser.parse_args()
    if unknown := set(options.families) - {f.__name__ for f in FAMILIES}:
        parser.error(f"no such family: {', '.join(unknown)}")
    has_faults = False
    for family, size in FAMILIES.items():
        if options.families and family.__name__ not in options.families:
            continue
        models = [family(int(size * options.scale) // divisor) for divisor in (10, 1)]
        with tempfile.TemporaryDirectory() as scratch:
            folder = (options.keep or Path(scratch)) / family.__name__
            smalls, larges = (measure_all(options.tfprep.resolve(), m, folder) for m in models)
        for command, large in larges.items():
            small = smalls[command]
            fault = verdict(small, large, models[0].is_faulty)
            has_faults |= bool(fault)
            print(f"{family.__name__:14} {command[:34]:34} {small.seconds:6.3f} {large.seconds:7.3f} s "
                  f"{small.megabytes:5.0f} {large.megabytes:5.0f} MB {fault}".rstrip(), flush=True)
    return int(has_faults)


if __name__ == "__main__":
    sys.exit(main())
