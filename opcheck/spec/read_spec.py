"""Builds a `Spec` from plain data."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from opcheck.model.soc import SOCS
from opcheck.model.target import RELEASES
from opcheck.model.words import quoted
from opcheck.spec import keys
from opcheck.spec.compiler import Compiled
from opcheck.spec.consistency import check_consistency
from opcheck.spec.contract import ENGINE_NAMES, FORMAT_VERSION, Spec
from opcheck.spec.guard import EVERYWHERE
from opcheck.spec.node import Node, ReadState
from opcheck.spec.parts import Case, Cases, Input, Kernel, Reference
from opcheck.spec.problems import Problem
from opcheck.spec.read_apis import read_apis
from opcheck.spec.read_arguments import read_attribute, read_dtype_table, read_input, read_output
from opcheck.spec.read_rules import RuleReader, read_examples


def build_spec(data: Any, files: tuple[Path, ...], compiled: dict[str, Compiled]) -> tuple[Spec, list[Problem]]:
    """The spec is fit for the checker only if there are no problems. New code is added to `compiled`."""
    state = ReadState(compiled)
    root = Node(data, (), state).has_keys(keys.SPEC, required=("opcheck", "name"))
    if root["opcheck"] and str(root["opcheck"].value) not in map(str, range(1, FORMAT_VERSION + 1)):
        message = f"this opcheck reads format versions up to {FORMAT_VERSION}, not {quoted(root['opcheck'].value)}"
        root["opcheck"].complain("format-version", message)
    spec = _read(root, files)
    check_consistency(spec, root)
    return spec, list(dict.fromkeys(state.problems))


def _read(root: Node, files: tuple[Path, ...]) -> Spec:
    state = root.state
    dtypes = read_dtype_table(root["dtypes"])
    variables = {name: None for row in dtypes for name in row.allowed}
    inputs = {name: read_input(name, node, variables) for name, node in root["inputs"].entries()}
    attrs = {name: read_attribute(name, node) for name, node in root["attrs"].entries()}
    outputs = {name: read_output(name, node) for name, node in root["outputs"].entries()}
    let_cases = {name: _read_let(node) for name, node in root["let"].entries()}
    lets = {name: cases[-1].value for name, cases in let_cases.items()}
    examples = read_examples(root["examples"])
    rule_tree, unchecked = RuleReader(root, examples, [*inputs, *attrs]).read()
    socs = {chip.soc(): only for chip, only in (item.guarded() for item in root["socs"].items())}
    releases = [item.release() for item in root["releases"].items()] if root["releases"] else RELEASES
    for _, entry in root["attrs"].entries():
        entry["group_of"].one_of("axis of ranks", dict(root["ranks"].entries()))
    return Spec(
        name=root["name"].text(),
        files=files,
        summary=root["summary"].text(),
        doc=root["doc"].text(),
        upstream=root["upstream"].text(),
        aliases=root["aliases"].texts(),
        socs=tuple(soc for soc in SOCS if not socs or soc in socs),
        soc_guards={soc: only for soc, only in socs.items() if only is not EVERYWHERE},
        releases=tuple(release for release in RELEASES if release in releases),
        signature_only=root["coverage"].one_of("coverage", ("full", "signature")) == "signature",
        sizes=_read_sizes(root, inputs, {*inputs, *attrs, *lets, *variables, *ENGINE_NAMES}),
        probes={name: node.whole_numbers() for name, node in root["probes"].entries()},
        lets=lets,
        let_tables={name: cases for name, cases in let_cases.items() if len(cases) > 1},
        dtypes=dtypes,
        dtype_variables=tuple(variables),
        inputs=inputs,
        attrs=attrs,
        outputs=outputs,
        rule_tree=rule_tree,
        unchecked=unchecked,
        read_apis=partial(read_apis, root["apis"]),
        kernel=_read_kernel(root["kernel"], outputs),
        ranks={name: node.expression("size") for name, node in root["ranks"].entries()},
        reference=_read_reference(root["reference"]),
        examples=examples,
        drift={name: node.text() for name, node in root["drift"].entries()},
        expressions=tuple(expression for expression, _ in state.expressions),
        guards=tuple(state.guards),
    )


def _read_let(node: Node) -> Cases:
    """An expression, or a table of them by chip and release."""
    if not any(isinstance(item.value, dict) for item in node.items()) or not isinstance(node.value, list):
        return (Case(None, EVERYWHERE, node.expression()),)
    cases = tuple(Case(None, only, value.expression()) for value, only in (item.guarded() for item in node.items()))
    if cases[-1].only is not EVERYWHERE:
        node.complain("missing-key", "the last entry of a let's table is for every other target: write it as {is: ...}")
    return cases


def _read_sizes(root: Node, inputs: Mapping[str, Input], taken: set[str]) -> dict[str, str]:
    bound = (name for declared in inputs.values() for name in declared.shape_names)
    sizes = {name: "" for name in bound if name not in taken}
    for name, noun in root["sizes"].entries():
        if name in sizes:  # a shared part may describe more than this spec binds
            sizes[name] = noun.text()
    for name, node in root["inputs"].entries():
        alone = [term.name for pattern in inputs[name].patterns for term in pattern.terms if term.name in sizes]
        for item in node["each"].items():
            item.one_of("size that stands alone on an axis", list(map(str, alone)))
    return sizes


def _read_kernel(node: Node, outputs: Collection[str]) -> Kernel:
    node.has_keys(keys.KERNEL)
    unwritten = {
        condition.key().one_of("output", outputs): condition.expression("condition")
        for _, condition in node["unwritten"].entries()
    }
    return Kernel(node["differs"].text(), unwritten, node["waives"].texts())


def _read_reference(node: Node) -> Reference | None:
    if not node:
        return None
    function = node
    if isinstance(node.value, dict):
        function = node.has_keys(keys.REFERENCE, required=("function",))["function"]
    if function and ":" not in function.text():
        function.complain("wrong-type", "a reference is FILE.py:FUNCTION or MODULE:FUNCTION")
    return Reference(function.text(), node["widen"].flag(default=True))
