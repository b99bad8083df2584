"""What every reader yields.

Reading has two steps. A reader splits its file into `Entry`s, cheaply and with no spec. Each entry is then interpreted,
which is the costly step: it is done once for equal entries, and may be done in another process.
"""

from __future__ import annotations

import marshal
import re
from collections.abc import Callable, Hashable, Mapping
from typing import Any, Final, NamedTuple, TypeAlias

from opcheck.checker import Checker
from opcheck.model.call import Call
from opcheck.model.errors import InputError, NotCovered
from opcheck.model.report import Diagnostic, Report
from opcheck.model.words import fold
from opcheck.spec.contract import Spec
from opcheck.spec.problems import SpecError

UNKNOWN_OP: Final = "unknown-op"
BAD_CALL: Final = "bad-call"
NO_SHAPES: Final = "no-shapes"
UNCHECKED: Final = "unchecked"
SLICED: Final = "sliced"
EVERY_RULE: Final = "*"

MALFORMED: Final = (ValueError, TypeError, LookupError, AttributeError, RecursionError, OverflowError)
"""What plain Python raises on data that is not built as its format says. `InputError` is one of them."""


class Recorded(NamedTuple):
    """A call that a file holds, and how far the file can be trusted."""

    spec: Spec
    call: Call
    outputs: Mapping[str, Any] = {}
    """The outputs that the file records, by def-file name: a `TensorType` or a `TensorList`."""
    has_run: bool = False
    """Whether the file records a run, and not a plan: its outputs are then facts, and its chip took the call."""
    notes: tuple[Diagnostic, ...] = ()
    """What the reader had to leave out. Any of them makes the coverage partial."""
    excuses: Mapping[str, str] = {}
    """Why an error under some rule, or under `EVERY_RULE`, is only a warning in this file."""
    caution: str = ""
    """A note for the reader of any error."""
    shape_hint: str = ""
    """How this kind of file may come to hold shapes that the call did not have."""
    outputs_reshaped: str = ""
    """Why an output that is declared with a wrong shape does not stop the call, in this kind of file."""
    asides: tuple[Diagnostic, ...] = ()
    """Notes on how the file was read, which take nothing from the coverage."""


class Verdict(NamedTuple):
    report: Report
    call: Call | None = None


Reading: TypeAlias = Recorded | Verdict
"""A call to judge; or a verdict, where there is no call or the file itself gives one."""


class Entry(NamedTuple):
    line: int
    id: Any
    interpret: Callable[[Any, Checker], Reading]
    """A module-level function, so that it can be sent to another process."""
    data: Any
    key: Hashable
    """Equal for entries that `interpret` reads alike."""


def key_of(data: Any) -> bytes:
    """A key for plain data. Unlike `==`, it tells 1 from 1.0 and from True."""
    # From version 3 on, marshal writes an object that occurs twice as a reference, so equal data could get two keys.
    return marshal.dumps(data, 2)


def broken(line: int, message: str, op: str = "") -> Entry:
    return Entry(line, line, _interpret_broken, (op, message), (op, message))


def _interpret_broken(data: tuple[str, str], checker: Checker) -> Verdict:
    return bad_call(*data)


def bad_call(op: str, message: str) -> Verdict:
    return Verdict(Report(op, None, "none", (Diagnostic("error", BAD_CALL, (), message),)))


def not_checked(op: str, soc: str | None, message: str, rule: str = UNCHECKED, hint: str = "") -> Verdict:
    return Verdict(Report(op, soc, "none", (Diagnostic("note", rule, (), message, hint),)))


def not_in_catalogue(op: str, soc: str | None) -> Verdict:
    return not_checked(op, soc, f"{op} is not in the catalogue", UNKNOWN_OP, "--specs PATH adds specs of your own")


def find_kernel(checker: Checker, name: str) -> Spec | None:
    """A graph operator is not PyTorch's function of that name: Concat is not ConcatD, nor LayerNorm LayerNormV4."""
    spec = checker.catalogue.get(name)
    if spec is None or "." in name or fold(spec.name) == fold(name):
        return spec
    return None if any(api.name.startswith("torch.") for api in spec.overloads(name)) else spec


def find_spec(checker: Checker, name: str) -> Spec | None:
    """For a name that may also be a framework's or a log's word for an operator, and so lack its version."""
    spec = checker.catalogue.get(name)
    return spec if spec and re.sub(r"v\d+$", "", fold(spec.name)) == fold(name) else find_kernel(checker, name)


def read_with_spec(checker: Checker, name: str, read: Callable[[Spec], Reading], *, is_kernel: bool = False) -> Reading:
    """What `read` makes of a call, with the spec of the operator that `name` leads to."""
    spec = find_kernel(checker, name) if is_kernel else find_spec(checker, name) or checker.from_table(name)
    if spec is None:
        return not_in_catalogue(name, checker.target.soc)
    try:
        return checker.follow(name, read)
    except (NotCovered, SpecError):
        raise
    except InputError as error:
        return bad_call(spec.name, str(error))
