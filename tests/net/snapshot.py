"""The snapshot files, a call a line: `NAME CHIP ARGUMENT=VALUE ... => VERDICT # why it was added`.

The arguments are those of `opcheck infer`, but for `*N`, which repeats a member of a tensor list or of a list of
numbers. The chip `any` stands for a call that names none. A release follows the chip, as in `ascend910b@9.0`.
"""

import json
import re
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import opcheck

FOLDER = Path(__file__).parent.parent / "snapshots"
FILES = sorted(FOLDER.glob("*/*.txt"))
_LONG_RUN = 5


class Call(NamedTuple):
    name: str
    soc: str | None
    arguments: dict
    cann: str | None = None

    def changed(self, changes):
        """None removes an argument."""
        return self._replace(arguments={k: v for k, v in (self.arguments | changes).items() if v is not None})

    def __str__(self):
        words = (word for name, value in self.arguments.items() for word in _words(name, value))
        return " ".join([self.name, (self.soc or "any") + (f"@{self.cann}" if self.cann else ""), *words])


class Line(NamedTuple):
    call: Call
    verdict: str = ""
    note: str = ""

    def __str__(self):
        return f"{self.call} => {self.verdict}" + (f" # {self.note}" if self.note else "")


def infer(call):
    return opcheck.infer(call.name, call.arguments, soc=call.soc, cann=call.cann)


def verdict_of(call, judge=infer):
    """All that a program may rely on in the report, and none of its wording."""
    try:
        report = judge(call)
    except opcheck.InputError as error:
        return f"raises {type(error).__name__}"
    words = ["ok" if report.ok else "invalid", report.coverage]
    words += [f"on:{','.join(report.releases)}"] if report.releases else []
    for severity, diagnostics in (("errors", report.errors), ("warnings", report.warnings)):
        rules = {rule for each in diagnostics for rule in (each.rule, *each.also)}
        words += [f"{severity}:{','.join(sorted(rules))}"] if rules else []
    for name, output in report.outputs.items():
        members = output if isinstance(output, list) else [] if output is None else [output]
        words += _runs([f"{name}={shortened(str(member))}" for member in members], 2)
    return " ".join(words)


def shortened(tensor):
    return re.sub(r"^(?:(b?f)loat(?=\d\d\[)|([iu])i?nt(?=\d+\[))", lambda found: found[1] or found[2], tensor)


def read(path):
    return [parse_line(text) for text in path.read_text(encoding="utf-8").splitlines() if text.strip()]


def write(path, lines):
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8", newline="\n")


def parse_line(text):
    text, _, note = text.partition(" # ")
    text, _, verdict = text.partition(" => ")
    name, target, *words = text.split()
    soc, _, cann = target.partition("@")
    members = {}
    for word in words:
        key, _, value = word.partition("=")
        value, count = re.fullmatch(r"(.*?)(?:\*(\d+))?", value).groups()
        members.setdefault(key, []).extend([_parse_value(value)] * int(count or 1))
    arguments = {key: values if len(values) > 1 else values[0] for key, values in members.items()}
    return Line(Call(name, None if soc == "any" else soc, arguments, cann or None), verdict.strip(), note.strip())


def _parse_value(text):
    try:
        return json.loads(re.sub(r"(?<=[\[,])(-?\d+)\*(\d+)", lambda run: ",".join([run[1]] * int(run[2])), text))
    except ValueError:
        return text


def _words(name, value):
    if isinstance(value, list) and value and all(isinstance(member, str) and "[" in member for member in value):
        return _runs([f"{name}={_spelled(member)}" for member in value], 2)
    return [f"{name}={_spelled(value)}"]


def _spelled(value):
    if isinstance(value, list):
        is_flat = all(type(item) is int for item in value)
        items = [_spelled(item) if isinstance(item, list) else json.dumps(item) for item in value]
        return f"[{','.join(_runs(items, _LONG_RUN) if is_flat else items)}]"
    if isinstance(value, str) and value and _parse_value(value) == value:
        return shortened(value.replace(" ", ""))
    return json.dumps(value).replace(" ", "")


def _runs(words, shortest):
    counted = ((word, len(list(run))) for word, run in groupby(words))
    return [each for word, n in counted for each in ([f"{word}*{n}"] if n >= shortest else [word] * n)]
