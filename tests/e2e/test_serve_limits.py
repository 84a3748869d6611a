"""`cairn serve` at its limits, with poor clients, and while its database changes."""

import contextlib
import json
import select
import shutil
import socket
import struct

import lmdb
import pytest
import zmq

from harness import SANITIZED, wait_until
from serving import COVERED, ENDLESS, Server, get_line, messages, receive, request_of

RESET_ON_CLOSE = struct.pack("ii", 1, 0)
POST = b"POST /v1/batch HTTP/1.1\r\nHost: test\r\n"


def running(server, searches):
    wait_until(lambda: server.metric("cairn_searches_running") == searches)


def test_sizes_past_the_limits_are_refused(cairn):
    with Server(cairn) as server:
        finished = dict(game="kalah", position="0 " * 12)
        assert "8192" in server.get("/v1/kalah", 414, position="1" * 9000)["error"]
        assert len(server.batch([finished] * 1000)) == 1000
        many = server.request("POST", "/v1/batch", json.dumps({"queries": [finished] * 1001}))
        assert many.status == 413 and "1000" in many.body["error"]

        fits = b'{"queries":[]}'.ljust(1 << 20)
        assert server.request("POST", "/v1/batch", fits).status == 200
        assert server.request("POST", "/v1/batch", fits + b" ").status == 413
        assert server.request("POST", "/v1/batch", iter([fits, b" "])).status == 413  # in chunks
        with server.raw(POST + b"Content-Length: 99999999999\r\n\r\n") as stream:
            assert "1048576" in receive(stream).body["error"]
        with server.raw(b"GET /healthz HTTP/1.1\r\nX: " + b"x" * 40000) as stream:
            assert receive(stream).status == 431
        server.get("/healthz")


def test_a_connection_past_the_limit_is_refused_at_once(cairn):
    with Server(cairn, "--max-connections", 3, "--idle-time", "1h") as server:
        with contextlib.ExitStack() as held:
            for _ in range(3):
                assert receive(held.enter_context(server.raw(get_line("/healthz")))).status == 200
            with server.raw() as extra:
                refusal = receive(extra)
            assert (refusal.status, refusal.body["code"]) == (503, "busy")
        wait_until(lambda: server.request("GET", "/healthz").status == 200)


def test_idle_and_dripping_clients_are_cut_off(cairn):
    with Server(cairn, "--idle-time", "300ms") as server:
        with server.raw() as idle, server.raw(POST + b"Content-Length: 9999\r\n\r\n") as dripping:
            with contextlib.suppress(ConnectionError):
                for _ in range(2000):
                    if select.select([dripping], [], [], 0.02)[0]:
                        break
                    dripping.send(b" ")
                assert dripping.recv(1) == b""
            assert idle.recv(1) == b""


def test_many_stalled_and_vanishing_clients_harm_nobody(cairn):
    with Server(cairn, "--threads", 1, "--idle-time", "1h") as server:
        with contextlib.ExitStack() as held:
            line = get_line("/healthz")
            stalled = [held.enter_context(server.raw(line[:-2])) for _ in range(128)]
            for junk in (b"\xff\0\r\n\r\n", POST + b"Content-Length: 9\r\n\r\n{", line * 50):
                with server.raw(junk) as vanishing:
                    vanishing.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, RESET_ON_CLOSE)
            server.get("/healthz")
            for stream in stalled:
                stream.send(line[-2:])
            assert {receive(stream).status for stream in stalled} == {200}
        wait_until(lambda: server.metric("cairn_http_connections") == 1)


def test_full_search_threads_refuse_searches_but_not_lookups(cairn):
    cairn.run("build", "kalah", "--stones", 10)
    with Server(cairn, "--searches", 1, "--max-time", "1h", "--threads", 1) as server:
        with server.raw(get_line("/v1/kalah", **ENDLESS)):
            running(server, 1)
            assert server.get("/v1/kalah", 503, **ENDLESS)["code"] == "busy"
            assert server.get("/v1/kalah", position=COVERED, time="1s")["exact"]
            queries = [dict(game="kalah", **ENDLESS), dict(game="kalah", position=COVERED)]
            busy, covered = server.batch(queries)
            assert busy["code"] == "busy" and covered["exact"]
            busy, covered = server.ask(queries=queries).results
            assert busy.error.code == messages().LookupError.BUSY and covered.kalah.exact
        running(server, 0)  # its client has gone
        assert server.get("/v1/kalah", seeds=2, time="1h")["value"] == 6


