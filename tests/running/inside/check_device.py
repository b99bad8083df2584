"""The device, as a program sees it. `test_run.py` runs these under `opcheck run`."""

import copy
import io
import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
import torch_npu
from torch import nn
from torch.nn import functional
from torch.testing import assert_close
from torch.utils.checkpoint import checkpoint


def test_a_write_through_a_view_reaches_the_tensor():
    x = torch.zeros(2, 3, device="npu")
    x.t()[1] += 5
    assert (type(x), str(x.device), x.tolist()) == (torch.Tensor, "npu:0", [[0, 5, 0]] * 2)
    assert repr(x[0]) == "tensor([0., 5., 0.], device='npu:0')"


def test_out_is_resized():
    out = torch.empty(0, device="npu")
    assert torch.add(torch.ones(3, device="npu"), 2, out=out) is out
    assert out.tolist() == [3, 3, 3]


@pytest.mark.parametrize(
    "formula",
    [
        lambda x: torch.where(x > 0, x % 2, 2 - x),
        lambda x: x[x > 0].sum(),
        lambda x: torch.cat([x, x.flip(0)]).softmax(1) @ x.T,
        lambda x: functional.layer_norm(x, [4]).max(1).values,
        lambda x: functional.max_pool2d(functional.conv2d(x[None, None], x[None, None, :2, :2]), 2),
        lambda x: (torch.complex(x, x).conj() * torch.complex(x, -x)).real,
        lambda x: x.lgamma(),
    ],
)
def test_values_and_gradients_are_the_cpus(formula):
    x = torch.randn(3, 4, requires_grad=True)
    moved = x.detach().npu().requires_grad_()
    expected, actual = formula(x), formula(moved)
    assert_close(actual.cpu(), expected)
    assert_close(*(torch.autograd.grad(y.square().sum(), at)[0].cpu() for y, at in ((actual, moved), (expected, x))))


def test_integers_that_only_the_chip_takes_are_computed_too():
    experts = torch.tensor([0, 2, 2], dtype=torch.int32, device="npu")
    assert torch.histc(experts, 3, 0, 2).tolist() == functional.one_hot(experts, 3).sum(0).tolist() == [1, 0, 2]
    assert functional.nll_loss(-torch.eye(3).npu(), experts, reduction="sum").item() == 2


@pytest.mark.parametrize(
    ("kernel", "formula"), [(torch._softmax, torch.softmax), (torch._log_softmax, torch.log_softmax)]
)
def test_softmax_takes_half_to_float(kernel, formula):
    x, upstream = torch.randn(3, 4).half().requires_grad_(), torch.randn(3, 4)
    moved = x.detach().npu().requires_grad_()
    expected, actual = formula(x.float(), 1), kernel(moved, 1, True)
    assert_close(actual.cpu(), expected)
    assert_close(
        torch.autograd.grad(actual, moved, upstream.npu())[0].cpu(), *torch.autograd.grad(expected, x, upstream)
    )


def test_renorm_takes_the_0_norm_but_no_negative_one():
    x = torch.tensor([[3.0, 0, 0, 0], [2, -4, 6, 8]], device="npu")
    for y in (x.renorm(0, 0, 2), torch.renorm(x, 0, 0, 2, out=x.new_empty(0)), x.clone().renorm_(0, 0, 2)):
        assert_close(y.cpu(), torch.tensor([[3.0, 0, 0, 0], [1, -2, 3, 4]]))
    with pytest.raises(RuntimeError, match="norm"):
        x.renorm(-1, 0, 2)


def test_a_packed_sequence_keeps_its_batch_sizes_on_the_cpu():
    lstm, padded = nn.LSTM(4, 4), torch.randn(3, 2, 4)
    expected, actual = (
        lstm.to(device)(nn.utils.rnn.pack_padded_sequence(padded.to(device), [3, 1]))[0] for device in ("cpu", "npu")
    )
    assert_close((actual.data.cpu(), actual.batch_sizes), (expected.data, expected.batch_sizes))


@pytest.mark.skipif(not hasattr(torch.jit, "script"), reason="later releases have no TorchScript")
def test_torchscript_still_knows_the_factories():
    assert torch.jit.script(plus_ones)(torch.ones(2, device="npu")).tolist() == [2, 2]


