"""The tasks that faults strike: tiny in CPU, but cut into many jobs."""

import collections

# runner: how the names of its jobs' runners begin. verdict: the fields that must equal a clean
# run's. most_results: how many may pass between faults. immune: faults that do not apply.
Kind = collections.namedtuple("Kind", "tasks runner verdict most_results immune", defaults=[()])

RULES = [
    f"--capture {capture} --end {end}"
    for capture in ("standard", "empty", "opposite")
    for end in ("either", "mover")
]
PEG_PROBLEMS = [
    f"--board triangle --vacate {hole} --finish {finish}"
    for hole in ("a1", "a2", "a3", "b3")
    for finish in ("any", hole)
]

KINDS = {
    "table": Kind(
        [f"build kalah --stones 7 --band-rows 64 {rules}".split() for rules in RULES],
        "kalah-table",
        ("digest", "positions"),
        60,
    ),
    "search": Kind(
        [f"solve kalah --pits 5 --seeds 3 --stones 4 --stats {rules}".split() for rules in RULES],
        "kalah-search",
        ("value", "exact", "lower", "upper"),
        15,
        immune=["corrupt-block"],  # its results have none
    ),
    "peg": Kind(
        [f"build peg --low-holes 6 --shard-load 4K {problem}".split() for problem in PEG_PROBLEMS],
        "peg",
        ("digest", "positions", "winning"),
        40,
    ),
}
