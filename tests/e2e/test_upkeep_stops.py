"""A merge or a repair that a signal ends leaves a sound database, and can be finished.

The signal races the command's end; tests/unit/upkeep_test.c stops at chosen points.
"""

import signal

import pytest

import tamper
from harness import wait_until
from kalah_tables import SLOW, build, finished_stones, tables

BUILD_PEG = ("build", "peg", "--board", "triangle")

pytestmark = pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])


def end_part_way(cairn, words, begun, number):
    process = cairn.start(*words)
    wait_until(lambda: process.poll() is not None or begun())
    process.send_signal(number)
    assert process.wait() in (0, 130 if number == signal.SIGINT else -number)


def test_the_same_command_finishes_a_merge(cairn, number):
    other = cairn.folder / "other"
    build(cairn, "--stones", 18, "--db", other)  # three commits' worth
    cairn.run(*BUILD_PEG, "--db", other)
    build(cairn, "--stones", 4)
    end_part_way(cairn, ("merge", other), lambda: finished_stones(cairn) > 4, number)
    assert cairn.json("verify", "--sample", 10000)["sound"]
    cairn.run("merge", other)
    assert tables(cairn) == tables(cairn, "--db", other)
    assert cairn.json("verify")["sound"]


def test_the_builds_finish_a_repair(cairn, number):
    build(cairn, *SLOW)
    cairn.run(*BUILD_PEG)
    expected = tables(cairn)
    blocks = tamper.blocks(cairn.db)
    lost = [key for key in blocks if "/tile/" in key and key.split("/")[3] >= "010"]
    lost.append(next(key for key in blocks if key.endswith("/values")))
    tamper.write(cairn.db, dict.fromkeys(lost))
    end_part_way(cairn, ("verify", "--repair"), lambda: 10 <= finished_stones(cairn) < 24, number)

    assert cairn.json("verify", "--sample", 10000)["sound"]
    unfinished = sum(not table["complete"] for table in tables(cairn))
    report = cairn.run("verify", "--repair").stdout
    assert (f"Unfinished tables: {unfinished};" in report) == (unfinished > 0)
    build(cairn, *SLOW)
    cairn.run(*BUILD_PEG)
    assert tables(cairn) == expected
    assert "Unfinished" not in cairn.run("verify").stdout
