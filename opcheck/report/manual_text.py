"""A page of an operator's manual, for people."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Final

from rich.console import Console
from rich.text import Text

from opcheck.model.attribute import spell_value
from opcheck.model.target import spell_releases
from opcheck.model.words import counted, listed
from opcheck.report.console import print_wrapped, printable
from opcheck.report.manual import Page

_WIDEST_LABEL: Final = 24
_ARGUMENTS_WITH_DOCS: Final = 16
_ROWS_IN_A_SUMMARY: Final = 12
_CHOICES_IN_A_TERSE_SUMMARY: Final = 6
_UNCHECKED_IN_A_TERSE_SUMMARY: Final = 3
_LONGEST_BRIEF: Final = 40
_FLAGS: Final = {"optional": "optional", "list": "list", "values": "given as values"}

LabelledRow = tuple[str, Sequence[str | Text]]
"""A label, and the paragraphs beside it."""


def print_page(console: Console, page: Page) -> None:
    printer = _Printer(console, page)
    printer.head()
    printer.section("inputs", map(printer.tensor, page.get("inputs", ())))
    printer.section("attributes", map(printer.attribute, page.get("attrs", ())))
    printer.section("outputs", map(printer.tensor, page.get("outputs", ())))
    printer.section("dtypes", printer.dtypes())
    printer.section("features", map(printer.feature, page.get("features", ())))
    printer.section("rules", map(printer.rule, page.get("rules", ())))
    printer.section("where", ((name, [meaning]) for name, meaning in page.get("terms", {}).items()))
    printer.section("not checked", printer.unchecked())
    printer.apis()
    printer.commands()


class _Printer:
    def __init__(self, console: Console, page: Page) -> None:
        self._console, self._page = console, page
        self._is_summary = page.get("is_summary", False)
        arguments = len(page.get("inputs", ())) + len(page.get("attrs", ()))
        self._is_terse = self._is_summary and arguments > _ARGUMENTS_WITH_DOCS

    def _print(self, text: str | Text, indent: int = 0, hang: int = 0) -> None:
        print_wrapped(self._console, text if isinstance(text, Text) else _text(text), indent=indent, hang=hang)

    def head(self) -> None:
        page = self._page
        subtitle = page.get("summary") or page.get("topic")
        self._print(_text(page["name"], "bold") + _text(f": {subtitle}" if subtitle else ""), hang=2)
        if page.get("doc"):
            self._console.print()
            for line in page["doc"].splitlines():
                self._print(line.strip(), indent=len(line) - len(line.lstrip()))
        facts = {
            "chips": listed(f"{soc} {page['soc_guards'].get(soc, '')}".strip() for soc in page.get("socs", ())),
            "CANN": listed(page.get("releases", ())),
            "names": ", ".join(page.get("aliases", ())),
            "source": page.get("upstream"),
        }
        facts["coverage"] = "only names and dtypes are known" if page.get("coverage") == "signature" else ""
        self.section("", ((label, [fact]) for label, fact in facts.items() if fact))

    def section(self, title: str, rows: Iterable[LabelledRow]) -> None:
        rows = list(rows)
        if not rows:
            return
        self._console.print(Text(f"\n{title}" if title else "", "bold"))
        column = max((len(label) + 2 for label, _ in rows if 0 < len(label) <= _WIDEST_LABEL), default=0)
        for label, paragraphs in rows:
            lines = [each if isinstance(each, Text) else _text(each) for each in paragraphs if each]
            if label and len(label) < column and lines:
                self._print(_text(label.ljust(column), "cyan") + lines.pop(0), indent=2, hang=column)
            elif label:
                self._print(_text(label, "cyan"), indent=2, hang=2)
            indent = 2 + (column or (2 if label else 0))
            for number, line in enumerate(lines):
                self._print(line, indent=indent, hang=0 if label and number == 0 else 2)

    def tensor(self, tensor: Page) -> LabelledRow:
        dtypes, shapes = tensor["dtype"], tensor["shape"]
        flags = [words for flag, words in _FLAGS.items() if tensor.get(flag)]
        flags += [f"only {where}"] if (where := _condition({**tensor, "when": None})) else []
        flags += [f"only if {tensor['when']}"] if tensor.get("when") else []
        brief = [_brief(dtypes, "dtype"), _brief(shapes, "shape")]
        first = _text(" ".join(filter(None, brief)) or "any tensor")
        first += _text(f"  ({', '.join(flags)})" if flags else "", "dim")
        tables = [cases for cases in (dtypes, shapes) if not _is_simple(cases) and not self._is_summary]
        details = [
            f"{' or '.join(case['is'])}  {_condition(case) or 'otherwise'}" for cases in tables for case in cases
        ]
        return tensor["name"], [first, self._doc(tensor), *details]

    def attribute(self, attribute: Page) -> LabelledRow:
        default = spell_value(attribute["default"]) or "''"
        text = attribute["type"] + ("" if attribute["required"] else f" = {default}")
        if attribute["choices"] and not (self._is_terse and len(attribute["choices"]) > _CHOICES_IN_A_TERSE_SUMMARY):
            text += f", one of {', '.join(map(spell_value, attribute['choices']))}"
        text += f", only {where}" if (where := _condition(attribute)) else ""
        text += f", the environment variable {attribute['environment']}" if attribute["environment"] else ""
        words = ", ".join(f"{word} is {spell_value(value)}" for word, value in attribute["words"].items())
        return attribute["name"], [text, "" if self._is_summary else words, self._doc(attribute)]

    def _doc(self, entry: Page) -> Text:
        return _text("" if self._is_terse else entry["doc"], "dim")

    def dtypes(self) -> Iterable[LabelledRow]:
        rows = self._page.get("dtypes", [])
        shown = rows[:_ROWS_IN_A_SUMMARY] if self._is_summary else rows
        for row in shown:
            cells = "; ".join(f"{name} = {' | '.join(dtypes)}" for name, dtypes in row["allowed"].items())
            yield "", [_text(cells) + _text(f"  {_condition(row)}", "dim")]
        if len(rows) > len(shown):
            yield "", [f"and {len(rows) - len(shown)} more: opcheck show {self._page['name']} dtypes"]

    def feature(self, feature: Page) -> LabelledRow:
        return feature["name"], [f"{feature['doc']} ({counted(feature['rules'], 'rule')})".strip()]

    def rule(self, rule: Page) -> LabelledRow:
        when = " and ".join(f"({each})" if " or " in each and len(rule["when"]) > 1 else each for each in rule["when"])
        scope = [f"for {rule['for']}" if rule["for"] else "", _condition({**rule, "when": when})]
        first = _text(rule["require"]) + _text("  (warning)" if rule["severity"] == "warning" else "", "yellow")
        notes = [] if self._is_summary else [rule["doc"], rule["caveat"]]
        return rule["name"], [first, *(_text(note, "dim") for note in (", ".join(filter(None, scope)), *notes))]

    def unchecked(self) -> Iterable[LabelledRow]:
        entries = self._page.get("unchecked", [])
        if self._is_terse and len(entries) > _UNCHECKED_IN_A_TERSE_SUMMARY:
            cases = counted(len(entries), "case")
            return [("", [f"{cases} that the sources leave open; a report says when it meets one"])]
        return [("", [_text(entry["message"]) + _text(f"  {_condition(entry)}", "dim")]) for entry in entries]

    def apis(self) -> None:
        if apis := self._page.get("apis", ()):
            self._console.print(Text("\napis", "bold"))
        for api in apis:
            self._print(_text(", ".join(api["names"]), "cyan"), indent=2, hang=2)
            width = len(api["signature"]) if self._console.soft_wrap else self._console.width - 5
            for number, line in enumerate(_broken_at_commas(api["signature"], width)):
                self._print(line, indent=5 if number else 4)
            for note in filter(None, _notes_on(api)):
                self._print(_text(note, "dim"), indent=4, hang=2)

    def commands(self) -> None:
        """Commands are never wrapped by opcheck, so that they can be pasted."""
        page = self._page
        for example in page.get("examples", ()):
            self._console.print()
            self._console.print(_text(f"example: {example['name']}", "bold"))
            if example["doc"]:
                self._print(_text(example["doc"], "dim"), indent=2)
            self._console.print(_text(f"  {example['command']}"), soft_wrap=True)
        if failing := page.get("failing"):
            self._console.print(Text("\na call that breaks it", "bold"))
            self._console.print(_text(f"  {failing['command']}"), soft_wrap=True)
            self._print(_text(failing["message"], "red"), indent=2, hang=2)
            self.section("upstream says", (("", [fragment]) for fragment in failing["says"]))
        if self._is_summary:
            self._console.print()
            more = f"more: opcheck show {page['name']} ARGUMENT, FEATURE or RULE; or rules, dtypes, examples, apis"
            self._print(_text(more, "dim"), hang=2)


def _text(text: str, style: str = "") -> Text:
    return Text.assemble((printable(text.replace("\n", " ")), style))


def _is_simple(cases: list[Page]) -> bool:
    return len(cases) <= 1 and all(not _condition(case) and len(case["is"]) <= 2 for case in cases)


def _brief(cases: list[Page], what: str) -> str:
    if not _is_simple(cases):
        forms = list(dict.fromkeys(form for case in cases for form in case["is"]))
        return " or ".join(forms) if sum(map(len, forms)) <= _LONGEST_BRIEF else f"<{counted(len(forms), what)}>"
    return " or ".join(form for case in cases for form in case["is"])


def _condition(entry: Page) -> str:
    when, socs, releases = entry.get("when"), entry.get("socs"), entry.get("releases")
    parts = (
        when and f"when {when}",
        socs and f"on {listed(socs)}",
        releases and f"with CANN {spell_releases(releases)}",
    )
    return ", ".join(filter(None, parts))


def _broken_at_commas(signature: str, width: int) -> list[str]:
    first, *rest = signature.replace(", ", ",\n").replace(" -> ", "\n-> ").splitlines()
    lines = [first]
    for item in rest:
        if len(lines[-1]) + 1 + len(item) <= width:
            lines[-1] += f" {item}"
        else:
            lines.append(item)
    return lines


def _notes_on(api: Page) -> list[str]:
    return [
        f"only {where}" if (where := _condition(api)) else "",
        ", ".join(f"{alias} is {name}" for alias, name in api["rename"].items()),
        *(f"{name} = {source}" for name, source in api["derives"].items()),
        *(f"runs {case['is']} {_condition(case)}" for case in api["runs"]),
        f"returns {', '.join(map(str, api['returns']))}" if len(api["returns"]) > 1 else "",
    ]
