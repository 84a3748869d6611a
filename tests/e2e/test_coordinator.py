"""The coordinator as a service: its queue, its status, and what it does with bad peers."""

import json
import signal

import lmdb
import pytest

from coordinating import Coordinator, Peers, checksummed, empty_task, envelope
from harness import PATIENCE, wait_until


@pytest.fixture
def peers():
    with Peers() as maker:
        yield maker


def client(cairn, service, stones):
    """Starts a build, and returns once the coordinator counts it among its clients."""

    def clients():
        return sum(task["clients"] for task in service.status()["tasks"])

    before = clients()
    words = ("build", "kalah", "--stones", stones, "--json")
    process = cairn.start(*words, "--connect", service.address)
    wait_until(lambda: clients() > before)
    return process


def answer_of(process, status=0):
    output, errors = process.communicate(timeout=PATIENCE)
    assert process.returncode == status, errors
    return json.loads(output)


def queue_of(service):
    return [(task["id"], task["state"]) for task in service.status()["tasks"]]


def test_the_queue_outlives_its_clients_and_the_coordinator(cairn):
    service = Coordinator(cairn)
    for process in [client(cairn, service, stones) for stones in (4, 9, 6)]:
        process.kill()
    assert cairn.json("cancel", 2, "--connect", service.address) == {"cancelled": 2}
    for how in signal.SIGKILL, signal.SIGTERM:
        service.process.send_signal(how)
        service.process.wait()
        service = Coordinator(cairn)
        assert queue_of(service) == [(1, "running"), (3, "queued")]
    service.worker()
    wait_until(lambda: not queue_of(service))
    assert cairn.json("info")["tables"][0]["stones"] == 6
    service.kill()
    assert queue_of(Coordinator(cairn)) == []


def test_a_damaged_record_costs_only_its_own_task(cairn, peers):
    service = Coordinator(cairn)
    for jobs in 1, 2:
        peers(service).send(submit=empty_task(jobs)).expect("progress")
    service.kill()
    with lmdb.open(str(cairn.db)) as env, env.begin(write=True) as edit:
        assert edit.replace(b"queue/%020d" % 1, b"nonsense, sealed")
    service = Coordinator(cairn)
    service.logs("is damaged")
    assert queue_of(service) == [(2, "running")]


def test_a_task_stops_when_its_last_client_interrupts_it_or_on_request(cairn):
    service = Coordinator(cairn)
    first, second, other = (client(cairn, service, stones) for stones in (5, 5, 6))
    first.send_signal(signal.SIGINT)
    assert "goes on for its other clients" in answer_of(first, 130)["error"]
    assert queue_of(service) == [(1, "running"), (2, "queued")]
    second.send_signal(signal.SIGINT)
    assert "resumes" in answer_of(second, 130)["error"]
    assert queue_of(service) == [(2, "running")]
    cairn.run("cancel", 2, "--connect", service.address)
    assert "cancelled" in answer_of(other, 1)["error"]
    assert "no task 2" in cairn.error("cancel", 2, "--connect", service.address)
    assert "which task" in cairn.error("cancel", "--connect", service.address)


def test_status_counts_what_the_task_did(cairn, peers):
    service = Coordinator(cairn)
    build = client(cairn, service, 8)
    (task,) = service.status()["tasks"]
    assert (task["plan"], task["total"]) == ("kalah-table", 125970)
    assert task["note"] == "waiting for a worker"
    quitter = peers(service).join(name="\x1b[2Jq\n")
    quitter.expect("job")
    text = cairn.run("status", "--connect", service.address).stdout
    assert "kalah-table" in text and "?[2Jq?" in text
    quitter.send(goodbye={})
    service.worker("--db", cairn.folder / "store")
    answer, status = answer_of(build), service.status()
    (worker,) = status["workers"]
    for count in "jobs", "bytes_received", "bytes_sent":
        assert status[count] == worker[count] == answer[count]
    assert status["retries"] == answer["retries"] > 0
    assert not worker["reads_database"]
    service.kill()
    words = ("status", "--connect", service.address, "--time", "100ms")
    assert "no coordinator answers" in cairn.error(*words, status=1)


