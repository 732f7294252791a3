"""Ops that torch-mlir refuses, or lowers to its own dialect, written with others."""

import math
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch_mlir.extras.fx_decomp_util import get_decomposition_table

aten = torch.ops.aten


def _share_heads(x: Tensor, heads: int) -> Tensor:
    *batch, own, length, width = x.shape
    return x.unsqueeze(-3).expand(*batch, own, heads // own, length, width).flatten(-4, -3)


def attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attn_mask: Tensor | None = None,
    dropout_p: float = 0.0,
    is_causal: bool = False,
    *,
    scale: float | None = None,
    enable_gqa: bool = False,
) -> Tensor:
    """As in PyTorch, a query that may see no key gives zeros."""
    if dropout_p:
        raise ValueError("scaled_dot_product_attention with dropout has no fixed result")
    if enable_gqa and key.shape[-3] != query.shape[-3]:
        key, value = (_share_heads(x, query.shape[-3]) for x in (key, value))
    scores = query @ key.transpose(-1, -2) * (query.shape[-1] ** -0.5 if scale is None else scale)
    if is_causal:
        is_seen = torch.arange(key.shape[-2]) <= torch.arange(query.shape[-2]).unsqueeze(-1)
        scores = torch.where(is_seen, scores, -math.inf)
    if attn_mask is None:
        return scores.softmax(-1) @ value
    if attn_mask.dtype == torch.bool:
        is_seen, scores = attn_mask, torch.where(attn_mask, scores, -math.inf)
    else:
        is_seen, scores = attn_mask != -math.inf, scores + attn_mask
    return torch.where(is_seen.any(-1, keepdim=True), scores.softmax(-1) @ value, 0.0)


def group_norm(
    x: Tensor,
    num_groups: int,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    eps: float = 1e-5,
    cudnn_enabled: bool = True,
) -> Tensor:
    """PyTorch's own form takes an `as_strided`, which torch-mlir refuses for a dynamic batch."""
    wide = x.to(torch.promote_types(x.dtype, torch.float32))
    groups = wide.unflatten(1, (num_groups, x.shape[1] // num_groups))
    dims = list(range(2, groups.dim()))
    centred = groups - groups.mean(dims, keepdim=True)
    y = (centred * ((centred * centred).mean(dims, keepdim=True) + eps).rsqrt()).flatten(1, 2)
    channels = (x.shape[1], *[1] * (x.dim() - 2))
    y = y if weight is None else y * weight.view(channels)
    return (y if bias is None else y + bias.view(channels)).to(x.dtype)


def _scan(reduce: Callable[[Tensor, int], Tensor], neutral: int) -> Callable[..., Tensor]:
    """Each result reduces all the elements up to its own, which takes quadratic time."""

    def scan(x: Tensor, dim: int, *, dtype: torch.dtype | None = None) -> Tensor:
        dtype = dtype or (x.dtype if x.is_floating_point() else torch.int64)
        if not x.dim():
            return x.to(dtype).clone()
        rows = x.to(dtype).transpose(dim, -1).unsqueeze(-2)
        places = torch.arange(rows.shape[-1])
        earlier = torch.where(places <= places.unsqueeze(-1), rows, neutral)
        return reduce(earlier, -1).to(dtype).transpose(dim, -1).contiguous()

    return scan


def decompositions() -> dict[Any, Callable[..., Any]]:
    return {
        **get_decomposition_table(),
        aten.scaled_dot_product_attention.default: attention,
        aten.group_norm.default: group_norm,
        aten.cumsum.default: _scan(torch.sum, 0),
        aten.cumprod.default: _scan(torch.prod, 1),
    }
