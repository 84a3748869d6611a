"""`probe peg`, and the other peg commands where there are tables."""

import random

import pytest
from peg_rules import assert_solves, replay

TRIANGLE = ["--board", "triangle"]
LOST = "a3-a1,c5-a3,d4-b4,a4-c4,c3-c5,a1-c3"
GOALS = ["any", "a1", "./../xxx/..../xxxxx"]


def batch(cairn, verb, positions, *words):
    return cairn.json_lines(verb, "peg", *words, "-", stdin="\n".join(positions))


def reachable(cairn, count):
    """Positions along random games from the triangle's usual start."""
    chooser = random.Random(1)
    games = cairn.json_lines("solve", "peg", *TRIANGLE, "--all", "--pegs-left", 6)
    games += cairn.json_lines("solve", "peg", *TRIANGLE, "--all", "--finish", "a1", "--limit", 800)
    start = {"position": "./xx/xxx/xxxx/xxxxx", "lattice": "triangular"}
    for game in chooser.sample(games, count):
        pegs = replay(start, game["line"][: chooser.randrange(len(game["line"]) + 1)])
        yield "/".join("".join(".x"[(x, y) in pegs] for x in range(y + 1)) for y in range(5))


def verdicts(answer):
    return answer["solvable"], {move["jump"]: move["solvable"] for move in answer["moves"]}


@pytest.mark.parametrize("finish", GOALS)
def test_a_table_answers_as_the_search_does(cairn, finish):
    words = [*TRIANGLE, "--finish", finish]
    positions = list(reachable(cairn, 150))
    searched = batch(cairn, "solve", positions, *words, "--all-moves", "--fewest-pegs")
    cairn.run("build", "peg", *words)
    for probed, expected in zip(batch(cairn, "probe", positions, *words), searched, strict=True):
        assert verdicts(probed) == verdicts(expected)
        assert probed["fewest_pegs"] == expected["fewest_pegs"]
        if probed["solvable"]:
            assert_solves(probed)
        else:
            assert len(replay(probed)) == probed["fewest_pegs"]
            assert probed["proof"]["kind"] == "search"
    assert {answer["solvable"] for answer in searched} == {True, False}


def test_a_turned_position_is_answered_in_its_own_orientation(cairn):
    cairn.run("build", "peg", *TRIANGLE, "--finish", "a1")
    answer = cairn.json("probe", "peg", *TRIANGLE, "--vacate", "e5", "--finish", "e5")
    assert answer["solutions"] == "6816"
    assert [move["solutions"] for move in answer["moves"]] == ["3408"] * 2
    assert_solves(answer)
    assert "in 6,816 ways" in cairn.run("probe", "peg", *TRIANGLE, "--finish", "a1").stdout


def test_absence_from_a_winning_table_needs_a_known_origin(cairn):
    cairn.run("build", "peg", *TRIANGLE, "--winning-only")
    lost = cairn.json("probe", "peg", *TRIANGLE, "--moves", LOST[:-6])
    assert (lost["solvable"], lost["fewest_pegs"], lost["line"]) == (False, None, None)
    assert cairn.json("probe", "peg", *TRIANGLE, lost["position"]) == lost  # its parent is held
    later = cairn.json("probe", "peg", *TRIANGLE, "--moves", LOST)
    assert later["solvable"] is False
    message = cairn.error("probe", "peg", *TRIANGLE, later["position"], status=3)
    assert "not in the database" in message
    assert cairn.json("solve", "peg", *TRIANGLE, lost["position"])["fewest_pegs"] > 1


@pytest.mark.parametrize("kind", [[], ["--winning-only"], ["--all-starts"]])
def test_solve_and_analyse_use_the_tables(cairn, kind):
    game = ["analyse", "peg", *TRIANGLE, "--moves", LOST]
    searched = cairn.json_lines(*game)
    cairn.run("build", "peg", *TRIANGLE, *kind)
    assert cairn.json_lines(*game, "--nodes", 1) == searched
    answer = cairn.json("solve", "peg", *TRIANGLE)
    assert_solves(answer)
    assert answer["nodes"] == 0


@pytest.mark.long
def test_the_search_agrees_with_the_english_table(cairn):
    """Positions from random games, most of them lost, and some only to a long search."""
    words = ["--finish", "d4"]
    cairn.run("build", "peg", *words)
    chooser, probed = random.Random(2), []
    for _ in range(20):
        answer, line = cairn.json("probe", "peg", *words), []
        while answer["moves"] and len(line) < 20:
            line.append(chooser.choice(answer["moves"])["jump"])
            answer = cairn.json("probe", "peg", *words, "--moves", ",".join(line))
            probed += [answer] if len(line) > 5 else []
    words += ["--db", cairn.folder / "empty", "--all-moves", "--fewest-pegs"]
    searched = batch(cairn, "solve", [answer["position"] for answer in probed], *words)
    assert list(map(verdicts, searched)) == list(map(verdicts, probed))
    assert [one["fewest_pegs"] for one in searched] == [one["fewest_pegs"] for one in probed]
    assert {"pagoda", "ip", "search"} <= {one["proof"]["kind"] for one in searched if one["proof"]}
