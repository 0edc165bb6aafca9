"""Making an encoder faster by dropping the attention heads and feed-forward units that its task needs least."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import torch
from torch import Tensor, nn

from opinionkit.neural.inputs import Window
from opinionkit.training.encoder import Encoder, Layer

_UNITS_A_STEP = 32
# How much longer a weight takes in attention than in a feed-forward layer. DeBERTa also scores relative positions.
_ATTENTION_COST = {"absolute": 1.3, "relative": 2.0}
_RIDGE = 1e-3


class _Usage:
    """The second moments of what a linear layer is given, and of the loss's gradient at what it returns."""

    def __init__(self, linear: nn.Linear) -> None:
        self.linear = linear
        self.inputs = torch.zeros(linear.in_features + 1, linear.in_features + 1)
        self.gradients = torch.zeros(linear.out_features, linear.out_features)
        self.hook = linear.register_forward_hook(self._watch)

    def _watch(self, _: nn.Module, given: tuple[Tensor, ...], returned: Tensor) -> None:
        if returned.requires_grad:
            rows = nn.functional.pad(given[0].detach().flatten(0, 1), (0, 1), value=1)
            returned.register_hook(partial(self._add, rows))  # type: ignore[no-untyped-call, unused-ignore]

    def _add(self, rows: Tensor, gradient: Tensor) -> None:
        gradient = gradient.flatten(0, 1)
        # A piece counts by its effect on the loss, so padding counts for nothing.
        self.inputs += rows.T @ (rows * gradient.norm(dim=1, keepdim=True))
        self.gradients += gradient.T @ gradient

    def covariance(self) -> tuple[Tensor, Tensor]:
        """The inputs' covariance, made invertible, and their mean."""
        moments = (self.inputs / self.inputs[-1, -1]).double()
        mean = moments[-1, :-1]
        covariance = moments[:-1, :-1] - mean.outer(mean)
        return covariance + (_RIDGE * covariance.diag().mean() + 1e-9) * torch.eye(len(mean)), mean

    def steps(self, group: int, groups_a_step: int) -> Iterator[tuple[Tensor, float]]:
        """The inputs, the most useful first, each lot with the loss that it saves beyond the lots before it."""
        rest, _ = self.covariance()
        values, vectors = torch.linalg.eigh(self.gradients.double())
        unexplained = rest @ self.linear.weight.double().T @ (vectors * values.clamp(min=0).sqrt())
        left = torch.arange(len(rest)).view(-1, group)
        while len(left):
            blocks, parts = rest[left[:, :, None], left[:, None, :]], unexplained[left]
            order = (parts * torch.linalg.solve(blocks, parts)).sum((1, 2)).argsort(descending=True)
            chosen, left = left[order[:groups_a_step]].flatten(), left[order[groups_a_step:]]
            shares = _solved(rest, chosen, rest)
            yield chosen, (unexplained[chosen] * _solved(rest, chosen, unexplained)).sum().item()
            unexplained, rest = unexplained - shares.T @ unexplained[chosen], rest - shares.T @ rest[chosen]

    def narrowed(self, kept: Tensor) -> nn.Linear:
        """The inputs that stay take over the work of the others, as far as least squares can make them."""
        (covariance, mean), weight = self.covariance(), self.linear.weight.double()
        fitted = _solved(covariance, kept, covariance @ weight.T).T
        return _linear(fitted, self.linear.bias + weight @ mean - fitted @ mean[kept])


def _solved(covariance: Tensor, chosen: Tensor, wanted: Tensor) -> Tensor:
    solution: Tensor = torch.linalg.solve(covariance[chosen][:, chosen], wanted[chosen])
    return solution


def _linear(weight: Tensor, bias: Tensor) -> nn.Linear:
    linear = nn.Linear(weight.shape[1], weight.shape[0])
    linear.load_state_dict({"weight": weight, "bias": bias})
    return linear


@dataclass
class _Step:
    usage: _Usage
    inputs: Tensor
    cost: float
    worth: float


def _steps(usage: _Usage, group: int, groups_a_step: int, cost: float) -> Iterator[_Step]:
    """The first step is always taken, and none is worth more than the one that it builds on."""
    worth = torch.inf
    for index, (inputs, saving) in enumerate(usage.steps(group, groups_a_step)):
        worth = min(worth, saving / cost) if index else worth
        yield _Step(usage, inputs, cost, worth)


def prune(encoder: Encoder, losses: Iterable[Tensor], share: float) -> None:
    """Keep a share of the encoder's running time. `losses` must compute each loss only when it is asked for."""
    layers = [layer for layer in encoder.layers if isinstance(layer, Layer)]
    usages = [(_Usage(layer.mix), _Usage(layer.down)) for layer in layers]
    for loss in losses:
        torch.autograd.grad(loss, layers[0].qkv.bias)
    # A head has four matrices where a unit has two.
    head_cost = 2 * layers[0].head_width / _UNITS_A_STEP
    head_cost *= _ATTENTION_COST["absolute" if encoder.relative is None else "relative"]
    with torch.no_grad():
        steps: list[_Step] = []
        for layer, (heads, units) in zip(layers, usages, strict=True):
            heads.hook.remove()
            units.hook.remove()
            steps += [*_steps(heads, layer.head_width, 1, head_cost), *_steps(units, 1, _UNITS_A_STEP, 1)]
        steps.sort(key=lambda step: -step.worth)
        spent = torch.tensor([step.cost for step in steps]).cumsum(0)
        taken = steps[: int((spent <= share * spent[-1]).sum())]
        for layer, (heads, units) in zip(layers, usages, strict=True):
            kept = torch.cat([step.inputs for step in taken if step.usage is heads])
            rows = torch.cat([kept + part * layer.mix.in_features for part in range(3)])
            layer.qkv, layer.mix = _linear(layer.qkv.weight[rows], layer.qkv.bias[rows]), heads.narrowed(kept)
            kept = torch.cat([step.inputs for step in taken if step.usage is units])
            layer.up, layer.down = _linear(layer.up.weight[kept], layer.up.bias[kept]), units.narrowed(kept)


@torch.no_grad()
def prune_units(encoder: Encoder, windows: Sequence[Window], count: int) -> None:
    """Keep every head, and in each layer the `count` feed-forward units that move its output most on the windows."""
    layers = [layer for layer in encoder.layers if isinstance(layer, Layer)]
    seen: dict[nn.Module, list[Tensor]] = {layer.down: [] for layer in layers}
    hooks = [down.register_forward_pre_hook(lambda linear, given: seen[linear].append(given[0][0])) for down in seen]
    for window in windows:
        encoder([window])
    for hook in hooks:
        hook.remove()
    for layer in layers:
        units = torch.cat(seen[layer.down])
        kept = (units.std(0) * layer.down.weight.norm(dim=0)).topk(count).indices.sort().values
        inputs = nn.functional.pad(units[:, kept], (0, 1), value=1)
        fitted = torch.linalg.solve(inputs.T @ inputs + torch.eye(count + 1), inputs.T @ layer.down(units))
        layer.up, layer.down = _linear(layer.up.weight[kept], layer.up.bias[kept]), _linear(fitted[:-1].T, fitted[-1])
