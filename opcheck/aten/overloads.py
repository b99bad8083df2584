"""The aten overloads for which torch_npu has a kernel."""

import yaml

from opcheck.spec.roots import BUILT_IN


def npu_kernels() -> frozenset[str]:
    return frozenset(yaml.load((BUILT_IN / "_aten" / "_overloads.yaml").read_bytes(), yaml.CSafeLoader)["kernels"])
