"""cairn merge combines two databases, and changes nothing if they conflict."""

import pytest

import tamper

KALAH = "kalah/4-standard-either/"
BOOK = "kalah/book-4-standard-either/"
FAR, NEAR = BOOK + "5,5,5,5/5,5,5,5", BOOK + "1,2,0,1/2,1,1,1"
BUILD_PEG = ("build", "peg", "--board", "triangle")


@pytest.fixture
def other(cairn):
    return cairn.folder / "other"


def build(cairn, folder, stones, band_rows=30):
    options = ("--stones", stones, "--band-rows", band_rows, "--db", folder)
    return cairn.json("build", "kalah", "--pits", 4, *options)


def tables(cairn, folder):
    return cairn.json("info", "--db", folder)["tables"]


def build_all_but(cairn, folder, job):
    """Leaves a build of 8 stones that lacks one job, whose tile is its own mirror."""
    build(cairn, folder, 7)
    manifest = tamper.blocks(folder, KALAH + "manifest")
    build(cairn, folder, 8)
    lost = {f"{KALAH}{kind}/008/{job}": None for kind in ("done", "tile")}
    tamper.write(folder, {**manifest, **lost})


def refusal(cairn, other):
    before = (cairn.db / "data.mdb").read_bytes()
    message = cairn.error("merge", other, status=4)
    assert (cairn.db / "data.mdb").read_bytes() == before
    return message


@pytest.mark.parametrize("band_rows", [30, 50])
@pytest.mark.parametrize("own, theirs", [(6, 9), (9, 6), (7, 7)])
def test_the_larger_table_results_whatever_the_tiling(cairn, other, own, theirs, band_rows):
    digests = {own: build(cairn, cairn.db, own)["digest"]}
    digests[theirs] = build(cairn, other, theirs, band_rows)["digest"]
    source = (other / "data.mdb").read_bytes()
    assert cairn.json("merge", other)["tables"] == (theirs > own)
    (table,) = tables(cairn, cairn.db)
    assert (table["digest"], table["complete"]) == (digests[max(own, theirs)], True)
    assert cairn.json("verify", "--deep")["sound"]
    assert cairn.json("merge", other)["bytes"] == 0
    assert (other / "data.mdb").read_bytes() == source


def test_a_new_database_gets_every_table_and_no_queue(cairn, other):
    build(cairn, other, 8)
    for kind in ((), ("--winning-only",), ("--all-starts",)):
        cairn.run(*BUILD_PEG, *kind, "--db", other)
    expected = tamper.blocks(other)
    tamper.write(other, {"queue/1": tamper.seal("queue/1", b"task")})
    assert cairn.json("merge", other)["tables"] == 4
    assert {**tamper.blocks(cairn.db), "cairn": None} == {**expected, "cairn": None}


def test_unfinished_builds_pool_their_jobs(cairn, other):
    build_all_but(cairn, cairn.db, "4.0-4.0")
    build_all_but(cairn, other, "4.1-4.1")
    cairn.run("merge", other)
    assert build(cairn, cairn.db, 8)["jobs"] == 0
    assert cairn.json("verify", "--deep")["sound"]


@pytest.mark.parametrize("band_rows", [30, 50])
def test_different_layers_conflict(cairn, other, band_rows):
    build(cairn, other, 6, band_rows)
    tamper.forge(other, KALAH + "tile/006/3.0-3.0", 9, 4)
    build(cairn, other, 9, band_rows)
    cairn.run(*BUILD_PEG, "--db", other)
    build(cairn, cairn.db, 8)
    assert "differ in the layer of 7 stones" in refusal(cairn, other)


@pytest.mark.parametrize("finished", [False, True])
def test_different_jobs_conflict(cairn, other, finished):
    build_all_but(cairn, cairn.db, "4.0-4.0")
    if finished:
        build(cairn, cairn.db, 8)
    build_all_but(cairn, other, "4.1-4.1")
    tamper.forge(other, KALAH + "done/008/5.0-3.0", 1)
    assert "done/008/5.0-3.0 differ" in refusal(cairn, other)


