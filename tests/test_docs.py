"""The docs are true: their commands run, their links lead somewhere, and what is generated is current."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from docs.generate import generated
from opcheck.spec.catalogue import Catalogue

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("examples/**/*.md")])
ENVIRONMENT = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}", "PYTHONPATH": str(ROOT)}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def commands(page):
    """Each command, with its output if the page shows it."""
    for language, text in re.findall(r"^```(sh|console)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL):
        if language == "sh":
            yield from ((line, None) for line in text.splitlines())
        else:
            yield from (step.partition("\n")[::2] for step in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:])


def shell(command, folder):
    return subprocess.run(
        command, shell=True, cwd=folder, env=os.environ | ENVIRONMENT, capture_output=True, text=True, check=False
    )


@pytest.mark.parametrize(
    "page", [page for page in PAGES if any(commands(page))], ids=lambda page: str(page.relative_to(ROOT))
)
def test_every_command_runs_and_prints_what_is_shown(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    for command, shown in commands(page):
        if command.startswith(("make ", "pip ")):  # these install packages, so here they are only rehearsed
            rehearsal = (
                command.replace("make ", "make -n ", 1) if command.startswith("make") else "test -f pyproject.toml"
            )
            assert shell(rehearsal, ROOT).returncode == 0, command
            continue
        done = shell(command, tmp_path)
        assert done.returncode == ("status 1" in command or "✗" in (shown or "")), (command, done.stdout, done.stderr)
        assert shown in (None, done.stdout), command


def test_the_python_page_runs():
    (code,) = blocks(ROOT / "docs/python.md", "python")
    names = {}
    exec(code, names)
    assert names["outputs"]["y"].shape == (2, 32, 8)


def test_the_spec_that_the_language_page_opens_with_lints_clean(cli, tmp_path):
    (tmp_path / "scale_rows.yaml").write_text(blocks(ROOT / "docs/spec-language.md", "yaml")[0])
    shutil.copy(ROOT / "examples/scale_rows/scale_rows.py", tmp_path)
    assert cli("lint", tmp_path, "--strict", "--exec").status == 0


def test_the_demo_runs(tmp_path):
    done = shell(f"python {ROOT / 'examples/demo.py'}", tmp_path)
    assert done.returncode == 0
    assert "golden/y.npy holds float16[2, 320, 64, 64]" in done.stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_files_and_headings(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE) if anchor else [""]
        assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_generated_files_are_current():
    def words(text):  # Rich's releases lay a picture out differently
        return re.sub(r"<style>.*?</style>|<[^>]*>|&#160;|\s", "", text, flags=re.DOTALL)

    for path, text in generated().items():
        assert words(path.read_text(encoding="utf-8")) == words(text), f"{path.name} is stale: run `make docs`"
    assert f"[{len(Catalogue().names())} operators]" in (ROOT / "README.md").read_text()
