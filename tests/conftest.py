import contextlib
import gc
import io
import re
import sys
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pytest
import typer
from hypothesis import settings

from opcheck.cli.main import build_app, main

gc.set_threshold(200_000)  # as the program does; the collector would walk the loaded specs over and over
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

# Typer takes longer to build a command than most commands take to run.
BUILT_APP, BUILT_COMMAND = cache(build_app), cache(typer.main.get_command)


class Result(NamedTuple):
    status: int
    out: str
    err: str


def settings_of_specs():
    """Read from the text, which is far quicker than loading every spec."""
    texts = (path.read_text("utf-8") for path in (Path(__file__).parents[1] / "specs").rglob("*.yaml"))
    return {name for text in texts for name in re.findall(r"\benvironment: (\w+)", text)}


@pytest.fixture(autouse=True, scope="session")
def isolated_environment(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OPCHECK_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("COLUMNS", "80")
        for name in (
            "OPCHECK_SPECS",
            "OPCHECK_SOC",
            "OPCHECK_CANN",
            "FORCE_COLOR",
            "OPCHECK_DEBUG",
            *settings_of_specs(),
        ):
            patch.delenv(name, raising=False)
        yield


@pytest.fixture
def cli(monkeypatch):
    """Runs the command line in this process: `cli("infer", "Add", ...)` gives a `Result`."""
    monkeypatch.setattr("opcheck.cli.main.build_app", BUILT_APP)
    monkeypatch.setattr("typer.main.get_command", BUILT_COMMAND)

    def run(*words):
        monkeypatch.setattr(sys, "argv", ["opcheck", *map(str, words)])
        out, err = io.StringIO(), io.StringIO()
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err), pytest.raises(SystemExit) as stop:
            main()
        assert "a fault in opcheck itself" not in err.getvalue()
        return Result(stop.value.code or 0, out.getvalue(), err.getvalue())

    return run