def test_a_bad_message_costs_its_sender_the_connection_and_nothing_else(cairn, peers):
    service = Coordinator(cairn, "--lease", "1h")
    bystander = peers(service).join()
    hello = dict(name="x", threads=1)
    refused = [
        ("not a Cairn envelope", [b"\xff\xff\xff"]),
        ("protocol 0", [b""]),
        ("protocol 2", [envelope(protocol=2, hello=hello)]),
        ("checksum", [checksummed(envelope(hello=hello)).replace(b"x", b"y", 1)]),
        ("too many frames", [envelope(hello=hello), b"more"]),
        ("lacks it", [envelope(result={}, blocks=[dict(key="k")])]),
        ("carries blocks", [envelope(hello=hello, blocks=[dict(key="k")]), b"block"]),
        ("no kind", [envelope(welcome={})]),
        ("threads", [envelope(hello=dict(threads=0))]),
        ("knows no task", [envelope(submit=dict(plan="chess"))]),
        ("spec has at most", [envelope(submit=dict(plan="empty", spec=bytes(2 << 20)))]),
        ("the most is", [bytes(17 << 20)]),
    ]
    senders = []
    for reason, frames in refused:
        senders.append(peers(service))
        senders[-1].socket.send_multipart(frames)
        senders[-1].socket.send(envelope(submit=empty_task(1)))  # too late to be heeded
        assert reason in senders[-1].expect("refusal").message
        service.logs(reason)
    senders.append(peers(service).send(result=dict(lease=1)))
    senders[-1].expect("rejoin")
    senders.append(peers(service).join().send(hello=hello))
    assert "Hello twice" in senders[-1].expect("refusal").message
    assert all(sender.is_cut_off() for sender in senders)
    assert queue_of(service) == []

    asker = peers(service)
    asker.socket.send(checksummed(envelope(submit=empty_task(1))))
    bystander.send(result=dict(lease=bystander.expect("job").lease))
    assert asker.expect("outcome").jobs == 1


def test_a_worker_that_asks_for_blocks_and_takes_none_is_cut_off(cairn, peers):
    cairn.run("build", "kalah", "--stones", 14)
    with lmdb.open(str(cairn.db), readonly=True) as env, env.begin() as snapshot:
        size, key = max((len(value), key) for key, value in snapshot.cursor())
    service = Coordinator(cairn, "--lease", "1h")
    glutton = peers(service, rcvhwm=1, sndhwm=0).join()
    for request in range((1 << 30) // size):
        glutton.send(fetch=dict(request=request, key=key))
    service.logs("faster than it takes them")
    assert service.status()["bytes_sent"] < 128 << 20


def test_a_job_that_ends_every_worker_fails_its_task(cairn, peers):
    service = Coordinator(cairn, "--lease", "1h")
    asker = peers(service).send(submit=empty_task(1))
    for _ in range(10):
        victim = peers(service).join()
        victim.expect("job")
        victim.close()
    assert "lost 10 times" in asker.expect("outcome").failure.message
    service.worker()
    assert peers(service).send(submit=empty_task(100)).expect("outcome").jobs == 100


def test_a_worker_that_comes_back_was_not_ended_by_its_job(cairn, peers):
    service = Coordinator(cairn, "--lease", "1h")
    asker = peers(service).send(submit=empty_task(1))
    for lost in range(1, 12):
        flapping = peers(service).join(process=1)
        flapping.expect("job")
        flapping.close()
        service.logs("was lost", times=lost)
    service.worker()
    outcome = asker.expect("outcome")
    assert (outcome.jobs, outcome.retries) == (1, 11)


def test_a_job_that_leaves_no_worker_fails_its_task(cairn, peers):
    service = Coordinator(cairn, "--lease", "1s")
    asker = peers(service).send(submit=empty_task(1))
    lost = 0
    # On a loaded machine a victim may fall silent first, which is not held against the job.
    while service.log.read_text().count("its connection closed") < 2:
        victim = peers(service).join()
        while not (victim.socket.poll(100) and b"empty" in victim.socket.recv()):
            if service.log.read_text().count("was lost") > lost:
                break
            victim.send(pull={})
        victim.close()
        lost += 1
        service.logs("was lost", times=lost)
    assert "no worker is left" in asker.expect("outcome").failure.message


@pytest.mark.parametrize("status, tries", [(1, 3), (4, 1)])
def test_a_failure_is_tried_again_only_if_it_may_be_the_workers_own(cairn, peers, status, tries):
    service = Coordinator(cairn, "--lease", "1h")
    asker, worker = peers(service).send(submit=empty_task(1)), peers(service).join()
    failure = dict(status=status, message="it broke")
    for _ in range(tries):
        worker.send(result=dict(lease=worker.expect("job").lease, failure=failure))
    outcome = asker.expect("outcome")
    assert (outcome.failure.status, outcome.failure.message) == (status, "it broke")


def test_the_benchmark_runs_its_jobs_and_leaves_nothing(cairn):
    words = ("bench", "jobs", "--workers", "1,3", "--jobs", 200, "--block", "4K", "--repeats", 1)
    rows = cairn.json_lines(*words)
    assert [(row["workers"], row["work"]) for row in rows] == [(1, 200), (3, 200)]
    assert not list((cairn.folder / "tmp").iterdir())
