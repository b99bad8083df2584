"""`lint --exec`: runs a spec's reference on inputs that are generated for its examples."""

from __future__ import annotations

from collections.abc import Sequence

from opcheck.bind.arguments import example_call
from opcheck.checker import Checker
from opcheck.execution.generate import generate
from opcheck.model.errors import InputError
from opcheck.model.report import InvalidCall
from opcheck.model.tensor import members_of
from opcheck.spec.catalogue import Catalogue
from opcheck.spec.contract import Spec
from opcheck.spec.problems import Problem


def check_execution(spec: Spec, example_problems: Sequence[Problem]) -> list[Problem]:
    """The first failure, if any: later examples would mostly repeat it."""
    if spec.reference is None:
        return []
    broken = {problem.where[:2] for problem in example_problems if problem.rule == "bad-example"}
    calls = {name: example_call(spec, each) for name, each in spec.examples.items() if each.where not in broken}
    concrete = {
        name: call
        for name, call in calls.items()
        if all(tensor.is_concrete for value in call.arguments.values() for tensor in members_of(value))
    }
    if not concrete and not broken:
        message = "no example has plain sizes, so the reference was not run"
        return [Problem("untested-reference", message, ("reference",))]
    needs_others = any(case.value.origin for declared in spec.inputs.values() for case in declared.typical)
    catalogue = Catalogue([spec.files[0].parent] if needs_others else [])
    checker = Checker(catalogue.including(spec), reads_environment=False)
    for name, call in concrete.items():
        try:
            generate(checker, call)
        except (InputError, InvalidCall) as error:
            return [Problem("reference-failed", f"on the example {name}: {error}", ("reference",))]
    return []
