"""When two spellings name the same operator, function or argument."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import Final, NamedTuple

from opcheck.model.words import fold

FRAMEWORKS: Final = ("mindspore", "mindspeed")
"""Keys of `apis` that stand for a framework's function of the operator's own name."""

_OVERLOADS: Final = ("default", "out", "List", "dtype", "dtype_out")
"""In `a.b`, nothing but such a word tells a function and its overload from a module and its function."""
_NAMESPACES: Final = {
    **dict.fromkeys(("npu", "torchair.ops"), "torch_npu"),
    **dict.fromkeys(("aten", "F", "nn.functional", "torch.nn.functional", "torch.linalg"), "torch"),
    **dict.fromkeys(("Tensor", "torch.Tensor"), "torch"),
}
_PACKAGES: Final = {"mindspore": "mindspore", "ms": "mindspore", "mindspeed": "mindspeed"}
"""Those whose functions go by the package, whichever module they lie in."""

_NEED_NO_NAMESPACE: Final = ("torch", "torch_npu", "mindspeed")


class FunctionName(NamedTuple):
    namespace: str
    """`torch_npu` for `torch.ops.npu` too, and `torch` for aten; empty if the name has none."""
    base: str
    overload: str
    says_default: bool = False
    """Whether it ends in `.default`, PyTorch's word for the overload that has no name."""

    @property
    def bare_key(self) -> str:
        """Letter case and inner underscores don't count. One at either end does: `npu_x_` is not `npu_x`."""
        core = self.base.strip("_")
        before, _, after = self.base.partition(core) if core else (self.base, "", "")
        return before + fold(core).removesuffix("getworkspacesize") + after

    @property
    def key(self) -> str:
        return f"{self.namespace}.{self.bare_key}" if self.namespace else self.bare_key


@lru_cache(maxsize=4096)
def parse_name(text: str) -> FunctionName:
    """Splits `torch.ops.npu.npu_slice.out`, `aten::mm`, `RmsNorm` and the like."""
    *path, base = text.strip().replace("::", ".").split(".")
    overload = ""
    is_registered = path[:2] == ["torch", "ops"]
    follows_a_function = bool(path) and path[-1].lstrip("_").startswith("npu_") and not base.startswith("npu_")
    if path and (base in _OVERLOADS or follows_a_function or (is_registered and len(path) == 4)):
        overload, base = base, path.pop()
    module = ".".join(path[2:] if is_registered and path[2:] else path)
    namespace = _NAMESPACES.get(module) or _PACKAGES.get(module.partition(".")[0], module)
    return FunctionName(namespace, base, "" if overload == "default" else overload, overload == "default")


def operator_key(name: str) -> str:
    """One key for all spellings of a name. `torch_npu.X` and `torch.ops.npu.X` share one; `custom.X` has another."""
    return parse_name(name).key


def keys_of(declared: str) -> list[str]:
    """The keys under which a name that a spec declares is found: its own, and its twin with or without a namespace."""
    name = parse_name(declared)
    if name.namespace in _NEED_NO_NAMESPACE:
        return [name.key, name.bare_key]
    is_torch_npu = not name.namespace and name.base.lstrip("_").startswith("npu_")
    return [name.key, f"torch_npu.{name.key}"] if is_torch_npu else [name.key]


def _without_marks(name: str) -> str:
    """aclnn marks an optional tensor and one that is written in place; PyTorch calls `self` `input` in its docs."""
    plain = fold(name).removesuffix("optional").removesuffix("ref")
    return "self" if plain == "input" else plain


def is_same_name(one: str, other: str) -> bool:
    return _without_marks(one) == _without_marks(other)


def output_key(name: str) -> str:
    """`yOut`, `yOutOptional` and `y` share a key."""
    plain = _without_marks(name)
    return plain.removesuffix("out") or plain


ARGUMENT_KEYS: Final[tuple[Callable[[str], str], ...]] = (str, fold, _without_marks)
"""Ways to compare arguments' names, from the strictest on."""
