"""What `exec` and `gen` do, from the user's words to files on disk."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from opcheck.checker import Checker
from opcheck.execution.case_folder import case_folders, write_case
from opcheck.execution.generate import generate
from opcheck.execution.nesting import by_file_name
from opcheck.execution.recipe import read_recipes
from opcheck.execution.run import passed, run_reference
from opcheck.execution.supply import Supply
from opcheck.model.call import Call
from opcheck.model.errors import InputError
from opcheck.model.report import InvalidCall, Report
from opcheck.precision.kernel_files import KernelOutputs
from opcheck.precision.result import Comparison
from opcheck.precision.settings import Settings
from opcheck.reference.blocks import progress_listener
from opcheck.tensors.write import write_tensors

Progress: TypeAlias = Callable[[str], AbstractContextManager[Any]]
"""Takes a label, and gives a function that is told how much of the work is done."""


class Saved(NamedTuple):
    """What came of one call. A wrong call has only its report."""

    report: Report
    written: Sequence[Path] = ()
    comparison: Comparison | None = None
    read: Sequence[Path] = ()


def execute_and_save(
    checker: Checker,
    supply: Supply,
    *,
    out: Path | None,
    file_format: str,
    compare: Sequence[str],
    settings: Settings,
    progress: Progress,
    force: bool = False,
) -> Saved:
    """`compare` names a kernel's outputs, to be judged against the result."""
    kernel = KernelOutputs(supply.spec, compare) if compare else None
    try:
        with progress(supply.spec.name) as advance, progress_listener(advance):
            execution = run_reference(checker, supply)
    except InvalidCall as invalid:
        return Saved(invalid.report)
    arrays = by_file_name(execution.computed)
    comparison = kernel.compare(arrays, settings, execution.unwritten) if kernel else None
    read = [*supply.paths, *(kernel.paths if kernel else ())]
    written = write_tensors(out, arrays, file_format, read, force=force) if out else []
    return Saved(execution.report, written, comparison, read)


def generate_and_save(
    checker: Checker,
    calls: Sequence[Call],
    labels: Sequence[str] | None,
    *,
    out: Path,
    file_format: str,
    seed: int,
    ranges: Iterable[tuple[str, str]],
    plants: Iterable[tuple[str, str]],
    progress: Progress,
    read: Sequence[Path] = (),
    given: Mapping[str, Any] | None = None,
    force: bool = False,
) -> Iterator[Saved]:
    """A case for each call, in a folder named after its label. With no labels, the one call's case is `out` itself."""
    folders = case_folders(out, labels, read, force)
    recipes = read_recipes(seed, ranges, plants, [(checker.spec_of(call), call) for call in calls])
    lenient = checker._replace(strict=False)  # the call's own warnings count, but not those of the steps to it
    for label, call, folder, recipe in zip(labels or [calls[0].op], calls, folders, recipes, strict=True):
        try:
            with progress(label) as advance, progress_listener(advance):
                generated = generate(lenient, call, recipe, given)
            if checker.strict:
                passed(checker, generated.call)
            written = write_case(folder, checker.spec_of(call), generated, file_format)
        except InvalidCall as invalid:
            yield Saved(invalid.report)
        except InputError as error:
            raise InputError(f"{label}: {error}" if labels else str(error)) from None
        else:
            yield Saved(generated.execution.report, written)
