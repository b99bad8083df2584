"""`python3 tasks.py TASK` installs what the task needs into .venv, and runs it. It needs nothing but Python."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

# Each task's extra in pyproject.toml, and the arguments of each Python that it starts.
TASKS = {
    "demo": ("", ["examples/demo.py"]),
    "test": ("test", ["-m pytest -q -n auto -m 'not mutation'"]),
    "mutants": ("test", ["-m pytest -q -n auto -m mutation"]),
    "lint": (
        "dev",
        [
            "-m ruff check . .ci",
            "-m ruff format --check . .ci",
            "-m mypy --strict opcheck",
            "-m opcheck lint --strict --exec",
        ],
    ),
    "docs": ("test", ["docs/generate.py"]),
    "snapshots": ("test", ["-m tests.net.update"]),
    "bench": ("bench", ["-m benchmarks"]),
}


def run(*command: object) -> None:
    if status := subprocess.call([*map(str, command)], cwd=ROOT):
        sys.exit(status)


def install(extra: str) -> None:
    done = VENV / f".{extra or 'base'}"
    if done.exists() and done.stat().st_mtime >= (ROOT / "pyproject.toml").stat().st_mtime:
        return
    if not any(PYTHON.parent.glob("pip*")):
        if sys.version_info < (3, 10):  # noqa: UP036 (this runs under whichever Python the user has)
            sys.exit(f"opcheck needs Python 3.10 or later, and {sys.executable} is older")
        run(sys.executable, "-m", "venv", VENV)
    print(f"installing opcheck into {VENV}", flush=True)
    run(PYTHON, "-m", "pip", "install", "--quiet", "--editable", f".[{extra}]" if extra else ".")
    run(PYTHON, "-m", "compileall", "-q", "opcheck")
    done.touch()


def main() -> None:
    if len(sys.argv) != 2 or sys.argv[1] not in TASKS:
        sys.exit(f"usage: python3 tasks.py {'|'.join(TASKS)}")
    extra, steps = TASKS[sys.argv[1]]
    install(extra)
    for step in steps:
        run(PYTHON, *shlex.split(step))


if __name__ == "__main__":
    main()