def test_searches_answer_on_an_empty_database_and_create_none(cairn):
    with Server(cairn, "--max-time", "1h") as server:
        answer = server.get("/v1/kalah", seeds=1, time="1h", all_moves="true")
        assert answer["value"] == 2 and all(move["exact"] for move in answer["moves"])
        assert len(server.get("/v1/peg", board="triangle", time="1h")["line"]) == 13
        assert server.get("/v1/peg", board="french", time="1h")["proof"]["kind"] == "class"
        assert server.get("/v1/tables")["tables"] == []
        assert "no tables" in server.stop()
    assert not cairn.db.exists()


def test_sigterm_ends_searches_with_their_answers_so_far(cairn):
    with Server(cairn, "--max-time", "1h") as server, server.socket(zmq.DEALER) as dealer:
        dealer.send(request_of(queries=[dict(game="kalah", **ENDLESS)]))
        with server.raw(get_line("/v1/kalah", **ENDLESS)) as stream, server.raw():
            running(server, 2)
            server.stop()
            assert receive(stream).status in (200, 503)
        assert len(messages().LookupReply.FromString(dealer.recv()).results) == 1


def test_the_server_follows_its_database(cairn):
    with Server(cairn) as server:
        server.get("/v1/kalah", 404, position=COVERED)
        cairn.run("build", "kalah", "--stones", 10)
        server.get("/v1/kalah", position=COVERED)
        server.get("/v1/kalah", 404, seeds=1)
        server.get("/v1/peg", 404, board="triangle")

        build = cairn.start("build", "kalah", "--stones", 15, "--quiet")
        while build.poll() is None:
            assert server.request("GET", "/v1/kalah?seeds=1").body.get("value", 2) == 2
        assert build.returncode == 0 and server.get("/v1/kalah", seeds=1)["value"] == 2
        cairn.run("build", "peg", "--board", "triangle")
        assert server.get("/v1/peg", board="triangle")["solutions"] == "29760"

        shutil.rmtree(cairn.db)
        cairn.run("build", "kalah", "--stones", 12, "--capture", "none")
        wait_until(lambda: server.request("GET", "/v1/kalah?seeds=1&capture=none").status == 200)


def test_the_book_answers_beyond_the_table(cairn):
    with Server(cairn) as server:
        solved = cairn.json("solve", "kalah", "--seeds", 3, "--stones", 14)
        answer = server.get("/v1/kalah", seeds=3)
        assert answer == cairn.json("probe", "kalah", "--seeds", 3)
        assert answer["value"] == solved["value"] == 2 and answer["line"][0] == answer["best"]
        hurried = server.get("/v1/kalah", seeds=3, all_moves="true", time="0.1ms")
        assert (hurried["value"], hurried["exact"]) == (2, True)
        assert hurried["best"] == hurried["moves"][0]["pit"] and hurried["moves"][0]["exact"]
        assert all(move["value"] <= 2 for move in hurried["moves"])
        assert server.ask(kalah_values=dict(positions=bytes([3] * 12))).kalah_values.values == [2]


def test_a_hurried_search_keeps_what_the_book_has_proven(cairn):
    bounded = cairn.json("solve", "kalah", "--seeds", 6, "--stones", 14, "--at-least", -40)
    with Server(cairn) as server:
        assert server.get("/v1/kalah", seeds=6, time="0.1ms")["lower"] >= bounded["lower"] >= -40


