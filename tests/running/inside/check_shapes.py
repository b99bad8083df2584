"""What has values where only shapes are followed. `test_run.py` runs these under `opcheck run --shapes-only`."""

from functools import partial

import pytest
import torch
import torch_npu
from torch import nn


def test_a_model_larger_than_memory_is_built_moved_and_trained():
    model = nn.Sequential(*(nn.Linear(2**14, 2**14) for _ in range(200))).npu()
    model(torch.ones(8, 2**14, device="npu")).sum().backward()
    assert model[0].weight.grad.shape == (2**14, 2**14)


def test_small_tensors_keep_their_values():
    lengths = torch.tensor([3, 5], device="npu")
    assert (lengths.cumsum(0).tolist(), torch.arange(4096, device="npu")[-1].item()) == ([3, 8], 4095)


def test_a_small_tensor_loses_its_values_to_a_write_and_gets_them_back():
    small = torch.ones(4, device="npu")
    small[:2] = torch.ones(2**20, device="npu")[:2]
    assert small.tolist() == [0] * 4
    assert small.fill_(7).tolist() == [7] * 4


def test_a_mask_with_values_sizes_a_selection_with_none():
    assert torch.ones(4, 2**16, device="npu")[torch.tensor([True, False, True, True]).npu()].shape == (3, 2**16)


def test_routing_is_even():
    x, logits = torch.ones(1024, 512, device="npu").half(), torch.ones(1024, 16, device="npu")
    assert logits.topk(2).indices.flatten().bincount().tolist() == [128] * 16
    experts = torch_npu.npu_moe_gating_top_k(logits, 2)[1]
    assert experts.flatten().bincount().tolist() == [128] * 16
    options = {"expert_num": 16, "active_expert_range": [4, 8], "expert_tokens_num_flag": True}
    assert torch_npu.npu_moe_init_routing_v2(x, experts, expert_tokens_num_type=1, **options)[2].tolist() == [128] * 4


def test_a_checkpoints_large_tensors_are_not_read(tmp_path):
    weights = torch.frombuffer(bytearray(b"\1" * 2**21), dtype=torch.int8)
    torch.save({"weight": weights, "step": torch.tensor(7)}, tmp_path / "model.pt")
    loaded = {name: tensor.npu() for name, tensor in torch.load(tmp_path / "model.pt").items()}
    assert (loaded["step"].item(), loaded["weight"].shape, loaded["weight"][0].item()) == (7, (2**21,), 0)


def indices(*values):
    return torch.tensor(values, device="npu")


@pytest.mark.parametrize(
    "wrong",
    [
        lambda x: x.copy_(x[:, 1:]),
        lambda x: torch.empty(1024, 1024).copy_(torch.empty(512, 1024)),
        lambda x: torch.empty(1024, 1024).add_(torch.ones(7)),
        lambda x: x.__setitem__(indices(5, 6), x[:3]),
        lambda x: x.__setitem__(indices(5, 6), x[:2].half()),
        lambda x: x.index_copy_(0, indices(5, 6), x[:2].half()),
        lambda x: x[indices(3000)],
        lambda x: x.gather(1, indices(64)[None]),
        lambda x: nn.functional.embedding(indices(-1), x),
        lambda x: nn.functional.cross_entropy(x[:2], indices(1, 64)),
    ],
)
def test_a_wrong_write_or_index_is_refused_though_nothing_is_computed(wrong):
    with pytest.raises((RuntimeError, IndexError)):
        wrong(torch.ones(3000, 64, device="npu"))


def test_right_writes_and_indices_pass():
    x = torch.ones(3000, 64, device="npu")
    x[indices(-3000, 2999)], x[:, indices(63)] = x[:2], 0
    assert nn.functional.cross_entropy(x[:2], indices(63, -100)).shape == ()


def test_the_next_token_has_a_value():
    assert torch.ones(3, 2**16, device="npu").argmax(-1).tolist() == [0, 1, 2]


def test_lengths_without_values_do_not_lend_their_verdict_to_other_lengths():
    query, key, weights = (torch.ones(shape).half().npu() for shape in [(1, 2, 64, 128), (1, 16, 1, 128), (1, 2, 64)])
    index = partial(torch_npu.npu_lightning_indexer, query, key, weights)
    eight, unknown = indices(8).int(), torch.ones(2**20, dtype=torch.int32, device="npu")[:1]
    index(actual_seq_lengths_query=unknown, actual_seq_lengths_key=eight)
    with pytest.raises(RuntimeError, match="query-lengths-fit"):
        index(actual_seq_lengths_query=eight, actual_seq_lengths_key=unknown)


def test_half_to_float_gives_its_dtype_though_nothing_is_computed():
    assert torch._softmax(torch.ones(3, 2**16, dtype=torch.bfloat16, device="npu"), 1, True).dtype == torch.float32
