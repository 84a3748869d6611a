"""Replays the fuzzers' seeds, and every input with which they once found a fault."""

import subprocess

import pytest

from harness import BUILD, PATIENCE, ROOT

FUZZ = ROOT / "tests" / "fuzz"


@pytest.mark.parametrize("target", sorted(path.stem for path in (FUZZ / "targets").glob("*.c")))
def test_cases(cairn, target):
    cases = sorted(map(str, (FUZZ / "cases" / target).iterdir()))
    words = [BUILD / "tests" / "fuzz" / "replay", target, *cases]
    done = subprocess.run(words, env=cairn.env, capture_output=True, timeout=PATIENCE)
    assert done.returncode == 0, done.stderr.decode(errors="replace")
    assert cases and done.stdout.decode().splitlines() == cases
