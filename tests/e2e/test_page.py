"""The page, played in Chromium. A test also fails if anything reaches the browser's console."""

import shlex

import pytest
from selenium.webdriver.common.keys import Keys

from browsing import Browser
from harness import SANITIZED, wait_until
from serving import COVERED, Server, server_with_tables

pytestmark = pytest.mark.skipif(SANITIZED, reason="test_page_routes.py covers the server's part")

MARKUP = "<img src=x onerror=alert(1)>"
SETTLED = "#kalah-board[aria-busy=false]"
PLAYABLE = ".pit[aria-disabled=false]"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with server_with_tables(tmp_path_factory.mktemp("page")) as running:
        yield running


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with Browser(tmp_path_factory.mktemp("profile")) as running:
        yield running


@pytest.fixture
def page(browser):
    browser.emulate()
    yield browser
    assert browser.console() == []


def link(server, address):
    return f"{server.url.rstrip('/')}/#{address}"


def hole(name):
    return f"[data-hole={name}]"


def pegs(page):
    return set(page.each(".hole.full", "e.dataset.hole"))


def counts(page):
    """The numbers on the Kalah board, which must match the stones drawn."""
    numbers = page.each("#kalah-board .count", "Number(e.textContent)")
    assert page.each("#kalah-board .bowl", "e.children.length") == numbers
    return numbers


def moves_after(page, action, *arguments):
    before = page.address()
    action(*arguments)
    wait_until(lambda: page.address() != before)
    return page.address().get("moves")


def test_kalah_is_played_to_its_end_and_reviewed(page, server):
    page.open(link(server, "kalah"))
    page.click("#kalah-new")
    page.submit(pits=4, seeds=2, capture="empty", side="north")
    page.wait_for("#kalah-moves .north")
    while page.wait_for(SETTLED) and page.each(PLAYABLE):
        moves_after(page, page.click, PLAYABLE)
    game = page.address()
    assert game["position"] == "2 2 2 2 0 2 2 2 2 0 north"
    del game["opponent"]
    south, north = server.get("/page/kalah", **game)["states"][-1]["score"]
    assert counts(page) == [0, 0, 0, 0, south, 0, 0, 0, 0, north]
    assert str(max(south, north)) in page.text("#kalah-status")

    page.click("#kalah-share")
    command = shlex.split(page.each("[name=command]", "e.value")[0])
    page.click("dialog[open] .cancel")
    plies = server.cairn.json_lines(*command[1:])
    page.click("#kalah-review")
    page.wait_for("#kalah-review-summary", "Found")
    assert len(page.each(".chart .dot")) == len(plies) + 1


def test_a_shared_position_is_analysed_and_its_mistake_marked(page, server):
    answer = server.get("/v1/kalah", position=COVERED)
    position = COVERED.replace(" ", "+")
    page.open(link(server, f"kalah?position={position}&analysis=on&opponent=person"))
    page.wait_for("#kalah-analysis .tag", "proven")
    assert counts(page) == [int(word) for word in COVERED.split()[:-1]]
    for move in answer["moves"]:
        shown = page.text(f".pit.north[data-pit='{move['pit']}'] .value.proven")
        assert int(shown.replace("−", "-")) == move["value"]
    assert page.each("#kalah-analysis .moves button") == [str(pit) for pit in answer["line"]]

    worst = answer["moves"][-1]
    assert moves_after(page, page.press, str(worst["pit"])) == str(worst["pit"])
    page.click("#kalah-review")
    page.wait_for("#kalah-mistakes", f"pit {worst['pit']} cost {answer['value'] - worst['value']}")
    assert len(page.each(".chart .mistake")) == 1


def test_sowing_is_animated_and_can_be_undone_and_edited(page, server):
    page.emulate(motion="no-preference")
    page.open(link(server, "kalah?position=1+0+0+0+0+2+0+1+1+1+1+5+1+0&opponent=person"))
    page.run("const real = Element.prototype.animate; window.flights = 0;"
             "Element.prototype.animate = function (...all) {"
             "  window.flights++; return real.apply(this, all); }")
    moves_after(page, page.click, ".pit.south[data-pit='1']")
    page.wait_for(SETTLED)
    captured = [0, 0, 0, 0, 0, 2, 6, 1, 1, 1, 1, 0, 1, 0]
    assert counts(page) == captured and page.run("return window.flights") == 1 + 6
    assert "South sowed pit 1 and captured 6 stones" in page.text("#spoken")
    page.press("u")
    assert counts(page)[0] == 1 and page.address()["at"] == "0"
    page.press("r")
    assert counts(page) == captured

    page.click("#kalah-edit")
    page.find("[aria-label='South pit 2']").send_keys("9")
    page.submit(side="south")
    wait_until(lambda: page.address()["position"] == "0 9 0 0 0 2 6 1 1 1 1 0 1 0 south")


def test_hints_lead_to_one_peg_on_an_empty_database(page, cairn):
    with Server(cairn) as empty:
        page.open(link(empty, "peg?board=triangle"))
        for left in range(13, 0, -1):
            page.press("h")
            start, end = page.wait_for("#peg-detail", "Try ")[4:-1].split("-")
            page.click(hole(start))
            moves_after(page, page.click, hole(end))
            assert len(pegs(page)) == left
        assert page.text("#peg-status") == "Solved"
        page.click("#to-database")
        page.wait_for("#database-tables", "cairn build")
        page.open(link(empty, "kalah?seeds=9&analysis=on"))
        page.wait_for("#kalah-analysis .tag", "estimated")
        assert [value[0] for value in page.each(".pit.south .value")] == ["≈"] * 6
        page.driver.get("about:blank")