@pytest.mark.parametrize("damaged", ["db", "other"])
def test_damage_on_either_side_is_refused(cairn, other, damaged):
    build(cairn, cairn.db, 6)
    build(cairn, other, 8)
    tamper.corrupt(cairn.folder / damaged, KALAH + "tile/006/3.0-3.0")
    assert f"--repair --db {(cairn.folder / damaged).resolve()}" in refusal(cairn, other)


def test_bounds_are_narrowed(cairn, other):
    for folder, lower, upper in ((cairn.db, 10, 30), (other, 20, 35)):
        build(cairn, folder, 2)
        tamper.put_bounds(folder, FAR, lower, upper)
    tamper.put_bounds(other, NEAR, 1, 9)
    assert cairn.json("merge", other)["bounds"] == 2
    records = cairn.json_lines("export", "kalah", "--pits", 4, "--bounds")
    assert records == [
        {"position": "1 2 0 1 2 1 1 1", "stones": 9, "lower": -7, "upper": 9},
        {"position": "5 5 5 5 5 5 5 5", "stones": 40, "lower": 0, "upper": 20},
    ]


def test_bounds_that_leave_no_value_conflict(cairn, other):
    build(cairn, cairn.db, 2)
    build(cairn, other, 8)
    tamper.put_bounds(cairn.db, FAR, 10, 19)
    tamper.put_bounds(other, FAR, 20, 35)
    assert FAR in refusal(cairn, other)


@pytest.mark.parametrize("book, table", [("db", "other"), ("other", "db")])
def test_a_bound_conflicts_with_the_other_table(cairn, other, book, table):
    build(cairn, cairn.folder / table, 9)
    build(cairn, cairn.folder / book, 2)
    tamper.put_bounds(cairn.folder / book, NEAR, 0, 0)
    assert NEAR in refusal(cairn, other)


def test_a_finished_peg_table_replaces_an_unfinished_one(cairn, other):
    cairn.run(*BUILD_PEG, "--db", other)
    cairn.run(*BUILD_PEG, "--low-holes", 6)
    assert cairn.json("merge", other)["tables"] == 0
    manifest = next(key for key in tamper.blocks(cairn.db) if key.endswith("/table"))
    sealed = tamper.blocks(cairn.db, manifest)[manifest]
    tamper.write(cairn.db, {manifest: tamper.seal(manifest, without_last_step(sealed))})
    assert not tables(cairn, cairn.db)[0]["complete"]
    assert cairn.json("merge", other)["tables"] == 1
    assert tamper.blocks(cairn.db, "peg/") == tamper.blocks(other, "peg/")


def without_last_step(sealed):
    """A PegTable ends with its steps: each is field 4, a length and so many bytes."""
    payload = tamper.payload_of(sealed)
    size = len(payload)
    return next(payload[:at] for at in range(size - 2, 0, -1)
                if payload[at] == 0x22 and payload[at + 1] == size - at - 2)


def test_different_peg_tables_conflict(cairn, other):
    for folder in (cairn.db, other):
        cairn.run(*BUILD_PEG, "--db", folder)
    manifest = next(key for key in tamper.blocks(other) if key.endswith("/table"))
    sealed = tamper.blocks(other, manifest)[manifest]
    tally = tamper.payload_of(sealed).index(b"\x08\x01\x10\x01", len(without_last_step(sealed)))
    tamper.forge(other, manifest, tally + 1, 2)
    assert "differ in the level of 14 pegs" in refusal(cairn, other)


def test_bad_operands(cairn, other):
    assert "which database" in cairn.error("merge")
    assert "no database" in cairn.error("merge", other)
    assert not cairn.db.exists()
    build(cairn, cairn.db, 2)
    assert "itself" in cairn.error("merge", f"{cairn.db}/../db")
