"""A coordinator on loopback, and peers of it that tests play by hand."""

import importlib.util
import json
import subprocess
import tempfile
from functools import cache

import xxhash
import zmq
from zmq.utils.monitor import recv_monitor_message

from harness import PATIENCE, ROOT, wait_until


@cache
def messages():
    """The classes of schema/cluster.proto."""
    with tempfile.TemporaryDirectory() as folder:
        command = ["protoc", f"--python_out={folder}", "schema/cluster.proto"]
        subprocess.run(command, cwd=ROOT, check=True)
        spec = importlib.util.spec_from_file_location("cluster", f"{folder}/schema/cluster_pb2.py")
        module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
    return module


def envelope(protocol=1, **body):
    return messages().Envelope(protocol=protocol, **body).SerializeToString()


def checksummed(frame):
    return frame + b"\xf9\x7f" + (xxhash.xxh3_64_intdigest(frame) | 1).to_bytes(8, "little")


def empty_task(jobs):
    return dict(plan="empty", spec=messages().EmptyTask(jobs=jobs).SerializeToString())


class Logged:
    """A process with its standard error in a file."""

    def __init__(self, cairn, *words, enter=()):
        self.log = cairn.folder / f"log{len(cairn.processes)}"
        with open(self.log, "w") as log:
            self.process = cairn.start(*words, stderr=log, enter=enter)

    def logs(self, text, times=1):
        wait_until(lambda: self.log.read_text().count(text) >= times)

    def kill(self):
        self.process.kill()
        self.process.wait()


class Coordinator(Logged):
    def __init__(self, cairn, *options, address="tcp://127.0.0.1:0"):
        super().__init__(cairn, "coordinator", "--json", "--listen", address, *options)
        self.cairn = cairn
        self.address = json.loads(self.process.stdout.readline())["listening"]

    def status(self):
        return self.cairn.json("status", "--connect", self.address, "--time", f"{PATIENCE}s")

    def worker(self, *options, enter=()):
        words = ("worker", "--connect", self.address, "--threads", 1, *options)
        worker = Logged(self.cairn, *words, enter=enter)
        worker.logs("joined")
        return worker


class Peer:
    """A DEALER that never reconnects."""

    def __init__(self, context, address, **options):
        self.socket = context.socket(zmq.DEALER)
        for name, value in dict(linger=0, reconnect_ivl=-1, **options).items():
            setattr(self.socket, name, value)
        self.monitor = self.socket.get_monitor_socket(zmq.EVENT_DISCONNECTED)
        self.socket.connect(address)

    def send(self, **body):
        self.socket.send(envelope(**body))
        return self

    def expect(self, kind):
        """The body of the next message of that kind."""
        while True:
            assert self.socket.poll(PATIENCE * 1000), f"no {kind} came"
            message = messages().Envelope.FromString(self.socket.recv_multipart()[0])
            if message.WhichOneof("body") == kind:
                return getattr(message, kind)
            assert not message.HasField("refusal"), message.refusal.message

    def join(self, **hello):
        self.send(hello=dict(name="by hand", threads=1) | hello).expect("welcome")
        return self.send(pull={})

    def is_cut_off(self):
        return self.monitor.poll(PATIENCE * 1000) and recv_monitor_message(self.monitor)

    def close(self):
        self.socket.disable_monitor()
        self.monitor.close()
        self.socket.close()


class Peers:
    """Makes peers, and closes them on leaving a `with` block."""

    def __enter__(self):
        self.context, self.made = zmq.Context(), []
        return self

    def __call__(self, coordinator, **options):
        self.made.append(Peer(self.context, coordinator.address, **options))
        return self.made[-1]

    def __exit__(self, *_):
        for peer in self.made:
            if not peer.socket.closed:
                peer.close()
        self.context.destroy(linger=0)
