"""What every command shares: help, usage errors and output."""

import os
import re
import signal
import subprocess

import pytest

from harness import PROGRAM, wait_until


def test_every_command_has_help_that_fits_a_terminal(cairn):
    overview = cairn.run("--help").stdout
    listed = overview.split("Commands:\n")[1].split("\n\n")[0].splitlines()
    commands = [re.split(r"\s{2,}", line.strip())[0] for line in listed]
    assert {"build kalah", "probe kalah", "info", "coordinator", "worker"} <= set(commands)
    for command in commands:
        text = cairn.run(*command.split(), "--help").stdout
        assert text.startswith(f"Usage: cairn {command} ") and "--json" in text
        assert max(map(len, text.splitlines())) <= 100, command
    assert cairn.run("help", "build", "kalah").stdout == cairn.run("build", "kalah", "-h").stdout


def test_version(cairn):
    assert re.fullmatch(r"cairn \d+\.\d+\.\d+\n", cairn.run("--version").stdout)


@pytest.mark.parametrize(
    "words, cause",
    [
        ((), "no command"),
        (("biuld",), "'biuld' is not a command"),
        (("build",), "must be followed by kalah"),
        (("build", "chess"), "not 'chess'"),
        (("info", "--verbose=yes"), "takes no value"),
        (("info", "--db", ""), "path is empty"),
        (("worker",), "--connect"),
    ],
)
def test_usage_errors_name_their_cause(cairn, words, cause):
    assert cairn.json(*words, status=2)["code"] == "bad_input"
    done = cairn.run(*words, status=2)
    assert cause in done.stderr and done.stdout == ""


def test_a_users_text_cannot_reach_the_terminal_as_control_characters(cairn):
    assert cairn.run("\x1b[2J\nx", status=2).stderr.count("\n") == 1
    assert "\x1b" not in cairn.error("\x1b[2J")


def test_a_closed_pipe_is_quiet_and_a_full_disk_is_not(cairn):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([PROGRAM, "--help"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (-signal.SIGPIPE, b"")
    with open("/dev/full", "w") as full:
        done = subprocess.run([PROGRAM, "--help"], stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 1 and b"cannot write" in done.stderr


def test_what_is_printed_to_closed_streams_does_not_land_in_the_database(cairn):
    cairn.run("build", "kalah", "--stones", 3)
    socket = cairn.folder / "socket"
    service = cairn.start("coordinator", "--listen", "ipc://socket", cwd=cairn.folder,
                          preexec_fn=lambda: os.closerange(0, 3))
    wait_until(socket.exists)
    service.terminate()
    assert service.wait() == 143
    assert cairn.json("verify")["sound"]
    closed = dict(status=1, preexec_fn=lambda: os.close(0))
    assert "cannot read standard input" in cairn.error("probe", "kalah", "-", **closed)


@pytest.mark.parametrize("verb", ["copy", "merge", "keygen"])
def test_two_paths_are_not_joined_into_one(cairn, verb):
    assert "unexpected argument 'to'" in cairn.error(verb, "from", "to", cwd=cairn.folder)
    assert [path.name for path in cairn.folder.iterdir()] == ["tmp"]
