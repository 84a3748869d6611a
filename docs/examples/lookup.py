"""Asks a running `cairn serve` over ZeroMQ. Usage: lookup.py [ADDRESS]

First, at the top of Cairn's source:
    protoc --python_out=FOLDER schema/kalah.proto schema/lookup.proto
and put FOLDER in PYTHONPATH.
"""

import sys

import zmq
from schema.lookup_pb2 import LookupReply, LookupRequest


def ask(socket: zmq.Socket, request: LookupRequest) -> LookupReply:
    socket.send(request.SerializeToString())
    reply = LookupReply.FromString(socket.recv())
    if reply.HasField("error"):
        sys.exit(reply.error.message)
    return reply


def main(address: str = "tcp://127.0.0.1:7481") -> None:
    socket = zmq.Context().socket(zmq.REQ)
    socket.connect(address)

    request = LookupRequest()
    request.queries.add(game="kalah", position="1 1 1 1 1 1 0 1 1 1 1 1 1 0")
    (result,) = ask(socket, request).results
    if result.HasField("error"):
        sys.exit(result.error.message)
    print("value", result.kalah.value, "best", result.kalah.best)

    # Values alone: twelve bytes a position, the mover's pits first.
    request = LookupRequest()
    request.kalah_values.positions = bytes([1] * 12 + [0, 0, 0, 0, 2, 1, 0, 0, 0, 0, 0, 1])
    print("values", *ask(socket, request).kalah_values.values)


if __name__ == "__main__":
    main(*sys.argv[1:])
