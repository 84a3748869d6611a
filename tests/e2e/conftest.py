"""Fixtures that every end-to-end test shares."""

import pytest

from harness import Cairn


@pytest.fixture
def cairn(tmp_path):
    """The program, with an empty database of its own."""
    with Cairn(tmp_path) as program:
        yield program