def test_a_lost_game_is_rescued_and_played_out(page, server):
    page.open(link(server, "peg"))
    page.choose("#peg-puzzle", "Cross")
    page.wait_for("#peg-analysis", "2 of 4 jumps win")
    assert len(page.each(".arrows .wins")) == 2
    page.drag(hole("d3"), hole("f5"))
    page.wait_for("#notice", "diagonal")
    assert moves_after(page, page.drag, hole("d3"), hole("f3")) == "d3-f3"
    page.wait_for("#peg-analysis[aria-busy=false] .wins")
    page.click("#peg-undo")
    moves_after(page, page.drag, hole("d3"), hole("d1"))
    page.wait_for("#peg-status", "lost")
    page.click("#peg-rescue")
    page.wait_for("#peg-status", "can be solved")
    page.click("#peg-solve")
    page.wait_for("#peg-status", "Solved")
    assert pegs(page) == {"d4"}


def test_a_puzzle_is_set_up_and_its_impossibility_explained(page, server):
    page.open(link(server, "peg?board=french"))
    page.wait_for("#peg-analysis", "position classes")
    assert "c1" in page.each("[aria-label=Vacancies] button")
    page.click("#peg-paste")
    page.submit(start="cairn solve peg --pegs c1,e1,a3,a5,d4,d5")
    page.wait_for("#peg-analysis", "pagoda")
    proof = server.cairn.json("solve", "peg", "--pegs", "c1,e1,a3,a5,d4,d5")["proof"]
    assert dict(page.each(".hole", "[e.dataset.hole, Number(e.textContent)]")) == proof["weights"]
    page.choose("#peg-puzzle", "Triangle 5")
    page.wait_for("#peg-analysis", "29,760 solutions")
    for tool, name in [("vacancy", "a3"), ("goal", "a1"), ("edit", "b2")]:
        page.click(f"[value={tool}]")
        moves_after(page, page.click, hole(name))
    assert page.address() == dict(board="triangle5", finish="a1", vacate="b2,a3")


def test_pegs_move_by_keyboard_on_a_dark_phone(page, server):
    page.emulate(width=340, height=640, scheme="dark")
    page.open(link(server, "peg?board=triangle"))
    page.run("document.querySelector(arguments[0]).focus()", hole("b3"))
    keys = [Keys.LEFT, Keys.ENTER, Keys.UP, Keys.UP, Keys.ENTER]
    assert moves_after(page, page.press, *keys) == "a3-a1"
    assert page.driver.switch_to.active_element.accessible_name == "a1, peg"
    assert page.each("#theme", "e.ariaPressed") == ["true"]
    for view, part in [("peg", ".hole"), ("kalah", ".pit"), ("database", ".chart")]:
        page.click(f"#to-{view}")
        page.wait_for(f"#{view}:not([hidden]) {part}")
        assert page.run("return document.documentElement.scrollWidth") <= 340


def test_the_database_view_charts_each_table(page, server):
    page.open(link(server, "database"))
    kalah, peg = server.get("/v1/tables")["tables"]
    for table in (kalah, peg):
        page.wait_for("#database .card", f"{table['positions']:,}")
    cells = sum(len(layer["histogram"]) for layer in kalah["layers"])
    bars = sum(1 + bool(level["winning"]) for level in peg["levels"])
    wait_until(lambda: page.each(".chart", "e.querySelectorAll('rect').length") == [cells, bars])


@pytest.mark.parametrize(
    "game,text,expected",
    [
        ("kalah", "cairn analyse kalah --pits 4 --seeds 3 --moves 2", dict(pits="4", moves="2")),
        ("peg", "  .\n x x\nx x x\nx x x x\nx x . x x", dict(vacate="a1,c5")),
    ],
)
def test_pasted_text_is_a_game_or_stays_text(page, server, game, text, expected):
    page.open(link(server, f"{game}?board=triangle&moves={MARKUP}"))
    page.wait_for("#notice", "<img")
    page.open(link(server, f"{game}?board=triangle"))
    before = page.address()
    page.click(f"#{game}-paste")
    for fields, cause in [
        (dict(start="", moves=MARKUP), "<img"),
        (dict(start="x" * 9000, moves=""), "too long"),
        (dict(start="🙂 nonsense"), ""),
    ]:
        page.run("document.querySelector('dialog[open] .refusal').textContent = ''")
        page.submit(**fields)
        assert cause in page.wait_for("dialog[open] .refusal:not(:empty)")
    assert page.address() == before and page.each("img", "e.alt") == [""]
    page.submit(start=text)
    wait_until(lambda: expected.items() <= page.address().items())


def test_the_game_outlasts_the_server(page, cairn):
    with Server(cairn) as first:
        page.open(link(first, "kalah?seeds=4&moves=3&opponent=1"))
        before = counts(page)
    page.press("1")
    page.wait_for("#offline:not([hidden])", "Your game is kept")
    assert counts(page) == before and page.address()["moves"] == "3"
    cairn.start("serve", "--http", f"127.0.0.1:{first.port}", "--zmq", "off")
    page.wait_for("#kalah-moves .north")
    page.wait_for(SETTLED)
    assert page.address()["moves"].startswith("3,1,") and page.each("#offline[hidden]")
    assert all("Failed to load resource: net::" in message for message in page.console())
