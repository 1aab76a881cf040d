"""Times tfprep beside TensorFlow and XLA on the same files, in turns, and checks that it did the work.

tfprep's time is that of its whole process. The peer's leaves out loading its libraries, except in
`small`, where start-up is the point. Each figure is a median.
"""
import argparse
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def graph_job(ours, theirs, file):
    config = file.split(".")[0] + ".config.pbtxt"
    return ours.format(f"{file} -c {config}"), f"{theirs} {file} $OUT {config}", file, ".pb"


# tfprep's arguments, the peer's (if it has the job), the input, and the suffix of the output.
WORKLOADS = {
    "small": graph_job("lower {}", "lower", "cnn.pb"),
    "nodes": graph_job("prepare {}", "prepare", "1m.pb"),
    "piped": graph_job("feed {} | $TFPREP prune | $TFPREP shard", "prepare", "1m.pb"),
    "weights": graph_job("prepare {}", "prepare", "weights.pb"),
    "text": graph_job("prepare {}", "prepare", "100k.pbtxt"),
    "lower-nodes": graph_job("lower {}", "lower", "20k.pb"),
    "lower-resnet": graph_job("lower {}", "lower", "resnet.pb"),
    "hlo-text": ("hlo verify 100k.module.hlo", "hlo-verify 100k.module.hlo", "100k.module.hlo", ""),
    "hlo-proto": ("hlo verify 100k.module.pb", "hlo-verify 100k.module.pb", "100k.module.pb", ""),
    "hlo-print": ("hlo convert 100k.module.pb", "hlo-print 100k.module.pb $OUT", "100k.module.pb", ".hlo"),
    "resnet-print": ("hlo convert resnet.module.pb", "hlo-print resnet.module.pb $OUT", "resnet.module.pb", ".hlo"),
    "resnet-text": ("hlo verify resnet.module.hlo", "hlo-verify resnet.module.hlo", "resnet.module.hlo", ""),
    "freeze": ("freeze resnet --batch 1", None, "resnet/variables/variables.data-00000-of-00001", ".pb"),
}


def measure(line, out=""):
    """Wall seconds, the peak MiB of the largest process, and standard output."""
    Path(out or "absent").unlink(missing_ok=True)
    with tempfile.NamedTemporaryFile("r") as peak:
        start = time.perf_counter()
        done = subprocess.run(["/usr/bin/time", "-f", "%M", "-o", peak.name, "bash", "-o", "pipefail", "-c", line],
                              env=os.environ | {"OUT": str(out)}, capture_output=True, text=True)
        seconds = time.perf_counter() - start
        if done.returncode:
            sys.exit(f"fails: {line}: {done.stderr[-300:]}")
        return seconds, int(peak.read()) / 1024, done.stdout


def products(module):
    """How many dots and convolutions a module has, once XLA has verified it."""
    measure(f"$PEER hlo-verify {module}")
    text = module
    if module.suffix == ".pb":
        text = module.with_suffix(".printed")
        measure(f"$PEER hlo-print {module} $OUT", text)
    with open(text) as lines:
        return sum(" dot(" in line[:300] or " convolution(" in line[:300] for line in lines)


def did_the_work(job, ours, theirs):
    if job.startswith("prepare"):  # The same nodes, but for the feed's device.
        return abs(ours.stat().st_size - theirs.stat().st_size) < 100
    return products(ours) == products(theirs) > 0


def run(name, runs, scratch):
    arguments, job, file, suffix = WORKLOADS[name]
    ours, theirs = scratch / f"ours{suffix}", scratch / f"theirs{suffix}"
    overhead = min(measure(":")[0] for _ in range(5))  # Of time and bash themselves.
    rows = []
    for _ in range(runs):
        whole, their_peak, said = measure(f"$PEER {job}", theirs) if job else (0, 0, "0")
        our_time, our_peak, _ = measure(f"$TFPREP {arguments}" + " -o $OUT" * bool(suffix), ours)
        copy_time = measure(f"cp --reflink=never {shlex.quote(file)} $OUT", scratch / "copy")[0]
        rows.append((whole - overhead if name == "small" else float(said), our_time - overhead, copy_time - overhead,
                     their_peak, our_peak))
    if job and suffix and not did_the_work(job, ours, theirs):
        sys.exit(f"{name}: the output is not the peer's")
    their_time, our_time, copy_time, their_peak, our_peak = map(statistics.median, zip(*rows))
    speed = statistics.median(row[0] / row[1] for row in rows)
    peer = (f"{their_time * 1000:.0f}", f"{speed:.1f}x", f"{their_peak:.0f}") if job else ("", "", "")
    print(f"| `{name}` | {Path(file).stat().st_size / 2**20:.1f} | {our_time * 1000:.1f} | {peer[0]} | {peer[1]} "
          f"| {copy_time * 1000:.1f} | {our_peak:.0f} | {peer[2]} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", metavar="WORKLOAD", help="default: all of " + " ".join(WORKLOADS))
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    print("| Workload | Input MiB | tfprep ms | Peer ms | Speed | `cp` ms | tfprep MiB | Peer MiB |")
    print("|---|" + "--:|" * 7)
    with tempfile.TemporaryDirectory() as folder:
        for workload in options.workloads or WORKLOADS:
            run(workload, options.runs, Path(folder))
