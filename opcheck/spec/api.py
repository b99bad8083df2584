"""A function through which an operator is called, such as one of aclnn or torch_npu."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Final, Literal, NamedTuple, TypeAlias

from opcheck.spec.expression import Expression
from opcheck.spec.guard import Only
from opcheck.spec.logic import ABSENT
from opcheck.spec.naming import ARGUMENT_KEYS, FRAMEWORKS, parse_name
from opcheck.spec.parts import Attribute, Cases, Input, Output, Unchecked
from opcheck.spec.signature import Parameter, Signature

Level: TypeAlias = Literal["kernel", "aclnn", "torch"]
LEVELS: Final[tuple[Level, ...]] = ("kernel", "aclnn", "torch")
"""The layers at which a call can be made. One under the operator's own name is at `kernel`."""


OF_GRADIENT: Final = ".grad"


class Gradient(NamedTuple):
    function: str
    takes: Mapping[str, Cases]
    """By that function's parameter, cases of a name (a parameter, an output, `OUTPUT.grad`) or of an `Expression`."""
    gives: tuple[str, ...]
    added: tuple[str, ...]


class Draws(NamedTuple):
    when: Expression | None
    state: Mapping[str, int]
    """By attribute that takes the generator's state, the place of the result that returns it."""


@dataclass(frozen=True, eq=False)
class Api:
    """An *argument* is the operator's, under its def-file name. A *parameter* is the function's."""

    name: str
    """Its key in the spec, with any namespace and overload: `torch.mm`, `npu_slice.out`."""
    aliases: tuple[str, ...]
    only: Only
    signature: Signature
    declared: Mapping[str, Input | Attribute]
    """By parameter, how its value is read. That is as its argument's, if it has one."""
    passes: Mapping[str, str]
    """By parameter, the argument that it is."""
    derives: Mapping[str, Expression]
    """By argument, how the function works it out where the call does not give it."""
    defaults: Mapping[str, Any]
    """By parameter."""
    choices: Mapping[str, tuple[int, ...]]
    """By parameter, the only numbers of dtypes that the function takes."""
    ignores: tuple[str, ...]
    """The parameters that the operator never gets. Rules may still read them."""
    traits: tuple[str, ...]
    """The `let`s that are true in its calls."""
    runs: Cases
    """Cases of the name of the operator that a call goes to. With none that applies, it is this one."""
    unchecked: tuple[Unchecked, ...]
    outputs: Mapping[str, Output]
    """The tensors that it returns and that nothing writes."""
    returns: tuple[str | Expression | None, ...]
    """Each result: an output's name, a number, or None."""
    writes: Mapping[str, str]
    """By parameter, the output that is written to it."""
    on_cpu: tuple[str, ...]
    gradient: Gradient | None
    draws: Draws | None
    expressions: tuple[Expression, ...]

    @cached_property
    def function(self) -> str:
        """Its name without namespace and overload, which expressions read as `api`."""
        return parse_name(self.name).base

    @cached_property
    def level(self) -> Level:
        return level_of(self.name)

    @property
    def is_pytorchs_own(self) -> bool:
        return parse_name(self.name).namespace == "torch"

    @property
    def resizes_out(self) -> bool:
        """PyTorch's own functions resize an `out` tensor to fit. torch_npu's hand it to the operator as it is."""
        return self.is_pytorchs_own

    @property
    def names(self) -> tuple[str, ...]:
        """Those by which it is called. A framework's function goes by the operator's."""
        return self.aliases if self.name in FRAMEWORKS else (self.name, *self.aliases)

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        return {parameter.name: parameter for parameter in self.signature.parameters}

    def find_parameter(self, name: str, *, exactly: bool) -> str | None:
        if name in self.parameters or exactly:
            return name if name in self.parameters else None
        return next((each for key in ARGUMENT_KEYS for each in self.parameters if key(each) == key(name)), None)

    @cached_property
    def spellings(self) -> dict[str, str]:
        """By argument, the parameter that passes it."""
        return {argument: parameter for parameter, argument in self.passes.items()}

    @cached_property
    def own_defaults(self) -> dict[str, Any]:
        """For each parameter that is no argument, what it reads as in a call that leaves it out."""
        return {name: self.defaults.get(name, ABSENT) for name in self.parameters if name not in self.passes}

    @cached_property
    def fixed(self) -> dict[str, Expression]:
        """By argument, the one value that the function always gives it."""
        return {name: value for name, value in self.derives.items() if not value.names and name not in self.spellings}

    @cached_property
    def required(self) -> list[str]:
        """The parameters that a call must give. A C function has no defaults, so there the operator's own serve."""
        needed = (each for each in self.signature.parameters if each.is_required and self.level != "aclnn")
        return [each.name for each in needed if not each.is_written]

    @cached_property
    def conditions(self) -> list[Expression]:
        return [each for each in (*(case.when for case in self.runs), *(gap.when for gap in self.unchecked)) if each]

    @cached_property
    def read(self) -> frozenset[str]:
        """The parameters that decide an argument, or where the call goes."""
        read = (name for each in (*self.derives.values(), *self.conditions) for name in each.names)
        return frozenset(name for name in read if name in self.parameters)

    @cached_property
    def views(self) -> dict[str, str]:
        """By parameter, the tensor whose bytes it says how to read. torch_npu names such a parameter `TENSOR_dtype`."""
        tensors = {name: argument for name, argument in self.passes.items() if isinstance(self.declared[name], Input)}
        tensors |= {"input": tensors["self"]} if "self" in tensors else {}
        return {
            name: tensors[name.removesuffix("_dtype")]
            for name, parameter in self.parameters.items()
            if name.endswith("_dtype") and name.removesuffix("_dtype") in tensors
            if parameter.type == "int" and name not in self.passes
        }

    @cached_property
    def unmodelled(self) -> frozenset[str]:
        """The parameters that the spec says nothing of. A call that uses one gets no verdict."""
        returned = (name for result in self.returns if isinstance(result, Expression) for name in result.names)
        return frozenset(self.parameters).difference(
            self.passes, self.read, self.views, self.ignores, self.writes, returned
        )


def level_of(name: str) -> Level:
    function = parse_name(name)
    if "mindspore" in (function.namespace, function.base):
        return "kernel"  # its primitives are the operators
    return "aclnn" if function.base.startswith("aclnn") else "torch"
