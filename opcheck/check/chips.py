"""Judges a call on every chip that it may be meant for."""

from __future__ import annotations

from collections.abc import Collection

from opcheck.check.judgement import Judgement, judge
from opcheck.model.call import Call
from opcheck.spec.contract import Spec

Verdicts = list[tuple[tuple[str, ...], Judgement]]
"""A judgement for each group of chips that the spec treats alike."""


def judge_on_chips(spec: Spec, call: Call, ignore: Collection[str] = ()) -> Verdicts:
    """On the call's own chip; or with none, on all of the operator's chips that have a say."""
    if call.soc in spec.socs:
        return [((call.soc,), judge(spec, call, call.soc, ignore))]
    verdicts: Verdicts = []
    for chips in _groups(spec):
        verdicts.append((chips, judge(spec, call, chips[0], ignore, like=verdicts[0][1] if verdicts else None)))
    return [verdict for verdict in verdicts if verdict[1].has_a_say] or verdicts


def _groups(spec: Spec) -> list[tuple[str, ...]]:
    if "chip groups" not in spec.memo:
        reads_soc = any("soc" in expression.names for expression in spec.expressions)
        groups: dict[object, list[str]] = {}
        for soc in spec.socs:
            groups.setdefault(soc if reads_soc else tuple(soc in chips for chips in spec.chip_sets), []).append(soc)
        spec.memo["chip groups"] = list(map(tuple, groups.values()))
    result: list[tuple[str, ...]] = spec.memo["chip groups"]
    return result
