"""Reports the errors that one change clears as one."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from opcheck.check.faults import Fault
from opcheck.check.judgement import Judgement
from opcheck.explain.fixes import Fixer
from opcheck.explain.slips import Slip
from opcheck.model.report import Diagnostic


class Explained(NamedTuple):
    faults: list[Fault]
    diagnostic: Diagnostic


def by_cause(
    explained: list[Explained], errors: list[Explained], slip: Slip | None, judgement: Judgement, fixer: Fixer
) -> list[Explained]:
    """`errors` are those of `explained` that may be folded into one."""
    if slip:
        keys = {fault.key for fault in slip.clears}
        if same := [each for each in errors if all(fault.key in keys for fault in each.faults)]:
            # The error of the argument to be changed tells the story best.
            lead = next((each for each in same if each.faults[0].subject in slip.fix), same[0])
            return _as_one(explained, same, lead, _with_slip(lead.diagnostic, slip))
    for each in errors if len(errors) > 1 else ():
        for fix in each.diagnostic.fixes[:1]:
            if not fixer.changes_result(fix) and len(fixer.cleared_by(fix)) == len(judgement.errors):
                return _as_one(explained, errors, each, each.diagnostic)
    return explained


def _with_slip(diagnostic: Diagnostic, slip: Slip) -> Diagnostic:
    names_the_cause = slip.cause in diagnostic.message
    message = diagnostic.message if names_the_cause else f"{slip.cause}, and read that way, {diagnostic.message}"
    args = (*slip.fix, *diagnostic.args) if slip.cause else (*diagnostic.args, *slip.fix)
    if slip.is_one_of_two and diagnostic.fixes:
        hint = f"{slip.hint}; otherwise, {diagnostic.hint}"
        return replace(diagnostic, args=args, hint=hint, fixes=(slip.fix, *diagnostic.fixes))
    return replace(diagnostic, message=message, args=args, hint=slip.hint, fixes=(slip.fix,))


def _as_one(explained: list[Explained], same: list[Explained], lead: Explained, shown: Diagnostic) -> list[Explained]:
    others = [each.diagnostic for each in same if each is not lead]
    args = dict.fromkeys(name for each in (shown, *others) for name in each.args)
    shown = replace(shown, args=tuple(args), also=tuple(each.rule for each in others))
    merged = Explained([fault for each in same for fault in each.faults], shown)
    kept = (each for each in explained if each is lead or not _is_among(each, same))
    return [merged if each is lead else each for each in kept]


def _is_among(one: Explained, others: list[Explained]) -> bool:
    """By identity, since faults may hold unknown sizes, which can't be compared."""
    return any(one is other for other in others)
