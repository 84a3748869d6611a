"""cairn export writes what probe answers, as CSV and as JSON lines."""

import csv
import json
import math
import signal

import pytest

import tamper

RULES = ("--pits", 2, "--capture", "empty")
TRIANGLE = ("--board", "triangle")


def rows(cairn, *words):
    return list(csv.DictReader(cairn.run("export", *words).stdout.splitlines()))


def as_text(record):
    texts = {name: json.dumps(value).strip('"') for name, value in record.items()}
    return {name: "" if text == "null" else text for name, text in texts.items()}


def probe(cairn, records, *words):
    return cairn.json_lines("probe", *words, "-", stdin="\n".join(r["position"] for r in records))


def test_every_kalah_position_is_written_once_with_its_value(cairn):
    cairn.run("build", "kalah", "--stones", 11, "--band-rows", 4, *RULES)
    records = cairn.json_lines("export", "kalah", *RULES)
    assert len({record["position"] for record in records}) == len(records) == math.comb(15, 4)
    for record, answer in zip(records, probe(cairn, records, "kalah", *RULES), strict=True):
        assert record["value"] == answer["value"]
        assert record["stones"] == sum(map(int, record["position"].split()))
    assert rows(cairn) == [as_text(record) for record in records]
    assert cairn.run("export", "--format", "jsonl").stdout == cairn.run("export", "--json").stdout
    for option, kept in (("--stones", range(5)), ("--layer", [4])):
        part = cairn.json_lines("export", "kalah", *RULES, option, 4)
        assert part == [record for record in records if record["stones"] in kept]


def test_pits_of_three_digits(cairn):
    cairn.run("build", "kalah", "--pits", 1, "--stones", 110)
    layer = rows(cairn, "kalah", "--pits", 1, "--layer", 110)
    assert [row["position"] for row in layer] == [f"{110 - n} {n}" for n in range(111)]
    assert (layer[0]["value"], layer[-1]["value"]) == ("110", "-110")


@pytest.mark.parametrize("kind", [(), ("--winning-only",), ("--all-starts",)])
def test_peg_entries_are_those_of_probe(cairn, kind):
    table = cairn.json("build", "peg", *TRIANGLE, *kind)
    records = cairn.json_lines("export", "peg", *TRIANGLE, *kind)
    stored = table["winning" if kind else "positions"]
    assert len({record["position"] for record in records}) == len(records) == stored
    for record, answer in zip(records, probe(cairn, records, "peg", *TRIANGLE), strict=True):
        assert record["pegs"] == record["position"].count("x")
        assert record["solvable"] == answer["solvable"]
        if kind != ("--all-starts",):
            assert (record["solutions"], record["fewest_pegs"]) == (
                answer["solutions"],
                answer["fewest_pegs"],
            )
    assert rows(cairn) == [as_text(record) for record in records]
    level = cairn.json_lines("export", "peg", *TRIANGLE, *kind, "--level", 5)
    assert level == [record for record in records if record["pegs"] == 5]


def test_what_is_not_there_or_not_clear_is_refused(cairn):
    for words in ((), ("kalah",), ("peg",)):
        assert "cairn build" in cairn.error("export", *words, status=3)
    assert not cairn.db.exists()
    cairn.run("build", "kalah", "--stones", 3)
    cairn.run("build", "peg", *TRIANGLE)
    assert "holds 2 tables" in cairn.error("export")
    assert "--stones 4" in cairn.error("export", "kalah", "--layer", 4, status=3)
    assert "cairn solve" in cairn.error("export", "kalah", "--bounds", status=3)
    assert "only one" in cairn.error("export", "kalah", "--bounds", "--layer", 1)
    assert "not both" in cairn.error("export", "kalah", "--format", "csv")
    assert cairn.run("export", "kalah", "--stones", 4, status=3).stdout == ""


def test_damage_ends_an_export(cairn):
    cairn.run("build", "kalah", "--stones", 4)
    tamper.corrupt(cairn.db, "kalah/6-standard-either/tile/004/2.0-2.0")
    assert "004/2.0-2.0" in cairn.run("export", status=4).stderr


def test_a_closed_pipe_is_quiet_and_a_full_disk_is_not(cairn):
    cairn.run("build", "kalah", "--stones", 9)
    export = cairn.start("export", "--quiet")
    export.stdout.readline()
    export.stdout.close()
    assert (export.wait(), export.stderr.read()) == (-signal.SIGPIPE, "")
    with open("/dev/full", "w") as full:
        export = cairn.start("export", stdout=full)
        assert export.wait() == 1 and "cannot write" in export.stderr.read()
