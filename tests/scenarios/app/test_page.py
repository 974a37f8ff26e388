"""The app as a teacher uses it, in headless Chromium."""

import re
import shutil
import subprocess
import sys
import zipfile
from importlib.util import find_spec
from types import SimpleNamespace

import psutil
import pytest

playwright = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
expect = playwright.expect
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = [
    pytest.mark.skipif(CHROMIUM is None, reason="there is no chromium on the PATH"),
    pytest.mark.skipif(find_spec("solara") is None, reason="the extra `app` is not installed"),
]
PATIENCE = 60_000

# The real command, which is stopped and reported whenever it reaches for another machine.
WATCHED_SERVER = """
import sys

def watch(event, arguments):
    looked_up = event == "socket.getaddrinfo" and arguments[0] != "127.0.0.1"
    if looked_up or (event in ("socket.connect", "socket.sendto")):
        print("Outside request:", arguments, file=sys.stderr, flush=True)
        raise OSError("no network")

sys.addaudithook(watch)
from scenarios.cli import main
main()
"""

CLIPPED = """() => [...document.querySelectorAll(
    ".triggerlab, .controls, .transport, .panel, .panel h2, .rows, .result"
)].filter(each => {
    const box = each.getBoundingClientRect();
    return box.right > innerWidth || box.bottom > innerHeight
        || each.scrollWidth > each.clientWidth + 1 || each.scrollHeight > each.clientHeight + 2;
}).map(each => each.className || each.textContent)"""


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    log = tmp_path_factory.mktemp("server") / "stderr"
    command = [sys.executable, "-c", WATCHED_SERVER, "serve", "--port", "0", "--no-open"]
    with (
        log.open("w") as errors,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, text=True) as server,
    ):
        try:
            announced = re.search(r"http://\S+", server.stdout.readline())
            assert announced, log.read_text()
            with playwright.sync_playwright() as driver:
                browser = driver.chromium.launch(executable_path=CHROMIUM)
                yield SimpleNamespace(url=announced[0], browser=browser, log=log, pid=server.pid)
        finally:
            server.terminate()


@pytest.fixture
def tab(app):
    """Opens a tab. Afterwards, neither the tabs nor the server may have erred or asked outside."""
    expect.set_options(timeout=PATIENCE)
    context = app.browser.new_context(viewport={"width": 1280, "height": 720})
    context.set_default_timeout(PATIENCE)
    faults = []
    inside = (app.url, "data:", "blob:")
    context.on("request", lambda sent: sent.url.startswith(inside) or faults.append(sent.url))
    context.on("response", lambda got: got.status < 400 or faults.append(got.url))
    context.on("weberror", lambda raised: faults.append(raised.error))

    def open_tab():
        page = context.new_page()
        page.goto(app.url)
        heard(page, "0")
        return page

    yield open_tab
    context.close()
    assert faults == []
    assert app.log.read_text() == ""


def heard(page, count):
    expect(page.locator("#heard")).to_have_text(count)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def pick(page, control, item):
    page.click(f".set-{control} .v-select__slot")
    page.locator(".menuable__content__active").get_by_text(item, exact=True).click()
    page.mouse.click(1270, 5)
    expect(page.locator(".menuable__content__active")).to_have_count(0)


def enter(page, field, text):
    page.fill(f".{field} input", text)
    page.keyboard.press("Enter")


def play_to_the_end(page):
    press(page, "▶")
    expect(page.get_by_role("button", name="❚❚")).to_be_disabled()
    expect(page.locator(".scores")).not_to_contain_text(re.compile("provisional|not yet"))


def shows(page, rows):
    expect(page.locator(".score")).to_have_text([f"{row['score99']:,}" for row in rows])
    for shares, row in zip(page.locator(".shares").all_inner_texts(), rows, strict=True):
        trapped = float(re.search(r"([\d.]+)% trapped", shares)[1])
        assert trapped == pytest.approx(100 * row["trapped"], abs=0.05)


def test_a_lesson_from_first_step_to_download(tab, cli, tmp_path):
    page = tab()
    for count in "12":
        press(page, "Step")
        heard(page, count)
    expect(page.locator(".told .step").first).to_contain_text("2. ")

    play_to_the_end(page)
    same = ["--target", "english", "--size", 1000, "--seed", 1, "--engine", "mesa", "--json"]
    shows(page, cli("run", "--learner", "tla", "--learner", "sstl", *same).json)
    assert page.evaluate(CLIPPED) == []

    pick(page, "learners", "edbg")
    expect(page.locator(".name")).to_have_text(["TLA", "SSTL", "EDBG"])
    heard(page, "0")
    press(page, "▶")
    expect(page.locator("#heard")).not_to_have_text("0")
    press(page, "Reset")
    heard(page, "0")
    press(page, "Step")
    heard(page, "1")

    pick(page, "pace", "fastest")
    play_to_the_end(page)
    with page.expect_download() as download:
        press(page, "Download")
    with zipfile.ZipFile(download.value.path()) as archive:
        archive.extractall(tmp_path / "saved")
    assert (tmp_path / "saved" / "curves.png").read_bytes().startswith(b"\x89PNG")
    assert (tmp_path / "saved" / "curves.csv").read_text().startswith("result,label,inputs,")
    shows(page, cli("run", "saved/scenario.toml", "--engine", "mesa", "--json").json)


def test_tabs_are_apart_and_survive_mistakes(tab):
    first, second = tab(), tab()
    press(first, "Step")
    heard(first, "1")
    enter(second, "set-size", "1000000")
    expect(second.locator(".problem")).to_contain_text("at most 5,000")
    enter(second, "set-size", "200")
    heard(second, "0")
    press(first, "Step")
    heard(first, "2")
    expect(first.locator(".set-size input")).to_have_value("1000")
    first.close()

    expect(second.locator(".set-rate")).to_have_count(0)
    pick(second, "learners", "edvl")
    expect(second.locator(".set-rate input")).to_have_value("0.5")

    # Typing goes on undisturbed while the page plays.
    enter(second, "set-noise", "5")
    expect(second.locator(".scores")).to_contain_text("among all learners")
    pick(second, "follow", "SSTL")
    press(second, "▶")
    second.locator(".say input").press_sequentially("Adv S V O1", delay=60)
    second.keyboard.press("Enter")
    expect(second.locator(".told")).to_contain_text("1. Adv S V O1 “often the child throws")
    press(second, "❚❚")
    enter(second, "say", "S V O3")
    expect(second.locator(".slip")).to_contain_text("Did you mean")
    assert second.evaluate(CLIPPED) == []


def test_it_listens_on_loopback_only(app):
    sockets = psutil.Process(app.pid).net_connections()
    assert [each.laddr.ip for each in sockets if each.status == "LISTEN"] == ["127.0.0.1"]
