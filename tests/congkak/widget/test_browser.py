"""Notebook 09 in a real JupyterLab and a real browser. Screenshots go to pytest's tmp_path."""

import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import time
from urllib.parse import urlsplit

import pytest

from parlour.congkak import Match, play_match
from parlour.congkak.agents import Random
from parlour.study.paths import NOTEBOOKS

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
NOTEBOOK = "09_play_congkak.ipynb"
PATIENCE = 300  # seconds; a busy machine may have to compile the engine first

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium: apt install chromium")


@pytest.fixture
def notebook_url(tmp_path):
    """Serve a copy of the notebook on loopback, with none of the user's Jupyter settings."""
    shutil.copy(NOTEBOOKS / NOTEBOOK, tmp_path)
    scratch = tmp_path / ".jupyter"
    folders = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    folders += ["JUPYTERLAB_SETTINGS_DIR", "JUPYTERLAB_WORKSPACES_DIR"]
    token = secrets.token_hex()
    settings = {name: str(scratch / name) for name in folders} | {"JUPYTER_TOKEN": token}
    command = [
        *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root"),
        *("--ip=127.0.0.1", "--port=0", f"--ServerApp.root_dir={tmp_path}"),
        *("--LabApp.news_url=None", "--LabApp.extension_manager=readonly"),
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    log = tmp_path / "server.log"
    with log.open("w") as output:
        server = subprocess.Popen(command, env=os.environ | settings, stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + PATIENCE
        while "is running at" not in log.read_text() or not list(scratch.glob("*/jpserver-*.html")):
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
        port = json.loads(next(scratch.glob("*/jpserver-*.json")).read_text())["port"]
        yield f"http://127.0.0.1:{port}/doc/tree/{NOTEBOOK}?token={token}"
    finally:
        server.terminate()
        server.wait(PATIENCE)


@pytest.fixture
def page(notebook_url, tmp_path):
    """The notebook after Run All. Anything that it asks of another host is refused, and fails."""
    outside = []

    def refuse(route):
        outside.append(route.request.url)
        route.abort()

    expect.set_options(timeout=1000 * PATIENCE)
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=CHROMIUM, timeout=1000 * PATIENCE)
        page = browser.new_page(viewport={"width": 1150, "height": 1800})
        page.set_default_timeout(1000 * PATIENCE)
        page.route(
            re.compile(rf"^https?://(?!{re.escape(urlsplit(notebook_url).netloc)}/)"), refuse
        )
        page.goto(notebook_url)
        page.get_by_text("| Idle").wait_for()
        page.get_by_role("menuitem", name="Run", exact=True).click()
        page.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()
        yield page
        page.screenshot(path=tmp_path / "last.png")
        browser.close()
    assert not outside


class Board:
    def __init__(self, page, folder):
        self.node, self.folder = page.locator(".congkak").last, folder
        self.status, self.notice = self.node.locator(".status"), self.node.locator(".notice")
        self._saves = 0

    def hole(self, side, hole):
        return self.node.locator(f'[data-side="{side}"][data-hole="{hole}"] .bowl')

    def click(self, side, hole):
        self.hole(side, hole).click(force=True)

    def press(self, button):
        self.node.get_by_role("button", name=button, exact=True).click()

    def pick(self, menu, option):
        self.node.get_by_role("combobox", name=menu).select_option(option)

    def seeds(self):
        return [int(count) for count in self.node.locator(".count").all_text_contents()]

    def saved(self):
        """The kernel's match, fetched with the Save button, so after every click before it."""
        self._saves += 1
        self.node.get_by_role("textbox").fill(f"save-{self._saves}")
        self.press("Save")
        expect(self.notice).to_contain_text(f"save-{self._saves}.json")
        return Match.load(self.folder / f"save-{self._saves}.json")

    def load(self, match):
        match.save(self.folder / "prepared.json")
        self.node.get_by_role("textbox").fill("prepared")
        self.press("Load")
        expect(self.notice).to_contain_text("Loaded")


def seeds_of(match):
    (bottom, top), stores = match.position.holes, match.position.stores
    return [*bottom, stores[0], *top, stores[1]]


def later_round():
    """Player 0 to choose, with a burnt hole, an empty one, and one that takes long to sow."""
    for seed in range(100):
        for match in play_match(Random(), Random(), seed=seed).replay():
            burnt, row = match.position.burnt[0], match.position.holes[0]
            if match.player == 0 and burnt and 0 in row[burnt:] and max(row) >= 14:
                return match, row.index(0, burnt), row.index(max(row))
    raise AssertionError("random play never came to such a position")


def test_playing_in_jupyterlab(page, tmp_path):
    expect(page.locator(".congkak")).to_have_count(2)
    board = Board(page, tmp_path / "results/interactive/matches")
    expect(board.status).to_have_text("Your turn: choose a hole.")
    assert board.seeds() == seeds_of(Match.start())
    page.screenshot(path=tmp_path / "1-notebook.png")

    # Play by mouse and by keyboard, and see the agent reply.
    board.pick("Speed", "instant")
    board.click(0, 0)
    expect(board.node.get_by_role("button", name="Undo")).to_be_enabled()
    first = board.saved()
    assert [move.player for move in first.position.history[:2]] == [0, 1]
    assert board.seeds() == seeds_of(first)
    board.press("Hint")
    expect(board.notice).to_contain_text("Try hole")
    board.node.screenshot(path=tmp_path / "2-hint.png")
    before = board.node.locator(".store .count").first.text_content()
    board.node.locator(".hint").press("Enter")
    expect(board.node.locator(".store .count").first).not_to_have_text(before)
    board.press("Undo")
    expect(board.node.locator(".store .count").first).to_have_text(before)
    assert board.saved() == first

    # Clicks on a burnt, an empty and an opponent's hole change nothing.
    match, empty, full = later_round()
    board.load(match)
    expect(board.node.locator(".burnt")).to_have_count(match.position.burnt[0])
    for side, hole in [(0, 0), (0, empty), *((1, hole) for hole in range(7))]:
        board.click(side, hole)
    assert board.saved().moves == match.moves
    assert board.seeds() == seeds_of(match)

    # Nor do clicks during sowing. Against a person, no reply can add a move meanwhile.
    board.pick("Top", "Person")
    expect(board.status).to_contain_text("Blue's turn")
    page.clock.install()
    page.clock.pause_at(time.time() + PATIENCE)  # the sowing moves on only when we say
    board.pick("Speed", "normal")
    board.click(0, full)
    expect(board.status).to_contain_text(f"sowing hole {full}")
    page.clock.run_for(1000)
    assert 0 < int(board.node.locator(".hand.sowing").text_content()) < seeds_of(match)[full]
    for hole in range(7):
        board.click(0, hole)
    board.node.screenshot(path=tmp_path / "3-sowing.png")
    board.pick("Speed", "instant")
    page.clock.resume()
    expect(board.status).to_contain_text("turn: choose a hole")
    assert board.saved().moves == (*match.moves, full)

    # Two agents finish the match, and it replays to the same end.
    board.pick("Top", "Champion")
    board.pick("Bottom", "Random")
    expect(board.status).to_contain_text("won the match")
    end = board.seeds()
    assert end == seeds_of(board.saved())
    board.node.screenshot(path=tmp_path / "4-end.png")
    board.pick("Speed", "slow")
    board.press("Replay")
    expect(board.node.locator(".round")).to_contain_text("Round 1 of")
    board.press("Stop replay")
    expect(board.status).to_contain_text("won the match")
    assert board.seeds() == end
