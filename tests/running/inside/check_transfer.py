"""`transfer_to_npu`. It can't be undone, so `test_run.py` runs these last."""

import importlib

import pytest
import torch
from torch import nn


@pytest.fixture(autouse=True)
def transferred():
    importlib.import_module("torch_npu.contrib.transfer_to_npu")


def test_cuda_as_the_default_device_is_the_npu():
    with torch.device("cuda"):
        made = [torch.ones(1), torch.tensor([1.0]), nn.Linear(1, 1).weight]
    assert {str(each.device) for each in made} == {"npu:0"}


def test_a_lazy_module_can_be_moved_to_cuda():
    assert nn.LazyLinear(3).to("cuda")(torch.ones(2, 4).cuda()).is_npu


def test_cudas_double_tensor_is_float32():
    assert torch.cuda.DoubleTensor([1]).type() == "torch.npu.FloatTensor"
