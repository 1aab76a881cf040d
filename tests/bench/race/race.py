"""Times one call of the C that tfprep writes, beside tfcompile, TensorFlow Lite and OpenVINO.

All run the same graph in 32-bit floats, in turns, and count only if they give TensorFlow's answer. Each time is
the best of the rounds. The speed-up is the fastest peer's time over tfprep's.
"""
import argparse
import json
import signal
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

PEERS = {"tfcompile": "tfcompile", "tflite": "TensorFlow Lite", "openvino": "OpenVINO"}
SHORTEST_TURN = 0.02


class Contender:
    def __init__(self, name, model, options):
        self.log = tempfile.TemporaryFile("w+")
        words = [sys.executable, Path(__file__).with_name("contenders.py"), name, Path(model).resolve(),
                 str(options.threads), options.cc]
        self.process = subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self.log,
                                        text=True)
        self.facts = json.loads(self.process.stdout.readline() or "null")
        self.calls = 1
        while self.facts is not None and self.turn() * self.calls < SHORTEST_TURN:
            self.calls *= 2

    def turn(self):
        """Seconds a call. Between turns the process is stopped, so that its idle threads spin in no other's."""
        self.process.send_signal(signal.SIGCONT)
        print(self.calls, file=self.process.stdin, flush=True)
        seconds = float(self.process.stdout.readline())
        self.process.send_signal(signal.SIGSTOP)
        return seconds / self.calls

    def last_words(self):
        self.log.seek(0)
        return self.log.read().strip().rpartition("\n")[2][:200]


def race(model, options):
    """Prints the model's row, and returns tfprep's speed-up."""
    everyone = {}
    try:
        for name in ("tfprep", *PEERS):
            everyone[name] = Contender(name, model, options)
            if everyone[name].facts is None:
                print(f"{model}, {name}: {everyone[name].last_words()}", file=sys.stderr)
        running = {name: each for name, each in everyone.items() if each.facts is not None}
        if "tfprep" not in running or len(running) < 2:
            sys.exit(1)
        rounds = [{name: each.turn() for name, each in running.items()} for _ in range(options.rounds)]
    finally:
        for each in everyone.values():
            each.process.kill()
            each.process.wait()
    best = {name: 1e6 * min(times[name] for times in rounds) for name in running}
    speedup = min(best[name] for name in PEERS if name in best) / best["tfprep"]
    times = [f"{best[name]:,.{int(best[name] < 100)}f}" if name in best else "" for name in everyone]
    facts = everyone["tfprep"].facts
    print(f"| `{model}` | {' | '.join(times)} | {speedup:.2f} | {facts['workspace'] / 1024:,.0f} "
          f"| {facts['build_seconds']:.1f} |", flush=True)
    return speedup


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="./dev bench race", description=__doc__)
    parser.add_argument("models", nargs="*", metavar="MODEL", help="default: all")
    parser.add_argument("--cc", default="gcc -O2 -march=native", help="default: %(default)s")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=15)
    options = parser.parse_args()
    print(f"| Model | tfprep | {' | '.join(PEERS.values())} | Speed-up | Workspace KiB | Build s |")
    print("|---|" + "--:|" * 7)
    speedups = [race(model, options) for model in options.models or Path("names").read_text().split()]
    print(f"\nThe geometric mean of the speed-ups is {statistics.geometric_mean(speedups):.2f}.")
