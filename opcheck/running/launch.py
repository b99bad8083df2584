"""Starts the program in a Python of its own, on whose path the stand-ins come first."""

from __future__ import annotations

import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path
from typing import Final

from opcheck.checker import Checker
from opcheck.model.errors import InputError
from opcheck.running.findings import Findings
from opcheck.running.journal import read_journals
from opcheck.running.settings import DEFAULT_SOC, RunSettings

_OLDEST_TORCH: Final = (2, 10)
_PACKAGES: Final = Path(__file__).parent.parent / "standin" / "packages"
_KILLED: Final = 128
"""A shell reports this, plus the signal's number."""


def program_words(target: str, arguments: Sequence[str], *, is_module: bool) -> list[str]:
    """What Python is given. A script may also be a command such as `torchrun`."""
    if is_module:
        return ["-m", target, *arguments]
    script = target if os.path.exists(target) else shutil.which(target)
    if script is None:
        raise InputError(f"there is no script {target}; for a module, write -m {target.removesuffix('.py')}")
    if re.fullmatch(r"python[\d.]*(\.exe)?", os.path.basename(script)):
        raise InputError(f"leave out {target}: opcheck runs the script in its own Python")
    return [script, *arguments]


def run_program(
    words: Sequence[str], checker: Checker, *, shapes_only: bool, keep_going: bool, wants_calls: bool
) -> Findings:
    version = _torch_version()
    with tempfile.TemporaryDirectory(prefix="opcheck-run-", ignore_cleanup_errors=True) as folder:
        _register_backend(Path(folder), version)
        settings = RunSettings(
            journal=folder,
            launcher=os.getpid(),
            soc=checker.target.soc or DEFAULT_SOC,
            cann=checker.target.cann,
            specs=[str(root.absolute()) for root in checker.catalogue.roots],
            ignore=[*checker.ignore],
            shapes_only=shapes_only,
            keep_going=keep_going,
            wants_calls=wants_calls,
        )
        path = os.pathsep.join(filter(None, [str(_PACKAGES), folder, os.environ.get("PYTHONPATH")]))
        status = _wait_for([sys.executable, *words], os.environ | settings.as_environment() | {"PYTHONPATH": path})
        return Findings(read_journals(Path(folder)), status, strict=checker.strict)


def _torch_version() -> str:
    needed = ".".join(map(str, _OLDEST_TORCH))
    try:
        version = metadata.version("torch")
    except metadata.PackageNotFoundError:
        raise InputError(f"run needs PyTorch {needed} or later: pip install 'torch>={needed}'") from None
    if tuple(map(int, re.findall(r"\d+", version)[:2])) < _OLDEST_TORCH:
        raise InputError(f"run needs PyTorch {needed} or later, and this is {version}: pip install 'torch>={needed}'")
    return version.partition("+")[0]


def _register_backend(folder: Path, version: str) -> None:
    """As with the real package, `import torch` then loads it, and programs can ask for its version."""
    record = folder / f"torch_npu-{version}.dist-info"
    record.mkdir()
    (record / "METADATA").write_text(f"Metadata-Version: 2.1\nName: torch_npu\nVersion: {version}\n")
    (record / "entry_points.txt").write_text("[torch.backends]\ntorch_npu = torch_npu:_autoload\n")


def _wait_for(command: Sequence[str], environment: dict[str, str]) -> int:
    with subprocess.Popen(command, env=environment) as program:
        # The terminal sends Ctrl-C to the program too. What it met until then is still worth a report.
        handlers = {signal.SIGINT: lambda *_: None, signal.SIGTERM: lambda *_: program.terminate()}
        before = {number: signal.signal(number, handler) for number, handler in handlers.items()}
        try:
            status = program.wait()
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)
    return status if status >= 0 else _KILLED - status
