"""Every release must open a database of format 1, whole.

Never make tests/known/format-1.mdb.gz again: it stands for the databases that users have. It holds
two Kalah tables, a solved opening and the three kinds of peg table.
"""

import gzip

import pytest

from harness import ROOT

DIGESTS = {"beeb92aea6752b75", "c2c047776b308899", "dfeac7f284ccd97b", "d03d31f73dfb5d74"}


@pytest.fixture
def old(cairn):
    cairn.db.mkdir()
    packed = (ROOT / "tests" / "known" / "format-1.mdb.gz").read_bytes()
    (cairn.db / "data.mdb").write_bytes(gzip.decompress(packed))
    return cairn


def test_it_is_whole_and_answers(old):
    tables = old.json("info")["tables"]
    assert len(tables) == 5 and all(table["complete"] for table in tables)
    assert DIGESTS < {table["digest"] for table in tables}
    assert old.json("verify", "--deep")["sound"]
    assert old.json("probe", "kalah", "--seeds", 2)["value"] == 6
    assert old.json("probe", "peg", "--board", "triangle")["solutions"] == "29760"
    assert old.json("probe", "peg", "--board", "triangle", "--finish", "a1")["solutions"] == "6816"


def test_its_tables_can_be_extended(old):
    words = ("build", "kalah", "--pits", 3, "--capture", "empty", "--stones", 24)
    assert old.json(*words)["digest"] == old.json(*words, "--db", old.folder / "new")["digest"]
