"""The functions that have a spec, held to plain PyTorch. `test_run.py` runs these under `opcheck run`."""

import pytest
import torch
import torch_npu
from torch.nn import functional
from torch.testing import assert_close

from opcheck.spec.catalogue import Catalogue
from opcheck.spec.naming import parse_name

ORDER = torch.tensor([[2, 0], [1, 2], [0, 1], [3, 0]], dtype=torch.int32)
ROWS = ORDER.flatten().argsort(stable=True)
ROUTES = torch.zeros(4, 4, dtype=torch.bool).scatter(1, ORDER.long(), True)
PLACES = ROWS.argsort().int()


def rotated(x, cos, sin):
    first, second = x.chunk(2, -1)
    return x * cos + torch.cat([-second, first], -1) * sin


def attention(query, key, value):
    hidden = torch.ones(16, 16, dtype=torch.bool).triu(1)
    return (query @ key.mT / 32**0.5).masked_fill(hidden, -torch.inf).softmax(-1) @ value


def routed(x):
    top = x.sigmoid().topk(2).values
    return top / top.sum(-1, keepdim=True)


FUSED_AND_PLAIN = {
    "rms_norm": (
        lambda x, gamma: torch_npu.npu_rms_norm(x, gamma)[0],
        lambda x, gamma: functional.rms_norm(x, [32], gamma, 1e-6),
        [(3, 32), (32,)],
    ),
    "swiglu": (lambda x: torch_npu.npu_swiglu(x), lambda x: functional.silu(x[:, :16]) * x[:, 16:], [(3, 32)]),
    "rotary": (lambda *xs: torch_npu.npu_rotary_mul(*xs), rotated, [(2, 3, 2, 64), (1, 3, 1, 64), (1, 3, 1, 64)]),
    "linear": (lambda *xs: torch_npu.npu_linear(*xs), functional.linear, [(3, 16), (8, 16), (8,)]),
    "cast": (lambda x: torch_npu.npu_dtype_cast(x, torch.half).float(), lambda x: x.half().float(), [(3, 4)]),
    "attention": (
        lambda *xs: functional.scaled_dot_product_attention(*xs, is_causal=True),
        attention,
        [(1, 2, 16, 32)] * 3,
    ),
    "group_norm": (
        lambda x, gamma, beta: torch_npu.npu_group_norm_swish(x, 2, gamma, beta)[0],
        lambda x, gamma, beta: functional.silu(functional.group_norm(x, 2, gamma, beta)),
        [(2, 4, 8), (4,), (4,)],
    ),
    "permute": (lambda x: torch_npu.npu_moe_token_permute(x, ORDER.npu())[0], lambda x: x[ROWS // 2], [(4, 16)]),
    "permute_by_map": (
        lambda x: torch_npu.npu_moe_token_permute_with_routing_map(x, ROUTES.npu(), num_out_tokens=8)[0],
        lambda x: x[ROWS // 2],
        [(4, 16)],
    ),
    "unpermute": (
        lambda rows, shares: torch_npu.npu_moe_token_unpermute(rows, PLACES.npu(), shares),
        lambda rows, shares: (rows[PLACES].view(4, 2, 16) * shares[..., None]).sum(1),
        [(8, 16), (4, 2)],
    ),
    "gating": (lambda x: torch_npu.npu_moe_gating_top_k(x, 2, norm_type=1, out_flag=True)[0], routed, [(4, 16)]),
}


@pytest.mark.parametrize("name", FUSED_AND_PLAIN)
def test_results_and_gradients_are_those_of_the_plain_formula(name):
    fused, plain, shapes = FUSED_AND_PLAIN[name]
    torch.manual_seed(0)
    inputs = [torch.randn(shape, requires_grad=True) for shape in shapes]
    moved = [each.detach().npu().requires_grad_() for each in inputs]
    expected, actual = plain(*inputs), fused(*moved)
    upstream = torch.randn_like(expected)
    ours = [actual, *torch.autograd.grad(actual, moved, upstream.npu())]
    theirs = [expected, *torch.autograd.grad(expected, inputs, upstream)]
    assert_close([each.cpu() for each in ours], theirs, rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize("function", ["npu_fusion_attention", "npu_fusion_attention_v3"])
def test_dropout_draws_anew_for_each_call_and_the_gradient_drops_the_same(function):
    query, value = torch.randn(1, 1, 16, 16).npu(), torch.eye(16)[None, None].npu().requires_grad_()
    weights, again = (getattr(torch_npu, function)(query, query, value, 1, "BNSD", keep_prob=0.5)[0] for _ in range(2))
    assert not torch.equal(weights == 0, again == 0)
    assert_close(torch.autograd.grad(weights, value, value)[0].cpu(), weights.mT.detach().cpu())


def test_the_first_dropout_after_a_seed_is_the_mask_of_that_seed():
    query, value = torch.zeros(1, 2, 16, 16).npu(), torch.eye(16).repeat(1, 2, 1, 1).npu()
    mask = torch_npu._npu_dropout_gen_mask(query, [1, 2, 16, 16], 0.25, 7, 0).cpu()
    torch.npu.manual_seed(7)
    weights = torch_npu.npu_fusion_attention(query, query, value, 2, "BNSD", keep_prob=0.75)[0].cpu()
    assert torch.equal(weights.flatten() != 0, (mask[:, None] >> torch.arange(8)).flatten() % 2 == 1)
    assert 0.65 < (weights != 0).float().mean() < 0.85


def test_a_cache_is_written_in_place_and_its_functional_twin_leaves_it():
    cache, rows, new = torch.zeros(4, 2).npu(), torch.tensor([[2]]).npu(), torch.ones(1, 2).npu()
    assert (torch_npu.npu_scatter_nd_update(cache, rows, new).sum().item(), cache.sum().item()) == (2, 0)
    assert torch_npu.npu_scatter_nd_update_(cache, rows, new) is cache
    assert cache[:, 0].tolist() == [0, 0, 1, 0]


def test_none_is_not_taken_for_a_default_that_is_something_else():
    rows, caches = torch.ones(1, 2, 32).half().npu(), [torch.zeros(1, 16, 2, 32).half().npu() for _ in range(2)]
    torch_npu.npu_scatter_pa_kv_cache(rows, rows, *caches, torch.tensor([3]).int().npu(), cache_mode=None)
    assert caches[0].sum((0, 2, 3)).nonzero().tolist() == [[3]]


def test_an_out_overload_takes_its_tensors_as_one_list():
    x, options = torch.randn(1, 2, 1, 64).half().npu(), {"num_heads": 2, "input_layout": "BNSD"}
    out = [torch.empty_like(x), torch.empty(0, device="npu")]
    torch_npu.npu_fused_infer_attention_score.out(x, x, x, **options, out=out)
    assert torch.equal(out[0], x)


@pytest.mark.parametrize("is_transposed", [False, True])
def test_int4_is_packed_along_the_contiguous_axis(is_transposed):
    x, weight = torch.randn(2, 64).half(), torch.randint(-8, 8, (64, 32), dtype=torch.int32)
    pack = torch_npu.npu_convert_weight_to_int4pack
    packed = pack(weight.T.contiguous().npu()).T if is_transposed else pack(weight.npu())
    product = torch_npu.npu_weight_quant_batchmatmul(x.npu(), packed, torch.ones(32).half().npu())
    assert_close(product.cpu().float(), x.float() @ weight.float(), rtol=2e-3, atol=1e-2)


def test_an_index_out_of_range_is_a_wrong_call():
    with pytest.raises(RuntimeError, match=r"\[contents\]"):
        torch_npu.npu_scatter_nd_update_(torch.zeros(4, 2).npu(), torch.tensor([[9]]).npu(), torch.ones(1, 2).npu())


def test_cpu_tensors_alone_are_a_wrong_call():
    with pytest.raises(RuntimeError, match="needs npu tensors"):
        torch_npu.npu_swiglu(torch.ones(2, 4))


def test_a_word_that_the_function_does_not_know_is_a_wrong_call():
    x = torch.ones(1, 1, 1, 64).npu()
    with pytest.raises(RuntimeError, match="sideways"):
        torch_npu.npu_rotary_mul(x, x, x, "sideways")


def test_meta_tensors_give_meta_results():
    y = torch_npu.npu_swiglu(torch.ones(2, 8, device="meta"))
    assert (y.is_meta, y.shape) == (True, (2, 4))


def test_names_are_matched_exactly():
    assert hasattr(torch_npu, "npu_ffn")  # it has no spec, but programs ask before they choose a path
    assert not hasattr(torch_npu, "npu_rmsnorm")


def test_every_function_and_its_gradient_can_be_defined():
    catalogue = Catalogue()
    for api in (api for name in catalogue.names() for api in catalogue.find(name).apis.values()):
        name = parse_name(api.name)
        if api.level == "torch" and name.namespace in ("", "torch_npu", "_C_ascend"):
            namespace = torch.ops._C_ascend if name.namespace == "_C_ascend" else torch.ops.npu
            assert (name.overload or "default") in getattr(namespace, name.base).overloads()
            if api.gradient and not api.writes and catalogue.get(api.gradient.function):
                schema = getattr(namespace, api.gradient.function).default._schema
                assert api.gradient.takes.keys() <= {each.name for each in schema.arguments}
                assert len(schema.returns) == len(api.gradient.gives)
