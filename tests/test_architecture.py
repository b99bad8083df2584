"""Data flows one way, start-up stays light, and the engine knows no operator."""

import ast
import re
import subprocess
import sys
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import numpy as np
import pytest

import opcheck
from opcheck.spec.catalogue import Catalogue

PACKAGE = Path(opcheck.__file__).parent
LAYERS = re.findall(r"^\| `opcheck/(\w+)", (PACKAGE.parent / "docs/architecture.md").read_text("utf-8"), re.MULTILINE)
SOURCES = sorted(path for path in PACKAGE.rglob("*.py") if path.parent != PACKAGE or path.stem[0] != "_")


def layer_of(path):
    return path.relative_to(PACKAGE).parts[0].removesuffix(".py")


def test_a_package_imports_only_from_those_above_it_in_the_docs():
    upward = [
        f"{path.relative_to(PACKAGE)} imports {node.module}"
        for path in SOURCES
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("opcheck.")
        if LAYERS.index(node.module.split(".")[1]) > LAYERS.index(layer_of(path))
    ]
    assert not upward


def imports_of(path):
    """Those that run, at any time; not those that only a type checker follows."""
    tree = ast.parse(path.read_text("utf-8"))
    tree.body = [
        node for node in tree.body if not (isinstance(node, ast.If) and "TYPE_CHECKING" in ast.dump(node.test))
    ]
    return {node.module for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)}


def test_no_modules_import_one_another():
    modules = {".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts): imports_of(path) for path in SOURCES}
    order = list(TopologicalSorter(modules).static_order())  # raises for a cycle, and names it
    assert order.index("opcheck.check.symbolic") < order.index("opcheck.check.scope")


def test_each_type_has_a_name_of_its_own():
    own = (path for path in SOURCES if "packages" not in path.relative_to(PACKAGE).parts)  # those have torch_npu's
    classes = (
        node for path in own for node in ast.parse(path.read_text("utf-8")).body if isinstance(node, ast.ClassDef)
    )
    assert [
        name for name, count in Counter(node.name for node in classes).items() if count > 1 and name[0] != "_"
    ] == []


def test_formulas_lie_in_families_named_as_the_specs_are():
    places = {path.stem for path in (PACKAGE / "reference").iterdir() if path.stem[0] != "_"}
    assert places - {"base", "blocks", "collectives", "shares"} == {entry.family for entry in Catalogue().entries()}


def test_infer_reads_a_files_header_without_any_formula(tmp_path):
    np.save(tmp_path / "x.npy", np.ones(3, np.float16))
    command = [sys.executable, "-X", "importtime", "-m", "opcheck", "infer", "Exp", tmp_path / "x.npy"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "opcheck.tensors.read" in imports
    assert "opcheck.reference" not in imports


def test_the_engine_names_no_operator():
    names = {name for name in Catalogue().names() if len(name) > 10}
    for path in (path for path in SOURCES if layer_of(path) not in ("reference", "cli")):
        strings = {
            node.value for node in ast.walk(ast.parse(path.read_text("utf-8"))) if isinstance(node, ast.Constant)
        }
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
