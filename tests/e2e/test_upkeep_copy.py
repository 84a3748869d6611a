"""cairn copy leaves a whole database in its destination, the old one or the new."""

import resource
import signal

import pytest

import tamper
from harness import wait_until

TILE = "kalah/6-standard-either/tile/006/3.0-3.0"


@pytest.fixture
def dest(cairn):
    """Where to copy a database that holds a table of 8 stones."""
    cairn.run("build", "kalah", "--stones", 8)
    return cairn.folder / "far" / "away"


def stones(cairn, folder):
    return cairn.json("info", "--db", folder)["tables"][0]["stones"]


def test_a_copy_has_every_block_and_can_be_renewed(cairn, dest):
    tamper.write(cairn.db, {"queue/1": tamper.seal("queue/1", b"task")})
    for size in (8, 10):
        cairn.run("build", "kalah", "--stones", size)
        assert cairn.json("copy", dest)["blocks"] == len(tamper.blocks(cairn.db))
        assert tamper.blocks(dest) == tamper.blocks(cairn.db)
        assert stones(cairn, dest) == size


def test_a_copy_made_during_a_build_resumes(cairn, dest):
    options = ("--band-rows", 40, "--capture", "empty")
    build = cairn.start("build", "kalah", "--stones", 17, *options)
    wait_until(lambda: (cairn.json("info")["tables"][-1]["stones"] or 0) > 9)
    cairn.run("copy", dest)
    assert cairn.json("verify")["sound"]
    build.send_signal(signal.SIGKILL)
    build.wait()
    assert cairn.json("verify", "--db", dest, "--sample", 10000)["sound"]
    size = min(cairn.json("info", "--db", dest)["tables"][-1]["stones"] + 1, 14)
    new = dest.parent / "new"
    clean = cairn.json("build", "kalah", "--stones", size, *options[2:], "--db", new)
    cairn.run("build", "kalah", "--stones", size, *options, "--db", dest)
    layers = cairn.json("info", "--db", dest)["tables"][-1]["layers"][: size + 1]
    assert sum(int(layer["digest"], 16) for layer in layers) % 2**64 == int(clean["digest"], 16)


def test_a_failed_copy_leaves_the_old_one(cairn, dest):
    cairn.run("copy", dest)
    old = tamper.blocks(dest)
    cairn.run("build", "kalah", "--stones", 12)

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (600_000, 600_000))

    cairn.run("copy", dest, status=1, preexec_fn=limit_files)
    tamper.corrupt(cairn.db, TILE)
    assert TILE in cairn.error("copy", dest, status=4)
    assert "new folder" in cairn.error("copy", "--salvage", dest)
    assert tamper.blocks(dest) == old
    assert {file.name for file in dest.iterdir()} <= {"data.mdb", "lock.mdb", "cairn.lock"}


def test_what_a_killed_copy_left_is_cleared(cairn, dest):
    dest.mkdir(parents=True)
    for _ in range(2):
        (dest / "unfinished-copy.mdb").write_bytes(b"torn")
        cairn.run("copy", dest)
        assert stones(cairn, dest) == 8 and not (dest / "unfinished-copy.mdb").exists()


def test_a_reader_of_the_old_copy_is_not_disturbed(cairn, dest):
    cairn.run("copy", dest)
    reader = cairn.start("export", "--db", dest)
    assert reader.stdout.readline() == "position,stones,value\n"
    cairn.run("build", "kalah", "--stones", 10)
    cairn.run("copy", dest)
    assert stones(cairn, dest) == 10
    assert len(reader.stdout.readlines()) == 125_970 and reader.wait() == 0


def test_another_database_is_replaced_only_on_request(cairn, dest):
    cairn.run("build", "kalah", "--stones", 3, "--db", dest)
    assert "--replace" in cairn.error("copy", dest)
    assert "--replace" in cairn.error("copy", dest, "--db", cairn.folder / "missing")
    assert stones(cairn, dest) == 3
    cairn.run("copy", dest, "--replace")
    assert stones(cairn, dest) == 8


def test_bad_destinations(cairn, dest):
    assert "where to" in cairn.error("copy")
    assert "itself" in cairn.error("copy", "--replace", cairn.db)
    for path in (cairn.folder, cairn.db / "data.mdb", ""):
        assert "empty folder" in cairn.error("copy", "--replace", path)
    builder = cairn.start("coordinator", "--listen", "tcp://127.0.0.1:0", "--db", dest)
    builder.stderr.readline()
    assert "another process" in cairn.error("copy", "--replace", dest, status=1)
