"""The docs are true: their commands run, their links lead somewhere, and what is generated is current."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from docs.generate import generated
from opcheck.spec.catalogue import Catalogue
from tasks import TASKS

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("examples/**/*.md")])
README, CHINESE = ROOT / "README.md", ROOT / "README.zh-CN.md"
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
# `run` is left out because its program writes straight to the file descriptors.
OPCHECK_ALONE = re.compile(r"opcheck (?!run )(?P<words>[^|&;<>#]*)(?:> (?P<file>\S+))?\s*(?:#.*)?")


def page_id(page):
    return page.relative_to(ROOT).as_posix()


def blocks(page, language):
    return [text for kind, text in BLOCK.findall(page.read_text("utf-8")) if kind == language]


def prose(page):
    return BLOCK.sub("", page.read_text("utf-8"))


def commands(page):
    """Each command, with its output if the page shows it."""
    for language, text in BLOCK.findall(page.read_text("utf-8").replace("\\\n", "")):
        if language == "sh":
            yield from ((line, None) for line in text.splitlines())
        elif language == "console":
            yield from (step.partition("\n")[::2] for step in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:])


def as_pattern(shown):
    """A line of `...` stands for any number of lines."""
    return "".join(r"(?:.*\n)*" if line == "...\n" else re.escape(line) for line in shown.splitlines(keepends=True))


def links(page):
    """The path and the anchor of each relative link."""
    found = re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose(page))
    return [((page.parent / target).resolve() if target else page, anchor) for target, anchor in found]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def shell(command):
    done = subprocess.run(command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8")
    return done.returncode, done.stdout


@pytest.fixture
def terminal(cli, tmp_path, monkeypatch):
    """Runs a line beside a copy of the examples, and gives its status and all that it prints."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))

    def run(command):
        if not (alone := OPCHECK_ALONE.fullmatch(command)):
            return shell(command)
        # Starting Python costs more than most commands do, so the shell only expands the words.
        status, words = shell(f"printf '%s\\n' {alone['words']}")
        assert status == 0, words
        done = cli(*words.splitlines())
        if alone["file"]:
            Path(alone["file"]).write_text(done.out, "utf-8")
        return done.status, done.err if alone["file"] else done.out + done.err

    return run


@pytest.mark.skipif(os.name == "nt", reason="the docs show a POSIX shell")
@pytest.mark.parametrize("page", [page for page in PAGES if any(commands(page)) and page != CHINESE], ids=page_id)
def test_every_command_runs_and_prints_what_is_shown(page, terminal):
    for command, shown in commands(page):
        # These install packages, so here they are only looked up.
        if task := re.match(r"(?:make|python3 tasks.py) (\w+)", command):
            assert task[1] in TASKS, command
            assert task[1] in (ROOT / "Makefile").read_text(), command
        elif page == README and command.partition("#")[0].strip() in dict(commands(ROOT / "docs/run.md")):
            continue  # starting PyTorch once is enough
        elif command.startswith("pip "):
            assert (ROOT / "pyproject.toml").is_file()
        else:
            status, printed = terminal(command)
            assert status == ("status 1" in command or bool(re.search("^✗", shown or "", re.MULTILINE))), (
                f"$ {command}\n{printed}"
            )
            assert shown is None or re.fullmatch(as_pattern(shown), printed), f"$ {command}\n{printed}"


def test_the_chinese_page_has_the_english_pages_commands_links_and_figures():
    def facts(page):
        steps = [(command.partition("#")[0].strip(), shown) for command, shown in commands(page)]
        targets = [link for link in links(page) if link[0] not in (README, CHINESE)]
        code = set(re.findall(r"`([^`]+)`", prose(page)))
        return steps, targets, code, set(re.findall(r"\d[\d.,]*\d", prose(page)))

    assert len(facts(README)[0]) > 5
    assert facts(CHINESE) == facts(README)


def test_the_python_page_runs():
    (code,) = blocks(ROOT / "docs/python.md", "python")
    names = {}
    exec(code, names)
    assert names["outputs"]["y"].shape == (2, 32, 8)


def test_the_spec_and_the_reference_that_are_shown_are_the_example_s():
    page, example = ROOT / "docs/write-a-spec.md", ROOT / "examples/scale_rows"
    (spec,), (reference,) = blocks(page, "yaml"), blocks(page, "python")
    assert yaml.safe_load(spec) == yaml.safe_load((example / "scale_rows.yaml").read_text())
    assert reference in (example / "scale_rows.py").read_text()


def test_the_demo_runs(terminal):
    status, printed = terminal("python examples/demo.py")
    assert status == 0
    assert "golden/y.npy holds float16[2, 320, 64, 64]" in printed


@pytest.mark.parametrize("page", PAGES, ids=page_id)
def test_links_lead_to_files_and_headings(page):
    for path, anchor in links(page):
        assert path.exists()
        assert not anchor or anchor in anchors(path), f"{path.name} has no heading #{anchor}"


def test_the_index_links_to_every_page():
    index = ROOT / "docs/README.md"
    assert {page.resolve() for page in ROOT.glob("docs/*.md") if page != index} <= {path for path, _ in links(index)}


def test_generated_files_are_current():
    def words(text):  # Rich's releases lay a picture out differently
        return re.sub(r"<style>.*?</style>|<[^>]*>|&#160;|\s", "", text, flags=re.DOTALL)

    for path, text in generated().items():
        assert words(path.read_text(encoding="utf-8")) == words(text), f"{path.name} is stale: run `make docs`"
    assert f"[{len(Catalogue().names())} operators]" in README.read_text("utf-8")
    assert f"There are {len(Catalogue().names())} " in (ROOT / "CHANGELOG.md").read_text("utf-8")