def test_a_damaged_block_is_an_error_and_never_a_wrong_move(cairn):
    cairn.run("build", "kalah", "--stones", 12)
    rows = ["2 0 1 1 0 2", "1 1 1 1 1 1", "0 0 3 0 0 1", "4 0 0 0 1 0", "0 0 0 0 0 1"]
    queries = [dict(game="kalah", position=f"{a} {b}") for a in rows for b in rows]
    with Server(cairn) as server:
        sound = server.batch(queries)
    with lmdb.open(str(cairn.db), map_size=1 << 30) as env, env.begin(write=True) as transaction:
        key, value = max(transaction.cursor(), key=lambda item: len(item[1]))
        transaction.put(key, bytes(byte ^ (i % 999 == 99) for i, byte in enumerate(value)))
    with Server(cairn) as server:
        results = server.batch(queries)
        changed = [i for i, result in enumerate(results) if result != sound[i]]
        assert {results[i].get("code") for i in changed} == {"damaged"} and len(changed) < 25
        damaged = [queries[i] for i in changed]
        position = damaged[0]["position"]
        assert server.get("/v1/kalah", 500, position=position, time="1s")["code"] == "damaged"
        assert server.ask(queries=damaged).results[0].error.code == messages().LookupError.DAMAGED
        cairn.error("probe", "kalah", position, status=4)


@pytest.mark.parametrize(
    "options,cause",
    [
        (["--http", "127.0.0.1:99999"], "HOST:PORT"),
        (["--zmq", "127.0.0.1"], "tcp://"),
        (["--http", "off", "--zmq", "off"], "nothing to serve"),
        (["--cors", "https://a.test/"], "no path"),
        (["--max-time", "2"], "with its unit"),
    ],
)
def test_bad_options_are_refused(cairn, options, cause):
    addresses = {"--http": "127.0.0.1:0", "--zmq": "tcp://127.0.0.1:0"}
    given = {**addresses, **dict(zip(options[::2], options[1::2]))}
    assert cause in cairn.error("serve", *[word for pair in given.items() for word in pair])


def test_one_named_address_is_served_though_the_other_default_is_taken(cairn):
    try:
        taken = socket.create_server(("127.0.0.1", 7481))
    except OSError:
        pytest.skip("another program has the default port")
    with taken:
        process = cairn.start("serve", "--json", "--http", "127.0.0.1:0")
        ready = json.loads(process.stdout.readline())
    assert ready["http"] and ready["zmq"] is None


def test_an_address_in_use_is_a_failure(cairn):
    with Server(cairn) as server:
        for http, other in ((server.url, "off"), ("off", server.zmq_address)):
            assert "in use" in cairn.error("serve", "--http", http, "--zmq", other, status=1)


@pytest.mark.long
@pytest.mark.skipif(SANITIZED, reason="the sanitizer holds freed memory back")
def test_memory_is_flat_over_a_million_requests(cairn):
    cairn.run("build", "kalah", "--stones", 12)
    questions = [dict(seeds=1), dict(seeds=4), dict(seeds=99)] * 33 + [dict(seeds=1)]
    lines = b"".join(get_line("/v1/kalah", **question) for question in questions)
    frames = [request_of(queries=[dict(game="kalah", **question)]) for question in questions]

    def memory_after(rounds):
        with server.raw() as stream, server.socket(zmq.DEALER) as dealer:
            for _ in range(rounds):
                stream.sendall(lines)
                replies = 0
                while replies < len(questions):
                    data = stream.recv(1 << 20)
                    assert data
                    replies += data.count(b"}\n")
                for frame in frames:
                    dealer.send(frame)
                for _ in frames:
                    dealer.recv()
        return server.metric("cairn_working_memory_bytes")

    with Server(cairn) as server:
        before = memory_after(100)
        assert memory_after(5000) - before < 1 << 20


def test_the_benchmark_times_every_path(cairn):
    options = ["--stones", 6, "--trips", 20, "--repeats", 1, "--threads", 1]
    results = cairn.json_lines("bench", "lookup", *options)
    paths = [result["name"].split(",")[0] for result in results]
    assert paths == ["libcairn"] * 3 + ["ZeroMQ"] * 5 + ["HTTP"]
    assert all(result["rate"] > 0 for result in results) and not cairn.db.exists()
