"""from_torch, on small modules."""

import copy

import numpy as np
import pleat
import pytest
import torch
from torch import nn
from torch.export import Dim
from torch.nn import functional

ROWS = {0: Dim.DYNAMIC, 1: Dim.DYNAMIC}


class Function(nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, x):
        return self.function(x)


def masked_attention(x):
    mask = (x[..., :1] > 0) & (x[..., :1] > -1).transpose(1, 2)  # Some queries see no key.
    return functional.scaled_dot_product_attention(x, x, x, mask)


def grouped_attention(x):
    heads = x.unflatten(2, (4, 2)).transpose(1, 2)
    few = heads[:, :2]
    return functional.scaled_dot_product_attention(heads, few, few, is_causal=True, enable_gqa=True)


FUNCTIONS = {
    "masked attention": masked_attention,
    "grouped attention": grouped_attention,
    "scans": lambda x: x.cumsum(1) + x.cumprod(0) + (x > 0).cumsum(-1),
    "merged rows": lambda x: x.view(-1, 8).sum(0) + x.reshape(x.shape[1], -1, 8).sum((0, 1)),
    "regrouped": lambda x: x.view(x.shape[0] * 2, x.shape[1], 2, 2).sin(),
}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_other_sizes(name):
    torch.manual_seed(0)
    model = Function(FUNCTIONS[name])
    text = pleat.from_torch(model, (torch.randn(2, 5, 8),), dynamic_shapes=(ROWS,), verify=False)
    assert "tm_tensor" not in text
    run = pleat.compile(text)
    for sizes in ((1, 1), (3, 7), (4, 2)):
        x = torch.randn(*sizes, 8)
        np.testing.assert_allclose(run(x), model(x), atol=1e-4)


def test_multihead_attention_with_a_dynamic_batch():
    attention = nn.MultiheadAttention(48, 6)
    model = nn.Sequential(
        nn.TransformerEncoderLayer(48, 6, 64), Function(lambda x: attention(x, x, x)[0])
    )
    model[1].attention = attention
    text = pleat.from_torch(model, (torch.randn(5, 3, 48),), dynamic_shapes=(ROWS,))
    x = torch.randn(7, 4, 48)
    np.testing.assert_allclose(pleat.compile(text)(x), model.eval()(x).detach(), atol=1e-5)


def test_the_model_stays_as_it_is():
    model = nn.Sequential(nn.Linear(4, 4), nn.BatchNorm1d(4), nn.Dropout())
    model[0].register_buffer("scale", torch.ones(4), persistent=False)
    model[0].register_forward_hook(lambda layer, _, y: y * layer.scale)
    before, x = copy.deepcopy(model.state_dict()), torch.randn(3, 4)
    run = pleat.compile(pleat.from_torch(model, (x,)))
    assert all(module.training for module in model.modules()) and not model._forward_hooks
    torch.testing.assert_close(model.state_dict(), before)
    np.testing.assert_allclose(run(x), model.eval()(x).detach(), atol=1e-5)


def test_a_buffer_as_an_index():
    model = Function(lambda x: x[model.order])
    model.register_buffer("order", torch.tensor([2, 0, 0, 1]))
    x = torch.randn(3, 4)
    np.testing.assert_array_equal(pleat.compile(pleat.from_torch(model, (x,)))(x), model(x))


def test_a_wrong_export_is_an_error():
    def traced_otherwise(x):
        return x + 1 if torch.compiler.is_exporting() else x

    with pytest.raises(pleat.Error, match=r"wrong at the sizes \(3, 6\)"):
        pleat.from_torch(Function(traced_otherwise), (torch.ones(2, 5),), dynamic_shapes=(ROWS,))


@pytest.mark.parametrize("affine", [True, False])
def test_a_group_norm_with_a_dynamic_batch(affine):
    norm = torch.nn.GroupNorm(2, 6, affine=affine).requires_grad_(False)
    for parameter in norm.parameters():
        parameter.normal_()
    free = torch.export.Dim.DYNAMIC
    text = pleat.from_torch(norm, (torch.randn(2, 6, 5),), dynamic_shapes=({0: free, 2: free},))
    x = torch.randn(3, 6, 7)
    assert torch.allclose(torch.from_numpy(pleat.compile(text)(x)), norm(x), atol=1e-5)


def test_what_the_importer_refuses_is_an_error():
    windows = Function(lambda x: x.as_strided((x.shape[0], 2), (1, 1)))
    with pytest.raises(pleat.Error, match="as_strided"):
        pleat.from_torch(windows, (torch.ones(3, 5),), dynamic_shapes=(ROWS,))


def test_an_op_without_linalg_is_named():
    with pytest.raises(pleat.Error, match="sort"):
        pleat.from_torch(Function(lambda x: x.sort()[0]), (torch.ones(2, 5),))
