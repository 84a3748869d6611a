"""Building a Kalah table with a coordinator and workers over loopback TCP."""

import json
import random
import time

import pytest

from harness import PATIENCE, Cairn, free_port, wait_until
from kalah_tables import SLOW, build, finished_stones, tables


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    with Cairn(tmp_path_factory.mktemp("clean")) as cairn:
        return build(cairn, *SLOW)


class Cluster:
    def __init__(self, cairn):
        self.cairn = cairn
        self.address = f"tcp://127.0.0.1:{free_port()}"

    def coordinator(self):
        return self.cairn.start("coordinator", "--listen", self.address, "--quiet")

    def worker(self, *words):
        return self.cairn.start("worker", "--connect", self.address, "--threads", 1, *words)

    def client(self):
        return self.cairn.start("build", "kalah", *SLOW, "--connect", self.address, "--json")


def answer_of(client):
    output, errors = client.communicate(timeout=PATIENCE)
    assert client.returncode == 0, errors
    return json.loads(output)


@pytest.mark.parametrize("workers", [1, 3])
def test_workers_on_the_coordinators_host_read_the_database_in_place(cairn, clean, workers):
    cluster = Cluster(cairn)
    client = cluster.client()  # it waits for the coordinator, and that for a worker
    cluster.coordinator()
    for _ in range(workers):
        cluster.worker()
    answer = answer_of(client)
    assert answer["digest"] == clean["digest"] == tables(cairn)[0]["digest"]
    assert (answer["jobs"], answer["bytes_sent"]) == (clean["jobs"], 0)


def test_two_workers_share_a_store_and_a_third_fetches_into_a_small_one(cairn, clean):
    cluster = Cluster(cairn)
    cluster.coordinator()
    shared, small = cairn.folder / "shared", cairn.folder / "small"
    for words in (("--db", shared), ("--db", shared), ("--db", small, "--cache", "1M")):
        assert "fetching" in cluster.worker(*words).stderr.readline()
    answer = answer_of(cluster.client())
    assert answer["digest"] == clean["digest"]
    assert answer["bytes_sent"] > 0
    assert len(list(shared.glob("*/data.mdb"))) == 1
    assert 0 < sum(file.stat().st_size for file in small.glob("*/data.mdb")) <= 1 << 20


@pytest.mark.parametrize("seed", [1, 2])
def test_kills_of_workers_and_the_coordinator_change_nothing(cairn, clean, seed):
    chance = random.Random(seed)
    cluster = Cluster(cairn)
    starters = [
        cluster.coordinator,
        cluster.worker,
        lambda: cluster.worker("--db", cairn.folder / "store"),
    ]
    running = [start() for start in starters]
    client = cluster.client()
    victims = [0, 1, 2, 0]
    chance.shuffle(victims)
    for layer, victim in zip(sorted(chance.sample(range(6, 18), len(victims))), victims):
        wait_until(lambda: finished_stones(cairn) >= layer)
        time.sleep(chance.uniform(0, 0.02))
        before = finished_stones(cairn)
        running[victim].kill()
        running[victim].wait()
        assert finished_stones(cairn) >= before
        running[victim] = starters[victim]()
    assert answer_of(client)["digest"] == clean["digest"]
