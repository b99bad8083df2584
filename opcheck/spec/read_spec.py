"""Builds a `Spec` from plain data, and checks that its names hang together."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from functools import partial
from graphlib import CycleError, TopologicalSorter
from keyword import iskeyword
from pathlib import Path
from typing import TYPE_CHECKING, Any, Final

from opcheck.model.dtype import BITS
from opcheck.model.soc import SOCS
from opcheck.model.target import RELEASES
from opcheck.model.words import did_you_mean, quoted
from opcheck.spec import keys
from opcheck.spec.compiler import CONSTANTS, Compiled
from opcheck.spec.contract import ENGINE_NAMES, FORMAT_VERSION, LEVEL, Spec
from opcheck.spec.guard import EVERYWHERE
from opcheck.spec.node import Node, ReadState
from opcheck.spec.parts import Case, Cases, Input, Kernel, Reference
from opcheck.spec.problems import Problem
from opcheck.spec.read_arguments import read_attribute, read_dtype_table, read_input, read_output
from opcheck.spec.read_rules import RuleReader, read_examples

if TYPE_CHECKING:
    from opcheck.spec.api import Api

MAX_LET_DEPTH: Final = 30


def build_spec(data: Any, files: tuple[Path, ...], compiled: dict[str, Compiled]) -> tuple[Spec, list[Problem]]:
    """The spec is fit for the checker only if there are no problems. New code is added to `compiled`."""
    state = ReadState(compiled)
    root = Node(data, (), state).has_keys(keys.SPEC, required=("opcheck", "name"))
    if root["opcheck"] and str(root["opcheck"].value) not in map(str, range(1, FORMAT_VERSION + 1)):
        message = f"this opcheck reads format versions up to {FORMAT_VERSION}, not {quoted(root['opcheck'].value)}"
        root["opcheck"].complain("format-version", message)
    spec = _read(root, files)
    _check_api_names_are_distinct(spec, root["apis"])
    _check_names_are_distinct(spec, root)
    _check_names_are_defined(spec, state)
    _check_lets_are_acyclic(spec, root["let"])
    _check_dtype_rows_read_no_size(spec, state)
    return spec, list(dict.fromkeys(state.problems))


def rebuild_spec(data: Any, files: tuple[Path, ...], compiled: dict[str, Compiled]) -> Spec:
    """From data in which `build_spec` has found no problem before."""
    return _read(Node(data, (), ReadState(compiled)), files)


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
        read_apis=partial(_read_apis, root["apis"]),
        kernel=_read_kernel(root["kernel"], outputs),
        ranks={name: node.expression("size") for name, node in root["ranks"].entries()},
        reference=_read_reference(root["reference"]),
        examples=examples,
        drift={name: node.text() for name, node in root["drift"].entries()},
        expressions=tuple(expression for expression, _ in state.expressions),
        guards=tuple(state.guards),
    )


def _read_apis(node: Node, spec: Spec) -> dict[str, Api]:
    from opcheck.spec.read_apis import read_apis  # most calls need none of this code

    return read_apis(node, spec)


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
        sizes |= {name: noun.text()} if name in sizes else {}  # a shared part may describe more than this spec binds
    for name, node in root["inputs"].entries():
        alone = [term.name for pattern in inputs[name].patterns for term in pattern.terms if term.name in sizes]
        for item in node["each"].items():
            item.one_of("size that stands alone on an axis", list(map(str, alone)))
    return sizes


def _read_kernel(node: Node, outputs: Collection[str]) -> Kernel:
    node.has_keys(keys.KERNEL)
    unwritten = {
        Node(name, condition.where, node.state).one_of("output", outputs): condition.expression("condition")
        for name, condition in node["unwritten"].entries()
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


def _check_api_names_are_distinct(spec: Spec, node: Node) -> None:
    for api in spec.apis.values():
        if (found := spec.find_api(api.name)) and found is not api:
            node[api.name].complain("name-clash", f"{quoted(api.name)} is another spelling of {found.name}")


def _check_names_are_distinct(spec: Spec, root: Node) -> None:
    # A dtype attribute is a column of the table under its own name.
    columns = (name for name in spec.dtype_variables if name not in spec.attrs or spec.attrs[name].type != "dtype")
    owners = dict.fromkeys(columns, "a dtype variable")
    for section, kind, names in (
        ("inputs", "an input", spec.inputs),
        ("attrs", "an attribute", spec.attrs),
        ("let", "a let", spec.lets),
    ):
        for name in names:
            if name in owners:
                root[section][name].complain("name-clash", f"{quoted(name)} is already {owners[name]}")
            elif name in ENGINE_NAMES or (section == "let" and (name in CONSTANTS or iskeyword(name))):
                root[section][name].complain("name-clash", f"{quoted(name)} is a word of the spec language")
            owners[name] = kind


def _check_names_are_defined(spec: Spec, state: ReadState) -> None:
    defined = {*spec.names, *ENGINE_NAMES}
    parameters = [name for api in spec.apis.values() for name in api.own_defaults]
    for expression, own_names in state.expressions:
        local_names = (*own_names, *(parameters if expression.where[0] in ("rules", "let", "unchecked") else ()))
        for name in expression.names:
            if name not in defined and name not in (*local_names, LEVEL):
                state.problems.append(_undefined(name, expression.role, expression.where, [*defined, *local_names]))
    for rule in spec.rules.values():
        for name in defined.intersection(rule.loop.variables if rule.loop else ()):
            state.problems.append(Problem("name-clash", f"{quoted(name)} is already taken", (*rule.where, "for")))


def _undefined(name: str, role: str, where: tuple[str | int, ...], defined: Iterable[str]) -> Problem:
    if role == "dtype":
        message = f"unknown dtype or variable {quoted(name)}{did_you_mean(name, [*BITS, *defined])}"
        return Problem("unknown-dtype", message, where)
    advice = did_you_mean(name, defined) or "; no argument or let has that name, and no input's shape binds it"
    return Problem("unknown-name", f"unknown name {quoted(name)}{advice}", where)


def _check_lets_are_acyclic(spec: Spec, node: Node) -> None:
    needs = {name: [other for other in spec.read_by_let(name) if other in spec.lets] for name in spec.lets}
    depths: dict[str, int] = {}
    try:
        for name in TopologicalSorter(needs).static_order():
            depths[name] = 1 + max((depths[other] for other in needs[name]), default=0)
            if depths[name] == MAX_LET_DEPTH + 1:
                node[name].complain("too-large", f"lets may build on one another at most {MAX_LET_DEPTH} deep")
    except CycleError as error:
        cycle = error.args[1]
        node[cycle[0]].complain("cycle", f"these depend on one another: {' -> '.join(reversed(cycle))}")


def _check_dtype_rows_read_no_size(spec: Spec, state: ReadState) -> None:
    for when in (row.when for row in spec.dtypes if row.when):
        for name in spec.reads(when.names):
            if name in spec.sizes or (name in spec.dtype_variables and name not in spec.attrs):
                message = f"the dtype table is read first, so a row's condition can't depend on {name}"
                state.problems.append(Problem("cycle", message, when.where))
