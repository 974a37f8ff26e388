"""Install the project as a user would, outside the checkout, and run it there.

usage: check_install.py [--python PYTHON] [--git] [--full]

It installs from a wheel or, with --git, from the last commit by a local git URL. The installation
is then made read-only and used from a folder that holds a `domain.py`, with warnings as errors.
--full runs every built-in scenario as well.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", default=sys.executable)
    parser.add_argument("--git", action="store_true")
    parser.add_argument("--full", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o755)
        check(folder, install(folder, options.python, options.git), options.full)


def install(folder: Path, python: str, git: bool) -> Path:
    subprocess.run([python, "-m", "venv", folder / "venv"], check=True)
    pip = [folder / "venv/bin/pip", "-q", "--disable-pip-version-check"]
    source = f"git+{ROOT.as_uri()}"
    if not git:
        subprocess.run([*pip, "wheel", "--no-deps", "-w", folder, ROOT], check=True)
        (source,) = map(str, folder.glob("*.whl"))
    subprocess.run([*pip, "install", "-c", ROOT / "constraints.txt", source], check=True)
    subprocess.run(["chmod", "-R", "a-w,a+rX", folder / "venv"], check=True)
    return folder / "venv/bin/triggerlab"


def check(folder: Path, command: Path, full: bool) -> None:
    work = folder / "work"
    work.mkdir()
    (work / "domain.py").write_text("raise SystemExit('the wrong domain was imported')\n")
    environment = os.environ | {"HOME": str(work), "PYTHONWARNINGS": "error"}
    environment.pop("XDG_CACHE_HOME", None)
    # Root can write anywhere, unless it gives up the capability to.
    powerless = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []

    def run(*arguments: str) -> str:
        print("triggerlab", *arguments, flush=True)
        done = subprocess.run(
            [*powerless, command, *arguments],
            cwd=work,
            env=environment,
            capture_output=True,
            text=True,
        )
        if done.returncode or "warning" in done.stderr.lower() or "Traceback" in done.stderr:
            sys.exit(done.stderr or f"exit code {done.returncode}")
        return done.stdout

    rows = json.loads(run("reproduce", "--size", "512", "--json"))
    if len(rows) != 16 or not (work / "results/reproduce/curves.pdf").exists():
        sys.exit("reproduce did not give its 16 rows and its plot")
    names = [each["name"] for each in json.loads(run("list", "--json"))["scenarios"]]
    for name in names if full else ["local-maxima", "zipf"]:
        run("run", name, *([] if full else ["--size", "64"]))
    if not list(work.rglob("kernel-*")):
        sys.exit("no kernel was kept in the user's cache folder")
    print("The installed project works.")


if __name__ == "__main__":
    main()