def plus_ones(x):
    return x + torch.ones_like(x)


def test_training_with_tied_weights_follows_the_cpu():
    model = nn.Sequential(nn.Embedding(10, 16), nn.GELU(), nn.Linear(16, 10))
    model[2].weight = model[0].weight
    moved, text = copy.deepcopy(model).npu(), torch.randint(10, (20,))
    for each, ids in ((model, text), (moved, text.npu())):
        optimizer = torch.optim.AdamW(each.parameters())
        for _ in range(2):
            functional.cross_entropy(each(ids), ids.roll(1)).backward()
            optimizer.step()
    assert moved[2].weight is moved[0].weight
    assert_close(moved[0].weight.cpu(), model[0].weight)


def saved_and_loaded(tensor):
    torch.save(tensor, file := io.BytesIO())
    return torch.load(io.BytesIO(file.getvalue()))


@pytest.mark.parametrize("copier", [copy.deepcopy, saved_and_loaded, lambda x: pickle.loads(pickle.dumps(x))])
def test_a_copy_is_on_the_device_and_shares_nothing(copier):
    x = torch.arange(6.0).npu()[2:]
    copied = copier(x)
    x.zero_()
    assert (copied.device, copied.tolist()) == (x.device, [2, 3, 4, 5])


def test_autocast_follows_torch_npus_lists():
    with torch.autocast("npu", torch.bfloat16):
        y = nn.Linear(8, 8).npu()(torch.ones(2, 8, device="npu"))
        assert (y.dtype, y.softmax(-1).dtype, y.exp().dtype) == (torch.bfloat16, torch.float32, torch.float32)


def test_a_tensor_goes_to_the_current_card():
    with torch.npu.device(3):
        made = [torch.ones(1, device="npu"), torch.tensor([1.0], device="npu"), torch.ones(1).to("npu")]
        with torch.device("npu"):
            made += [torch.ones(1), torch.tensor([1.0])]
    made += [made[0].new_tensor([1.0]), made[0][[0]]]
    assert {tensor.device.index for tensor in made} == {3}
    assert torch.autograd.grad(2 * made[0].requires_grad_(), made[0])[0].device.index == 3
    with pytest.raises(RuntimeError, match=r"npu:0 \(other\)"):
        made[1] + torch.ones(1, device="npu")


def test_a_lazy_module_can_be_moved():
    assert nn.LazyLinear(3).to("npu")(torch.ones(2, 4, device="npu")).shape == (2, 3)


def test_a_tensor_type_makes_tests_and_casts():
    x = torch.npu.FloatTensor([1, 2])
    assert [isinstance(each, torch.npu.FloatTensor) for each in (x, x.half(), x.cpu(), 1.0)] == [
        True,
        False,
        False,
        False,
    ]
    assert x.type(torch.npu.HalfTensor).type() == "torch.npu.HalfTensor"


def test_cpu_operands_are_refused_but_for_numbers_and_indices():
    x = torch.ones(2, device="npu")
    assert (x * torch.tensor(3.0))[torch.tensor([1])].tolist() == [3]
    with pytest.raises(RuntimeError, match="same device"):
        x.add_(torch.ones(2))
    assert x.tolist() == [1, 1]


def test_double_gives_float32_unless_a_device_is_named():
    x = torch.ones(2, device="npu")
    assert (x.double().dtype, x.to("npu", torch.float64).dtype) == (torch.float32, torch.float64)


def test_the_device_has_a_generator_of_its_own():
    torch.manual_seed(1)
    first, on_cpu = torch.rand(3, device="npu"), torch.rand(3)
    torch.manual_seed(1)
    assert torch.equal(torch.rand(3), on_cpu)
    assert torch.equal(torch.rand(3, device="npu", generator=torch.Generator("npu").manual_seed(1)), first)
    with pytest.raises(RuntimeError, match="generator"):
        torch.rand(3, device="npu", generator=torch.Generator())


def test_checkpointing_draws_the_same_dropout_again():
    x = torch.ones(64, device="npu", requires_grad=True)
    y = checkpoint(lambda x: functional.dropout(x) * x, x, use_reentrant=False)
    assert_close(torch.autograd.grad(y.sum(), x)[0].cpu(), 2 * y.detach().cpu())


