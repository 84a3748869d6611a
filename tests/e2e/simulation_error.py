"""Compares `cairn bench --simulate` with real runs over a slow link. It is a benchmark, not a test.

    sudo /usr/bin/python3 -B tests/e2e/simulation_error.py [WORKLOAD ...]

It runs in network namespaces of its own, which end with it.
"""

import os
import statistics
import sys
import tempfile
from pathlib import Path

from coordinating import Coordinator
from fault_hosts import ISOLATE, Host, make_bridge
from harness import Cairn

ROUNDS = 5
WORKERS = (1, 2, 4)
PAYLOAD_SHARE = 1448 / 1514  # of an Ethernet frame, after TCP's headers
DISK_RATE = "300M"
# A workload, its table's stones, and the link's megabits a second.
CASES = [
    ("kalah-table", 20, 400),
    ("peg", None, 400),
    ("kalah-search", 18, 100),
    ("kalah-search", 18, 400),
]


def measure(cairn, address, host, words, workers):
    if words[0] == "kalah-search":
        cairn.run("build", "kalah", "--capture", "empty", *words[1:])
    coordinator = Coordinator(cairn, "--insecure", address=f"tcp://{address}:0")
    for number in range(workers):
        store = cairn.folder / f"store{number}"
        coordinator.worker("--insecure", "--db", store, enter=host.enter)
    cluster = ("--connect", coordinator.address, "--insecure", "--keep", "--repeats", 1)
    return cairn.json_lines("bench", *words, *cluster)[-1]


def simulate(cairn, megabits, words, workers):
    link = f"{megabits * 1e6 / 8 * PAYLOAD_SHARE / 1024:.0f}K"
    model = ("--simulate", "--link", link, "--disk", DISK_RATE, "--workers", workers)
    return cairn.json_lines("bench", *words, *model)[-1]


def compare(address, host, megabits, words, workers):
    """The median times, measured and simulated in turn."""
    pairs = []
    for _ in range(ROUNDS):
        with tempfile.TemporaryDirectory() as folder, Cairn(folder) as cairn:
            rows = (
                measure(cairn, address, host, words, workers),
                simulate(cairn, megabits, words, workers),
            )
        assert rows[0]["answer"] == rows[1]["answer"]
        pairs.append([row["seconds"] for row in rows])
    return map(statistics.median, zip(*pairs))


def main(folder, chosen):
    address = make_bridge()
    host = Host(folder, 0, isolated=False)
    host.plug_in()
    for workload, stones, megabits in CASES:
        if chosen and workload not in chosen:
            continue
        words = (workload, "--stones", stones) if stones else (workload,)
        host.throttle(megabits * 1000, burst="128k")
        for workers in WORKERS:
            real, simulated = compare(address, host, megabits, words, workers)
            print(
                f"{workload}, {megabits} Mbit/s, {workers} workers: measured {real:.2f} s, "
                f"simulated {simulated:.2f} s, {simulated / real - 1:+.0%}",
                flush=True,
            )
        host.unthrottle()


if __name__ == "__main__":
    if os.getpid() != 1:
        os.execvp(ISOLATE[0], [*ISOLATE, sys.executable, "-B", *sys.argv])
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), sys.argv[1:])
