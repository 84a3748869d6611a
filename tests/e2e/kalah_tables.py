"""What the tests of Kalah tables share: building one, and checking and damaging it from outside."""

import contextlib

import lmdb

from harness import known

# Many small jobs, so that a build can be caught half way and yet costs little.
SLOW = ("--pits", 4, "--stones", 24, "--band-rows", 40)


def build(cairn, *words, **options):
    return cairn.json("build", "kalah", *words, **options)


def tables(cairn, *words):
    return cairn.json("info", *words)["tables"]


def finished_stones(cairn):
    found = tables(cairn)
    return found[0]["stones"] if found and found[0]["stones"] is not None else -1


def known_layers():
    """The known rows, by (capture, end, pits)."""
    by_rules = {}
    for row in known("kalah-layers.tsv"):
        by_rules.setdefault((row["capture"], row["end"], int(row["pits"])), []).append(row)
    return by_rules


def check_layers(table, rows):
    for row in rows:
        layer = table["layers"][int(row["stones"])]
        histogram = [(int(value), count) for value, count in layer["histogram"].items()]
        moments = [sum(count * value**power for value, count in histogram) for power in range(3)]
        assert moments == [int(row[name]) for name in ("positions", "sum", "sum_of_squares")], row
        assert layer["positions"] == moments[0]


@contextlib.contextmanager
def editing(path):
    """A write transaction on a database that nothing else is using."""
    with lmdb.open(str(path), map_size=1 << 32) as env, env.begin(write=True) as transaction:
        yield transaction
