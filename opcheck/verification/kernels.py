"""The two kinds of kernel: a Python function, and a command that works on files."""

from __future__ import annotations

import inspect
import os
import shlex
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping
from contextlib import redirect_stdout, suppress
from pathlib import Path
from typing import Any, Final, NamedTuple, Protocol

import numpy as np

from opcheck.execution.case_folder import write_case
from opcheck.execution.functions import describe_error, load_function
from opcheck.execution.generate import Generated
from opcheck.execution.nesting import by_file_name, map_arrays
from opcheck.model.errors import InputError, unknown_name
from opcheck.model.tensor import PerRank
from opcheck.model.words import listed
from opcheck.precision.kernel_files import as_called_for
from opcheck.precision.output_names import named_in_order, renamed
from opcheck.spec.contract import Spec
from opcheck.tensors.arrays import Array, to_numpy
from opcheck.tensors.formats import READERS
from opcheck.tensors.read import open_collection
from opcheck.tensors.torch_tensors import require_device, to_torch

TIMEOUT: Final = "timeout"
"""The kind of failure of a command that does not end."""
_LAST_LINES: Final = 12
_PLACES: Final = ("{case}", "{out}")


class KernelFailed(Exception):
    """The kernel gave no result to judge. `kind` tells one way of failing from another."""

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(message)
        self.kind = kind


class Ran(NamedTuple):
    """Both by file name, as `y`, `y.0` or `y.rank1`."""

    outputs: dict[str, Array]
    inputs: dict[str, Array]
    """As they are afterwards."""


class UserKernel(Protocol):
    def takes(self, spec: Spec, argument: str) -> bool: ...

    def run(self, spec: Spec, case: Generated) -> Ran: ...

    def options(self) -> list[str]:
        """Those of `opcheck verify` that name this kernel."""


class FunctionKernel:
    def __init__(self, function: Callable[..., Any] | str, device: str | None = None) -> None:
        """`function` may be `FILE.py:FUNCTION` or `MODULE:FUNCTION`."""
        if device:
            require_device(device)
        self._function = _loaded(function) if isinstance(function, str) else function
        self._location = function if isinstance(function, str) else _location_of(function)
        self._device = device
        try:
            self._parameters = list(inspect.signature(self._function).parameters.values())
        except (TypeError, ValueError):
            raise InputError(f"the kernel must be a function that names its arguments, not {function!r}") from None

    def takes(self, spec: Spec, argument: str) -> bool:
        return argument in self._wanted(spec).values()

    def run(self, spec: Spec, case: Generated) -> Ran:
        inputs = {name: map_arrays(self._handed_over, value) for name, value in case.inputs.items()}
        values = case.attributes(spec) | inputs
        keywords = {key: values.get(own) for key, own in self._wanted(spec).items()}
        by_position = [keywords.pop(each.name) for each in self._parameters if each.kind is each.POSITIONAL_ONLY]
        try:
            with redirect_stdout(sys.stderr):  # what it prints must not break the report
                returned = self._function(*by_position, **keywords)
        except (Exception, SystemExit) as error:
            raise KernelFailed(type(error).__name__, f"the kernel raised {describe_error(error)}") from error
        expected = case.execution.outputs
        if not isinstance(returned, Mapping):
            returned = {} if returned is None else named_in_order(returned, expected, [*spec.outputs])
        try:
            named = {renamed(spec, str(key)): value for key, value in returned.items() if value is not None}
            outputs = {name: _arranged_like(expected.get(name), value) for name, value in named.items()}
            afterwards = {name: map_arrays(to_numpy, value) for name, value in inputs.items()}
            return Ran(by_file_name(outputs), by_file_name(afterwards))
        except (ValueError, TypeError, RuntimeError) as error:
            raise KernelFailed("result", f"the kernel returned something that is no tensor: {error}") from error

    def options(self) -> list[str]:
        return ["--kernel", self._location, *(["--device", self._device] if self._device else [])]

    def _handed_over(self, array: Array) -> Any:
        return to_torch(array.copy(), self._device) if self._device else array.copy()

    def _wanted(self, spec: Spec) -> dict[str, str]:
        """By the name of each parameter, the argument that it stands for."""
        wanted: dict[str, str] = {}
        for parameter in self._parameters:
            if parameter.kind is parameter.VAR_KEYWORD:
                wanted |= {name: name for name in spec.arguments if name not in wanted.values()}
            elif parameter.kind is parameter.VAR_POSITIONAL:
                continue
            elif (own := spec.find_argument(parameter.name)) and own not in wanted.values():
                wanted[parameter.name] = own
            elif parameter.default is parameter.empty or parameter.kind is parameter.POSITIONAL_ONLY:
                advice = f"{spec.name} has {listed(spec.arguments)}"
                unknown = unknown_name("argument", parameter.name, spec.arguments, advice)
                raise InputError(f"the kernel takes an {unknown}")
        if not wanted:
            raise InputError(f"the kernel names no argument of {spec.name}, which has {listed(spec.arguments)}")
        return wanted


