"""What a report says of chips and releases, as opposed to the call itself."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from opcheck.check.chips import ByChips, chips_on
from opcheck.model.call import Call
from opcheck.model.report import Diagnostic
from opcheck.model.target import RELEASES, Target, doubt_about, nearest_known, spell_releases
from opcheck.model.words import listed
from opcheck.spec.contract import RELEASE_RULE, SETUP_RULE, Spec
from opcheck.spec.guard import Only


def missing_target(spec: Spec, call: Call) -> Diagnostic | None:
    """The error for an operator that the call's release lacks, or lacks on its chip."""
    socs, release = chips_on(spec, call.cann), nearest_known(call.cann)
    if call.soc in socs if call.soc else socs:
        return None
    having = [each for each in RELEASES if (call.soc in chips_on(spec, each) if call.soc else chips_on(spec, each))]
    if not having:
        return Diagnostic(
            "error", "soc", (), f"{spec.name} does not run on {call.soc}", f"its chips are {listed(spec.socs)}"
        )
    message = f"CANN {release} has no {spec.name}" + (f" for {call.soc}" if socs else "")
    return Diagnostic("error", "soc", (), message, f"use CANN {spell_releases(having)}")


def doubts(spec: Spec, call: Call, judged: ByChips) -> Iterator[Diagnostic]:
    """Where the verdict does not reach: a release that the spec was not compared with, and chips that had no say."""
    if call.cann:
        release = nearest_known(call.cann)
        not_compared = (
            f"the spec was not compared with the sources of CANN {release}" if release not in spec.releases else ""
        )
        if doubt := doubt_about(Target(call.soc, call.cann)) or not_compared:
            yield Diagnostic("warning", "unchecked", (), f"not checked: {doubt}", "only a run on the chip can tell")
    if call.soc is None:
        chips = [chip for group, _ in judged for chip in group]
        if others := [soc for soc in chips_on(spec, call.cann) if soc not in chips]:
            message = f"this verdict is for {listed(chips)}; the spec does not cover the call on {listed(others)}"
            yield Diagnostic("note", "unchecked", (), message, "name your chip with --soc")


def dissent_note(releases: Collection[str], reason: Diagnostic | None, is_named: bool) -> Diagnostic:
    """`reason` is the first error on those releases; None if they take the call."""
    who, ending = f"CANN {spell_releases(releases)}", "s" if len(releases) == 1 else ""
    message = f"{who} refuse{ending} this call: {reason.message}" if reason else f"{who} take{ending} this call"
    hint = f"change the call, or use {who}" if is_named else "name your release with --cann"
    return Diagnostic("note", RELEASE_RULE, reason.args if reason else (), message, hint)


def spell_guard(only: Only) -> str:
    """`on ascend950 with CANN 9.1 and later`."""
    chips = f"on {listed(sorted(only.socs))}" if only.socs is not None else ""
    releases = f"with CANN {spell_releases(only.releases)}" if len(only.releases) < len(RELEASES) else ""
    return " ".join(filter(None, (chips, releases)))


def notes_on_chip(spelling: object) -> tuple[Diagnostic, ...]:
    if spelling != "Ascend910B":
        return ()
    message = "Ascend910B is taken for the family of 910B1 to 910B4. As a device's name it is a first-generation 910"
    return (Diagnostic("note", SETUP_RULE, (), f"{message}, which opcheck does not cover", "write A2 to be plain"),)
