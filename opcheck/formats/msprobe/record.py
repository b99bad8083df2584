"""One call in a dump, and the values that it holds."""

from __future__ import annotations

from typing import Any, Final, NamedTuple

from opcheck.bind.recorded import name_returns
from opcheck.formats.entry import EVERY_RULE, Verdict, not_checked
from opcheck.formats.stored import logical_tensor, shape_from
from opcheck.model.tensor import TensorList, TensorType
from opcheck.model.unknown import UNKNOWN
from opcheck.spec.api import Api
from opcheck.spec.contract import Spec

MAY_BE_MENDED: Final = {EVERY_RULE: "the call ran, so the framework may have mended it"}


class DumpRecord(NamedTuple):
    """Its key in the dump is `KIND.PATH.COUNTER.forward`. The values are as the JSON has them."""

    kind: str
    path: str
    is_mindspore: bool
    args: Any
    kwargs: Any
    results: Any

    def outputs(self, spec: Spec, api: Api | None) -> dict[str, Any]:
        """The tensors among the results, by def-file name."""
        is_one_list = len(spec.outputs) == 1 and next(iter(spec.outputs.values())).is_list
        results = self.results if isinstance(self.results, list) and not is_one_list else [self.results]
        return name_returns(spec, api, list(map(value_of, results)))


def value_of(item: Any) -> Any:
    if isinstance(item, list):
        members = list(map(value_of, item))
        if members and all(isinstance(member, TensorType) for member in members):
            return TensorList(members)
        return members if all(isinstance(member, int | float | str | list) for member in members) else UNKNOWN
    if not isinstance(item, dict):
        return item
    if "shape" in item:
        return logical_tensor(item["dtype"], shape_from(item["shape"]))
    return item["value"] if "value" in item and item.get("type") != "slice" else UNKNOWN


def no_inputs(spec: Spec, soc: str | None) -> Verdict:
    return not_checked(spec.name, soc, "the dump records no inputs", hint='dump with "data_mode": ["all"]')
