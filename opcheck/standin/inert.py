"""Objects and modules for what changes no result: profilers, tuning switches, a graph compiler's options."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Sequence
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any


class _Anything(type):
    def __getattr__(cls, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return cls()


class Inert(metaclass=_Anything):
    """It has every attribute, and does nothing when it is called or entered. As a decorator, it changes nothing."""

    def __init__(self, *args: object, **kwargs: object) -> None:
        pass

    def __getattr__(self, name: str) -> Inert:
        if name.startswith("__"):
            raise AttributeError(name)
        return self.__dict__.setdefault(name, Inert())

    def __call__(self, *args: Any, **kwargs: object) -> Any:
        return args[0] if args and callable(args[0]) else Inert()

    def __enter__(self) -> Inert:
        return self

    def __exit__(self, *_: object) -> None:
        pass

    def __iter__(self) -> Iterator[object]:
        return iter(())


def nothing(*args: object, **kwargs: object) -> None:
    pass


def module_getattr(module: str, member: Callable[[str], Any]) -> Callable[[str], Any]:
    """A `__getattr__` for a module. `member` gives what the module lacks, by full name."""

    def find(name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return member(f"{module}.{name}")

    return find


class _Submodules(MetaPathFinder, Loader):
    def __init__(self, package: str, member: Callable[[str], Any]) -> None:
        self._package, self._member = package, member

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        return ModuleSpec(name, self, is_package=True) if name.partition(".")[0] == self._package else None

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = module_getattr(module.__name__, self._member)


def make_up_submodules(package: str, member: Callable[[str], Any]) -> None:
    """Lets the modules of `package` that have no file be imported. `member` gives their members, by full name."""
    sys.meta_path.append(_Submodules(package, member))
