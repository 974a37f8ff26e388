"""Redraws a second while the classroom app plays, as a headless Chromium sees them.

    python benchmarks/app_redraws.py

It needs the extras `app` and `dev`, and `chromium` on the PATH.
"""

import re
import shutil
import subprocess
import sys

from playwright.sync_api import Page, sync_playwright

SECONDS = 5
COMPARED = (("tla", "sstl"), ("vl",), ("tla", "sstl", "vl", "edvl"))

# A redraw counts once the browser has painted a new input count.
COUNT_REDRAWS = """seconds => new Promise(done => {
    const seen = new Set(), began = performance.now();
    const look = () => {
        seen.add(document.getElementById("heard").textContent);
        const passed = (performance.now() - began) / 1000;
        passed < seconds ? requestAnimationFrame(look) : done((seen.size - 1) / passed);
    };
    look();
})"""


def redraws(page: Page) -> float:
    """With noise nobody retires, so all 1,000 learners of each kind listen at every step."""
    page.fill(".set-noise input", "1")
    page.keyboard.press("Enter")
    page.get_by_text("nobody retires").first.wait_for()
    page.get_by_role("button", name="▶").click()
    page.wait_for_function("document.getElementById('heard').textContent != '0'")
    return page.evaluate(COUNT_REDRAWS, SECONDS)


def main() -> None:
    if not (chromium := shutil.which("chromium")):
        sys.exit("There is no chromium on the PATH.")
    for learners in COMPARED:
        command = [sys.executable, "-m", "scenarios", "serve", "--port", "0", "--no-open"]
        command += [f"--learner={each}" for each in learners]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                url = re.search(r"http://\S+", server.stdout.readline())[0]
                with sync_playwright() as playwright:
                    browser = playwright.chromium.launch(executable_path=chromium)
                    page = browser.new_page(viewport={"width": 1280, "height": 720})
                    page.goto(url)
                    print(f"1,000 each of {', '.join(learners)}: {redraws(page):.1f} a second")
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
