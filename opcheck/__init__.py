"""Check calls of Ascend (CANN) operators, with no NPU and no toolkit."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from opcheck.version import __version__

if TYPE_CHECKING:
    from opcheck.api import execute, infer
    from opcheck.cases import GeneratedCase, gen, sample
    from opcheck.kernel_testing import kernel_tests, verify
    from opcheck.model.errors import InputError
    from opcheck.model.report import InvalidCall, Report
    from opcheck.model.tensor import PerRank
    from opcheck.planning import sweep
    from opcheck.sweeping.run import Combination
    from opcheck.testing import assert_close

__all__ = [
    "Combination",
    "GeneratedCase",
    "InputError",
    "InvalidCall",
    "PerRank",
    "Report",
    "__version__",
    "assert_close",
    "execute",
    "gen",
    "infer",
    "kernel_tests",
    "sample",
    "sweep",
    "verify",
]

# Each name is imported when it is first used, so that the command line loads only what its command needs.
_MODULES = {
    "infer": "api",
    "execute": "api",
    "assert_close": "testing",
    "sample": "cases",
    "gen": "cases",
    "GeneratedCase": "cases",
    "sweep": "planning",
    "Combination": "sweeping.run",
    "verify": "kernel_testing",
    "kernel_tests": "kernel_testing",
    "InputError": "model.errors",
    "InvalidCall": "model.report",
    "Report": "model.report",
    "PerRank": "model.tensor",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _MODULES:
            raise AttributeError(f"module 'opcheck' has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(f"opcheck.{_MODULES[name]}"), name)
        return value


def __dir__() -> list[str]:
    return __all__