def _loaded(location: str) -> Callable[..., Any]:
    source, colon, name = location.rpartition(":")
    if not colon or not name.isidentifier():
        raise InputError(f"name the kernel as FILE.py:FUNCTION, as in {location if not colon else source}:kernel")
    sys.path.append(str(Path(source).absolute().parent))  # a kernel may import its neighbours when it is called
    return load_function(location, [Path()])


def _location_of(function: Callable[..., Any]) -> str:
    """A lambda, or a function within another, has none that can be named."""
    is_named = inspect.isfunction(function) and function.__qualname__.isidentifier()
    return f"{inspect.getfile(function)}:{function.__name__}" if is_named else "FILE.py:FUNCTION"


def _arranged_like(expected: Any, value: Any) -> Any:
    """Any sequence will do for the ranks or the members of a list, and one tensor for a list of one."""
    if isinstance(expected, PerRank):
        return PerRank(_arranged_like(expected[0], each) for each in value)
    if isinstance(expected, list):
        return [*map(to_numpy, value if isinstance(value, list | tuple) else [value])]
    return to_numpy(value)


class CommandKernel:
    def __init__(self, command: str, file_format: str, timeout: float) -> None:
        if "{case}" not in command:
            raise InputError("the command has no {case}; write it as in 'build/run_case {case} {out}'")
        self._command, self._file_format, self._timeout = command, file_format, timeout

    def takes(self, spec: Spec, argument: str) -> bool:
        return True

    def run(self, spec: Spec, case: Generated) -> Ran:
        with tempfile.TemporaryDirectory(prefix="opcheck-", ignore_cleanup_errors=True) as scratch:
            folder, out = Path(scratch, "case"), Path(scratch, "out")
            write_case(folder, spec, case, self._file_format)
            out.mkdir()
            command = self._command
            for place, path in zip(_PLACES, (folder, out), strict=True):
                command = command.replace(place, f'"{path}"' if os.name == "nt" else shlex.quote(str(path)))
            self._wait_for(command, Path(scratch, "log"))
            try:
                outputs = _read(spec, out, by_file_name(case.execution.outputs))
                return Ran(outputs, _read(None, folder / "inputs", by_file_name(case.inputs)))
            except InputError as error:
                message = str(error).replace(str(out), "{out}").replace(str(folder), "{case}")
                raise KernelFailed("result", message) from None

    def options(self) -> list[str]:
        return ["--command", self._command]

    def _wait_for(self, command: str, log: Path) -> None:
        with log.open("wb") as stream:
            process = subprocess.Popen(
                command, shell=True, stdin=subprocess.DEVNULL, stdout=stream, stderr=stream, start_new_session=True
            )
            try:
                status = process.wait(self._timeout)
            except subprocess.TimeoutExpired:
                raise KernelFailed(TIMEOUT, f"the command did not end within {self._timeout:g} seconds") from None
            finally:
                _end(process)
        said = "\n".join(log.read_text(errors="replace").splitlines()[-_LAST_LINES:]) if status else ""
        if status in (126, 127, 9009):  # the shells' words for a program that it can't find or start
            raise InputError(f"can't run the command: {said}")
        if status:
            how = f"was ended by signal {-status}" if status < 0 else f"exited with status {status}"
            raise KernelFailed(how, f"the command {how}\n{said}".strip())


def _end(process: subprocess.Popen[bytes]) -> None:
    """With all that it has started."""
    if sys.platform == "win32":
        if process.poll() is None:
            subprocess.run(["taskkill", "/T", "/F", "/PID", str(process.pid)], capture_output=True, check=False)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()


def _read(spec: Spec | None, folder: Path, like: Mapping[str, Array]) -> dict[str, Array]:
    """The files that stand for the tensors in `like`. With `spec`, an output may go by any of its names."""
    if not folder.is_dir() or not any(path.suffix.lower() in READERS for path in folder.iterdir()):
        return {}
    files = {renamed(spec, stem) if spec else stem: file for stem, file in open_collection(folder).items()}
    return {name: np.array(as_called_for(files[name], like[name]).load()) for name in like if name in files}
