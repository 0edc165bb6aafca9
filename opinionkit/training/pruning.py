"""Making an encoder faster by dropping the feed-forward units that its task uses least."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from opinionkit.neural.inputs import Window
from opinionkit.training.encoder import Encoder, Layer


def _inputs_of(linears: Sequence[nn.Linear], encoder: Encoder, windows: Sequence[Window]) -> list[Tensor]:
    """What each layer is given, a row for each piece of the windows."""
    seen: list[list[Tensor]] = [[] for _ in linears]
    hooks = [
        linear.register_forward_pre_hook(lambda _, inputs, rows=rows: rows.append(inputs[0][0]))
        for linear, rows in zip(linears, seen, strict=True)
    ]
    for window in windows:
        encoder([window])
    for hook in hooks:
        hook.remove()
    return [torch.cat(rows) for rows in seen]


@torch.no_grad()
def narrow(encoder: Encoder, windows: Sequence[Window], kept_units: int) -> None:
    """The units that stay take over the work of the others, as far as least squares can make them."""
    layers = [layer for layer in encoder.layers if isinstance(layer, Layer)]
    for layer, units in zip(layers, _inputs_of([layer.down for layer in layers], encoder, windows), strict=True):
        kept = (units.std(0) * layer.down.weight.norm(dim=0)).topk(kept_units).indices.sort().values
        inputs = torch.cat([units[:, kept], torch.ones(len(units), 1)], 1)
        fitted = torch.linalg.solve(inputs.T @ inputs + torch.eye(kept_units + 1), inputs.T @ layer.down(units))
        up, down = nn.Linear(layer.up.in_features, kept_units), nn.Linear(kept_units, layer.down.out_features)
        up.load_state_dict({"weight": layer.up.weight[kept], "bias": layer.up.bias[kept]})
        down.load_state_dict({"weight": fitted[:-1].T, "bias": fitted[-1]})
        layer.up, layer.down = up, down
