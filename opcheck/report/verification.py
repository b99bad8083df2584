"""What came of running a kernel on many cases: as terminal text, JSON, JUnit XML and a web page."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any, Final

from rich.console import Console
from rich.text import Text

from opcheck.bind.unbind import argument_words
from opcheck.checker import Checker
from opcheck.formats.call_file import call_record
from opcheck.model.words import counted, listed
from opcheck.precision.result import Comparison
from opcheck.report import comparison_words
from opcheck.report.as_json import report_data
from opcheck.report.as_text import print_report
from opcheck.report.comparison import as_plain_text, comparison_json, marked, print_comparison
from opcheck.report.comparison_html import STYLE, mark, sections
from opcheck.report.console import print_wrapped, printable
from opcheck.report.html import Html, page, table, tag
from opcheck.report.junit import SUITE_END, escaped, suite_start
from opcheck.verification.session import Verification
from opcheck.verification.trial import TrialOutcome

_OTHERS_SHOWN: Final = 5


class VerificationReport:
    def __init__(self, verification: Verification, checker: Checker) -> None:
        self._found, self._checker = verification, checker

    @property
    def headline(self) -> str:
        found = self._found
        ops = listed(dict.fromkeys(outcome.case.call.op for outcome in found.outcomes))
        total, failed = len(found.outcomes), len(found.failed)
        if failed:
            return f"{ops}: {failed:,} of {counted(total, 'case')} {'fails' if failed == 1 else 'fail'}"
        margin = comparison_words.with_margin(found.margin)
        return f"{ops}: {counted(total, 'case')} {'passes' if total == 1 else 'pass'}{margin}"

    def print(self, console: Console) -> None:
        def say(label: str, text: str, style: str = "bold", indent: int = 0) -> None:
            print_wrapped(console, Text.assemble((label, style), " ", printable(text)), indent=indent, hang=2)

        found, failure = self._found, self._found.failure
        shown = failure.first if failure else next(iter(found.failed), None)
        if shown:
            say(f"{printable(shown.case.label)}:", self._call(shown))
            self._print_details(console, shown)
            console.print()
        if others := [outcome for outcome in found.failed if outcome is not shown]:
            console.print(Text("Also failing", "bold"))
            for outcome in others[:_OTHERS_SHOWN]:
                say(f"{printable(outcome.case.label)}:", self._call(outcome), "red", indent=2)
            if len(others) > _OTHERS_SHOWN:
                console.print(Text(f"  and {len(others) - _OTHERS_SHOWN:,} more", "dim"))
            console.print()
        if failure:
            if failure.smallest is not failure.first:
                say("Shrunk to:", self._call(failure.smallest))
                for cause in _causes(failure.smallest):
                    console.print(marked(console, False, cause))
            if failure.folder:
                say("Kept in:", str(failure.folder))
            console.print(Text("Replay:", "bold"))
            console.print(Text(f"  {printable(failure.replay)}"), soft_wrap=True)  # whole, so that it can be pasted
            console.print()
        console.print(marked(console, not found.failed, self.headline))
        for note in self._notes():
            say("note:", note, "cyan", indent=2)

    def text(self) -> str:
        return as_plain_text(self.print)

    def json(self) -> dict[str, Any]:
        found, failure = self._found, self._found.failure
        return {
            "ok": not found.failed,
            "passed": len(found.outcomes) - len(found.failed),
            "failed": len(found.failed),
            "margin": found.margin,
            "notes": self._notes(),
            "cases": list(map(self._case_json, found.outcomes)),
            "shrunk": failure and self._case_json(failure.smallest),
            "kept": str(failure.folder) if failure and failure.folder else None,
            "replay": failure and failure.replay,
        }

    def junit(self) -> str:
        found, lines = self._found, []
        for outcome in found.outcomes:
            name = f"{outcome.case.label} {self._call(outcome)}"
            failure = ""
            if not outcome.ok:
                details = as_plain_text(partial(self._print_details, outcome=outcome))
                if found.failure and found.failure.first is outcome:
                    details += f"\n\n{found.failure.replay}"
                failure = f'<failure message="{escaped(_cause(outcome))}">{escaped(details)}</failure>'
            op = outcome.case.call.op
            lines.append(f'<testcase classname="{escaped(op)}" name="{escaped(name)}">{failure}</testcase>\n')
        return suite_start(len(lines), len(found.failed)) + "".join(lines) + SUITE_END

    def html(self) -> str:
        return page(f"opcheck: {self.headline}", *self._page_parts(), style=STYLE)

    def _page_parts(self) -> Iterator[Html]:
        found, failure = self._found, self._found.failure
        yield tag("h1", mark(not found.failed), " ", self.headline)
        yield from (tag("p", f"Note: {note}.") for note in self._notes())
        if failure:
            yield tag("p", "The smallest call that fails: ", tag("code", self._call(failure.smallest)))
            yield tag("pre", failure.replay, style="white-space: pre-wrap")
            yield tag("h2", f"{failure.first.case.label}: ", tag("code", self._call(failure.first)))
            if failure.first.comparison:
                yield from sections(_failed_part(failure.first.comparison))
            elif failure.first.crash:
                yield tag("pre", failure.first.crash.message)
        rows = (
            (mark(each.ok), each.case.label, tag("code", self._call(each)), _cause(each)) for each in found.outcomes
        )
        yield tag("section", tag("h2", "Cases"), table(("", "case", "call", "result"), rows))

    def _notes(self) -> list[str]:
        """With each kind of warning once, since it may explain a failure."""
        warnings = {each.rule: each.message for outcome in self._found.outcomes for each in outcome.report.warnings}
        return [*self._found.notes, *(f"a case has the warning {rule}: {text}" for rule, text in warnings.items())]

    def _call(self, outcome: TrialOutcome) -> str:
        return " ".join(argument_words(self._checker.spec_of(outcome.case.call), outcome.case.call))

    def _print_details(self, console: Console, outcome: TrialOutcome) -> None:
        if outcome.comparison:
            print_comparison(console, Comparison(_failed_part(outcome.comparison).verdicts[:1]))
            for cause in _causes(outcome)[1:]:
                console.print(marked(console, False, cause))
        elif outcome.crash:
            first, *rest = outcome.crash.message.split("\n")
            console.print(marked(console, False, first))
            for line in rest:
                console.print(Text(f"    {printable(line)}", "dim"))
        else:
            print_report(console, outcome.report)

    def _case_json(self, outcome: TrialOutcome) -> dict[str, Any]:
        case = outcome.case
        return {
            "id": case.label,
            **call_record(self._checker.spec_of(case.call), case.call),
            "seed": case.recipe.seed,
            "ok": outcome.ok,
            "diagnostics": report_data(outcome.report)["diagnostics"],
            "error": outcome.crash and outcome.crash.message,
            "comparison": outcome.comparison and comparison_json(outcome.comparison),
        }


def _failed_part(comparison: Comparison) -> Comparison:
    return Comparison([verdict for verdict in comparison.verdicts if not verdict.ok])


def _causes(outcome: TrialOutcome) -> list[str]:
    if outcome.comparison is None:
        return [outcome.crash.message.partition("\n")[0] if outcome.crash else outcome.report.errors[0].message]
    return list(map(comparison_words.headline, _failed_part(outcome.comparison).verdicts))


def _cause(outcome: TrialOutcome) -> str:
    return "; ".join(_causes(outcome)) or "passes"
