"""From a call's judgements, on one chip or on several, to its report."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from typing import Final

from opcheck.check.chips import ByChips, chips_on, judge_on_chips
from opcheck.check.inference import infer_outputs, infer_returns, plain_size, with_left_out_inputs
from opcheck.check.judgement import Judgement
from opcheck.check.releases import Dissent, dissenting, runs
from opcheck.explain.assumptions import in_words
from opcheck.explain.oddities import suspect_names
from opcheck.explain.targets import dissent_note, doubts, missing_target
from opcheck.model.call import Call
from opcheck.model.report import Coverage, Diagnostic, Report
from opcheck.model.target import release_line
from opcheck.model.unknown import BLAMED, UNKNOWN
from opcheck.model.words import listed
from opcheck.spec.contract import Spec

_NAME_YOUR_CHIP: Final = "name your chip with --soc"


def examine(
    spec: Spec, call: Call, ignore: Collection[str] = (), *, with_fixes: bool = True
) -> tuple[Report, Judgement]:
    """The report, and the judgement that its outputs come from. A release that takes the call counts as a fix."""
    verdicts = judge_on_chips(spec, call, ignore)
    chosen, assumes = verdicts[0][1], verdicts[0][1].assumes
    if len(verdicts) > 1:
        chosen = min((each for _, each in verdicts), key=lambda each: len(each.errors))
        assumes = [assumption for _, each in verdicts for assumption in each.assumes]
    diagnostics, releases = _diagnose(spec, call, verdicts, ignore, with_fixes)
    scope, expected = chosen.scope, {}
    if call.partial:
        from opcheck.check.completion import expected_arguments

        expected = expected_arguments(chosen)
    is_partial = bool(assumes or (diagnostics and any(map(_is_a_gap, diagnostics))))
    coverage: Coverage = "signature" if spec.signature_only else "partial" if is_partial or expected else "full"
    if spec.from_table:
        coverage = "partial" if is_partial else "dtype-and-rank"
    if not scope.exact:
        diagnostics += suspect_names(call)
    dims = {
        name: size if type(size) is int else plain_size(size)
        for name in filter(scope.__contains__, spec.sizes)
        if (size := scope[name]) is not BLAMED and size is not UNKNOWN
    }
    outputs = infer_outputs(with_left_out_inputs(scope, expected)) if expected else chosen.outputs
    return Report(
        spec.name,
        call.soc,
        coverage,
        tuple([each for each in diagnostics if each.rule not in ignore] if ignore else diagnostics),
        outputs,
        dims,
        in_words(spec, call, assumes) if assumes else (),
        expected,
        tuple(ignore),
        infer_returns(scope, outputs) if call.api else (),
        call.cann and release_line(call.cann),
        releases,
    ), chosen


def _is_a_gap(diagnostic: Diagnostic) -> bool:
    return diagnostic.rule == "unchecked" and diagnostic.severity != "note"


def _diagnose(
    spec: Spec, call: Call, verdicts: ByChips, ignore: Collection[str], with_fixes: bool
) -> tuple[list[Diagnostic], tuple[str, ...]]:
    """The diagnostics; and if another release would decide otherwise, those that decide as this one does."""
    has_faults = verdicts[0][1].faults or (len(verdicts) > 1 and any(each.faults for _, each in verdicts))
    diagnostics = _merge(verdicts, ignore, with_fixes=with_fixes) if has_faults else []
    if call.cann or call.soc not in chips_on(spec, None):
        if lacking := missing_target(spec, call):
            # What only some other chips would refuse is of no use to someone whose chip lacks the operator.
            diagnostics = [lacking, *(each for each in diagnostics if not each.hint.startswith(_NAME_YOUR_CHIP))]
        else:
            diagnostics += doubts(spec, call, verdicts)
    # Whoever names a release has no use for the others' verdicts, unless one of them would take a call that fails.
    is_ok = runs(spec, call, verdicts)
    if (not call.cann if is_ok else with_fixes) and (others := dissenting(spec, call, verdicts, ignore, is_ok)):
        return [*diagnostics, _note_on(others, spec, call, ignore, is_ok)], _all_but(others, spec)
    return diagnostics, ()


def _merge(verdicts: ByChips, ignore: Collection[str], *, with_fixes: bool = True) -> list[Diagnostic]:
    """A fault of some chips only is a warning that names them, unless such faults leave no chip that would run."""
    from opcheck.explain.diagnostics import Explainer  # a valid call needs no words, and starts faster without them

    error_keys = [{fault.key for fault in judgement.errors} for _, judgement in verdicts]
    everywhere = set.intersection(*error_keys)
    each_has_its_reason = all(error_keys) and not everywhere
    found: dict[tuple[str, str, str], tuple[Diagnostic, list[str], bool]] = {}
    for chips, judgement in verdicts:
        for faults, diagnostic in Explainer(judgement, ignore, with_fixes).diagnostics(everywhere):
            key = (diagnostic.rule, diagnostic.severity, diagnostic.message)
            first, on_chips, is_decisive = found.get(key, (diagnostic, [], each_has_its_reason))
            found[key] = first, [*on_chips, *chips], is_decisive or any(fault.key in everywhere for fault in faults)
    all_chips = {chip for chips, _ in verdicts for chip in chips}
    merged = []
    for diagnostic, on_chips, is_decisive in found.values():
        if set(on_chips) != all_chips:
            chips_named = listed(dict.fromkeys(on_chips))
            hint = diagnostic.hint if is_decisive else f"{_NAME_YOUR_CHIP}; on {chips_named}, {diagnostic.hint}"
            diagnostic = replace(diagnostic, message=f"on {chips_named}: {diagnostic.message}", hint=hint)
        merged.append(replace(diagnostic, severity="warning") if not is_decisive else diagnostic)
    return sorted(merged, key=lambda diagnostic: diagnostic.severity != "error")


def _note_on(others: list[Dissent], spec: Spec, call: Call, ignore: Collection[str], is_ok: bool) -> Diagnostic:
    _, there, judged = others[0]
    reason = (missing_target(spec, there) or _merge(judged, ignore, with_fixes=False)[0]) if is_ok else None
    return dissent_note({each for other in others for each in other.releases}, reason, is_named=call.cann is not None)


def _all_but(others: list[Dissent], spec: Spec) -> tuple[str, ...]:
    return tuple(each for each in spec.releases if not any(each in other.releases for other in others))
