"""Data flows one way, start-up stays light, and the engine knows no operator."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

import opcheck
from opcheck.spec.catalogue import Catalogue

PACKAGE = Path(opcheck.__file__).parent
LAYERS = re.findall(r"^\| `opcheck/(\w+)", (PACKAGE.parent / "docs/architecture.md").read_text(), re.MULTILINE)
SOURCES = sorted(path for path in PACKAGE.rglob("*.py") if path.parent != PACKAGE or path.stem[0] != "_")


def layer_of(path):
    return path.relative_to(PACKAGE).parts[0].removesuffix(".py")


def test_a_package_imports_only_from_those_above_it_in_the_docs():
    upward = [
        f"{path.relative_to(PACKAGE)} imports {node.module}"
        for path in SOURCES
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("opcheck.")
        if LAYERS.index(node.module.split(".")[1]) > LAYERS.index(layer_of(path))
    ]
    assert not upward


def test_the_engine_names_no_operator():
    names = {name for name in Catalogue().names() if len(name) > 10}
    for path in (path for path in SOURCES if layer_of(path) not in ("reference", "cli")):
        strings = {node.value for node in ast.walk(ast.parse(path.read_text())) if isinstance(node, ast.Constant)}
        assert not names & strings, path


@pytest.mark.parametrize(("x", "heavy"), [("2x32:f16", []), ("Bx32:f16", ["sympy"])])
def test_infer_imports_heavy_libraries_only_when_it_must(x, heavy):
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "opcheck",
        "infer",
        "GroupNormSwish",
        f"x={x}",
        "num_groups=8",
        "--partial",
    ]
    Catalogue().find("GroupNormSwish")  # fills the cache
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert re.findall(r"\| +(numpy|sympy|yaml)$", imports, re.MULTILINE) == heavy
