"""Specs written inside tests."""

import textwrap
from dataclasses import replace

from opcheck.bind.arguments import make_call
from opcheck.checker import Checker
from opcheck.explain.report import examine
from opcheck.model.target import NEWEST, parse_target
from opcheck.spec.catalogue import Catalogue
from opcheck.spec.loader import load_spec


def write_spec(folder, body, name="Toy", version=2):
    path = folder / f"{name.lower()}.yaml"
    path.write_text(f"opcheck: {version}\nname: {name}\n{textwrap.dedent(body)}", "utf-8")
    return path


def check(spec, call):
    return Checker(Catalogue().including(spec)).report(call)


def check_briefly(spec, call):
    """With no search for fixes, and on one release only, which takes a fraction of the time."""
    return examine(spec, replace(call, cann=call.cann or NEWEST), with_fixes=False)[0]


def toy_judge(folder, body):
    """A function that judges calls of a spec with this body, given as keywords."""
    spec = load_spec(write_spec(folder, body))

    def judge(soc=None, cann=None, partial=False, ignore=(), strict=False, **arguments):
        checker = Checker(Catalogue().including(spec))._replace(ignore=tuple(ignore), strict=strict)
        return checker.report(make_call(spec, arguments, target=parse_target(soc, cann), partial=partial))

    return judge


def rules_of(report, severity="error"):
    return [rule for each in report.diagnostics if each.severity == severity for rule in (each.rule, *each.also)]


def shapes_of(report):
    return {name: None if output is None else str(output) for name, output in report.outputs.items()}
