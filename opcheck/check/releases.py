"""Finds the releases on which a call would fare otherwise."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from opcheck.check.chips import ByChips, chips_on, judge_on_chips, treatment
from opcheck.check.contrast import Contrast, contrast
from opcheck.check.judgement import Judgement
from opcheck.check.plan import plan_for
from opcheck.model.call import Call
from opcheck.model.target import RELEASES, Target, nearest_known
from opcheck.spec.contract import Spec

if TYPE_CHECKING:
    from opcheck.spec.api import Api


class Dissent(NamedTuple):
    """A group of releases with the opposite verdict, and the call as it was judged there."""

    releases: tuple[str, ...]
    call: Call
    judged: ByChips


def runs(spec: Spec, call: Call, judged: ByChips) -> bool:
    """Whether the call has no error: on its chip, or with none named, on some chip."""
    socs = chips_on(spec, call.cann)
    is_clean = not judged[0][1].faults or any(not each.errors for _, each in judged)
    return is_clean and bool(call.soc in socs if call.soc else socs)


def dissenting(spec: Spec, call: Call, own: ByChips, ignore: Collection[str], is_ok: bool) -> list[Dissent]:
    """Newest first. `is_ok` is what `runs` says of the call's own release."""
    found, groups = [], other_groups(spec, call.soc, call.cann, call.api)
    for releases in _in_doubt(spec, own[0][1], groups, ignore) if is_ok and groups else groups:
        there = replace(call, cann=releases[-1])
        if runs(spec, there, judged := judge_on_chips(spec, there, ignore)) != is_ok:
            found.append(Dissent(releases, there, judged))
    return found


def _in_doubt(
    spec: Spec, judgement: Judgement, groups: list[tuple[str, ...]], ignore: Collection[str]
) -> list[tuple[str, ...]]:
    """Most calls pass everywhere, and judging each on every release would take several times as long."""
    call, known = judgement.call, judgement.scope.form.contrasts
    if judgement.faults or not judgement.scope.exact:
        return groups
    key = call.soc, call.cann, *call.arguments, *(call.params or ())
    if (contrasts := known.get(key)) is None:
        contrasts = known[key] = [_contrast_with(spec, judgement, releases[-1], ignore) for releases in groups]
    return [group for group, each in zip(groups, contrasts, strict=True) if not (each and each.passes(judgement))]


def _contrast_with(spec: Spec, judgement: Judgement, release: str, ignore: Collection[str]) -> Contrast | None:
    api, call, soc = judgement.scope.api, judgement.call, judgement.soc
    if api and (not api.only.admits(Target(soc, release)) or _has_destination(api, call)):
        return None
    there = plan_for(spec, soc, release)
    has_a_say = call.soc is not None or all(gap.only.socs is None for gap in there.contract.unchecked)
    if not has_a_say or soc not in chips_on(spec, release):
        return None
    return contrast(judgement.scope, call.arguments, there, ignore)


def _has_destination(api: Api, call: Call) -> bool:
    return any(name in api.passes or name in (call.params or ()) for name in api.writes)


@lru_cache(maxsize=4096)
def other_groups(spec: Spec, soc: str | None, cann: str | None, api: str) -> list[tuple[str, ...]]:
    """The releases that the spec does not treat as it does `cann`, in groups that it treats alike."""
    groups: dict[object, list[str]] = {}
    for release in spec.releases:
        socs = chips_on(spec, release)
        on_chips = tuple(treatment(spec, Target(each, release), api) for each in ([soc] if soc else socs))
        groups.setdefault((soc in socs, on_chips), []).append(release)
    others = (tuple(group) for group in groups.values() if nearest_known(cann) not in group)
    return sorted(others, key=lambda group: RELEASES.index(group[-1]), reverse=True)