def test_another_thread_can_train():
    def gradient(value):
        x = torch.tensor(value, device="npu", requires_grad=True)
        return torch.autograd.grad(x * x, x)[0].item()

    assert [*ThreadPoolExecutor(2).map(gradient, [1.0, 2.0])] == [2, 4]


def test_the_format_lies_on_the_storage():
    weight = nn.Parameter(torch.ones(32, 32, dtype=torch.half, device="npu"))
    weight.data = torch_npu.npu_format_cast(weight.data, 29)
    assert [torch_npu.get_npu_format(each) for each in (weight, weight.clone(), weight + 1)] == [29, 29, 2]


def test_a_graph_does_its_work_at_each_replay_and_not_at_capture():
    x, steps, graph = torch.ones(3, device="npu"), torch.zeros(1, device="npu"), torch.npu.NPUGraph()
    with torch.npu.graph(graph):
        y = x * 2
        steps += 1
    x.fill_(4)
    graph.replay()
    assert (y.tolist(), steps.item()) == ([8, 8, 8], 1)


def test_one_process_plays_one_rank():
    dist = torch.distributed
    dist.init_process_group("hccl", rank=1, world_size=4)
    x, received = torch.arange(4.0).npu(), torch.empty(4, device="npu")
    dist.all_to_all_single(received, x)
    dist.all_reduce(x)
    assert (x.tolist(), received.tolist()) == ([0, 4, 8, 12], [1, 1, 1, 1])
    with pytest.raises(RuntimeError, match="cpu"):
        dist.all_reduce(torch.ones(1))
    name = dist.group.WORLD._get_backend(torch.device("npu")).get_hccl_comm_name(1)
    ones = torch.ones(32, 32, dtype=torch.half, device="npu")
    assert torch_npu.npu_mm_all_reduce_base(ones, ones, name).unique().tolist() == [4 * 32]
    dist.destroy_process_group()


def test_a_new_group_under_an_old_name_is_judged_anew():
    dist, ones, names = torch.distributed, torch.ones(32, 32, dtype=torch.half, device="npu"), set()

    def reduced(ranks):
        dist.init_process_group("hccl", rank=0, world_size=ranks)
        try:
            names.add(name := dist.group.WORLD._get_backend(torch.device("npu")).get_hccl_comm_name(0))
            return torch_npu.npu_mm_all_reduce_base(ones, ones, name)[0, 0].item()
        finally:
            dist.destroy_process_group()

    assert (reduced(2), reduced(4)) == (2 * 32, 4 * 32)
    with pytest.raises(RuntimeError, match="invalid call of npu_mm_all_reduce_base"):
        reduced(3)
    assert len(names) == 1


def test_a_scale_that_skips_the_kernel_does_not_lend_its_verdict_to_others():
    grad, mask = torch.ones(8, dtype=torch.float64).npu(), torch.ones(8, dtype=torch.bool).npu()
    torch.ops.aten.native_dropout_backward(grad, mask, 1.0)
    with pytest.raises(RuntimeError, match="api-dtype"):
        torch.ops.aten.native_dropout_backward(grad, mask, 2.0)


def test_graph_compilers_run_the_function_as_it_is():
    import torchair
    from torchair.configs.compiler_config import CompilerConfig

    config = CompilerConfig()
    config.experimental_config.frozen_parameter = True
    assert torch.compile(torch.relu, backend=torchair.get_npu_backend(compiler_config=config)) is torch.relu
    assert torchair.ops.npu_swiglu is torch_npu.npu_swiglu


def test_a_compiled_module_wraps_the_original():
    model, x = nn.Linear(4, 4).npu(), torch.ones(2, 4, device="npu")
    compiled = torch.compile(model)
    assert (compiled._orig_mod, [*compiled.state_dict()]) == (model, ["_orig_mod.weight", "_orig_mod.bias"])
    assert torch.equal(compiled(x), model(x))


def test_torch_npus_assertions_tell_near_from_far():
    from torch_npu.testing.testcase import TestCase

    case, x = TestCase(), torch.ones(100, device="npu")
    for check in (case.assertRtolEqual, case.assertEqual):
        check(x, x.cpu() + 1e-6)
        for wrong in (x + 1e-2, x[1:], x * torch.nan):
            with pytest.raises(AssertionError):
                check(x, wrong)
