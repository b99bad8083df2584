"""From a call's judgements, on one chip or on several, to its report."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

from opcheck.check.chips import ByChips, chips_on, judge_on_chips
from opcheck.check.inference import infer_outputs, infer_returns, plain_size, with_left_out_inputs
from opcheck.check.judgement import Judgement
from opcheck.check.releases import dissenting, other_groups, runs
from opcheck.explain.assumptions import in_words
from opcheck.explain.oddities import suspect_names
from opcheck.explain.targets import dissent_note, doubts, missing_target
from opcheck.model.call import Call
from opcheck.model.report import Coverage, Diagnostic, Report
from opcheck.model.target import release_line
from opcheck.model.unknown import BLAMED, UNKNOWN
from opcheck.model.words import listed
from opcheck.spec.contract import NAME_RULE, Spec


def examine(
    spec: Spec, call: Call, ignore: Collection[str] = (), *, with_fixes: bool = True
) -> tuple[Report, Judgement]:
    """The report, and the judgement that its outputs come from. A release that takes the call counts as a fix."""
    verdicts = judge_on_chips(spec, call, ignore)
    chosen = verdicts[0][1] if len(verdicts) == 1 else min((each for _, each in verdicts), key=lambda j: len(j.errors))
    is_clean = not chosen.faults and (len(verdicts) == 1 or not any(judgement.faults for _, judgement in verdicts))
    diagnostics = [] if is_clean else _merge(verdicts, ignore, with_fixes=with_fixes)
    if call.cann or call.soc not in chips_on(spec, None):
        lacking = missing_target(spec, call)
        diagnostics = [lacking, *diagnostics] if lacking else [*diagnostics, *doubts(spec, call, verdicts)]
    is_partial = bool(diagnostics) and any(each.rule == "unchecked" and each.severity != "note" for each in diagnostics)
    releases: tuple[str, ...] = ()
    # Whoever names a release has no use for the others' verdicts, unless one of them would take a call that fails.
    if other_groups(spec, call.soc, call.cann, call.api) and (
        not call.cann if runs(spec, call, verdicts) else with_fixes
    ):
        releases, notes = _across_releases(spec, call, verdicts, ignore)
        diagnostics += notes
    if ignore:
        diagnostics = [diagnostic for diagnostic in diagnostics if diagnostic.rule not in ignore]
    assumes = (
        chosen.assumes if len(verdicts) == 1 else [each for _, judgement in verdicts for each in judgement.assumes]
    )
    scope = chosen.scope
    expected = {}
    if call.partial:
        from opcheck.check.completion import expected_arguments

        expected = expected_arguments(chosen)
    coverage: Coverage = (
        "signature" if spec.signature_only else "partial" if is_partial or assumes or expected else "full"
    )
    if spec.from_table:
        coverage = "partial" if is_partial or assumes else "dtype-and-rank"
    dims = {
        name: size if type(size) is int else plain_size(size)
        for name in spec.sizes
        if (size := scope.get(name, BLAMED)) is not BLAMED and size is not UNKNOWN
    }
    outputs = infer_outputs(with_left_out_inputs(scope, expected)) if expected else chosen.outputs
    if not scope.exact and NAME_RULE not in ignore:
        diagnostics += suspect_names(call)
    return Report(
        spec.name,
        call.soc,
        coverage,
        tuple(diagnostics),
        outputs,
        dims,
        in_words(spec, call, assumes) if assumes else (),
        expected,
        tuple(ignore),
        infer_returns(scope, outputs) if call.api else (),
        call.cann and release_line(call.cann),
        releases,
    ), chosen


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
            hint = diagnostic.hint if is_decisive else f"name your chip with --soc; on {chips_named}, {diagnostic.hint}"
            diagnostic = replace(diagnostic, message=f"on {chips_named}: {diagnostic.message}", hint=hint)
        merged.append(replace(diagnostic, severity="warning") if not is_decisive else diagnostic)
    return sorted(merged, key=lambda diagnostic: diagnostic.severity != "error")


def _across_releases(
    spec: Spec, call: Call, verdicts: ByChips, ignore: Collection[str]
) -> tuple[tuple[str, ...], list[Diagnostic]]:
    """The releases that agree with this verdict, and a note on the others; nothing if all agree."""
    if not (others := dissenting(spec, call, verdicts, ignore)):
        return (), []
    is_ok = runs(spec, call, verdicts)
    releases = {release for group, _, _ in others for release in group}
    _, there, judged = others[0]
    reason = (missing_target(spec, there) or _merge(judged, ignore, with_fixes=False)[0]) if is_ok else None
    agreeing = tuple(release for release in spec.releases if release not in releases)
    return agreeing, [dissent_note(releases, reason, is_named=call.cann is not None)]
