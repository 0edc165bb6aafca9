"""The tagger's heads and losses."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from opinionkit.neural.inputs import DISTANCE_BUCKETS
from opinionkit.opinions.tagged import CLASSES, OUTSIDE, UNPAIRED
from opinionkit.training.distillation import Distillable, Outputs, divergence
from opinionkit.training.encoder import Encoder, padded
from opinionkit.training.loop import IGNORED, PairHead, summed_loss
from opinionkit.training.recipes.tagger_examples import BASE, Example

PAIR_WIDTH = 96
_BUCKETS = torch.from_numpy(DISTANCE_BUCKETS)


def _is_proposed(tag_scores: Tensor) -> Tensor:
    return tag_scores.softmax(-1)[..., OUTSIDE] < 0.9


def _is_token(batch: Sequence[Example]) -> Tensor:
    return padded([example.window.positions for example in batch], 0) > 0


class TaggerModel(Distillable[Example]):
    """Tags expressions and targets, and scores each pair of them.

    `portrayal` is the polarity of the whole sentence towards a token, and `cue` points from it to the reason.
    """

    def __init__(self) -> None:
        super().__init__()
        outputs = dict.fromkeys(("expression", "target", "polarity", "portrayal"), 3)
        outputs |= {"pair_from": PAIR_WIDTH, "pair_to": PAIR_WIDTH}
        self.encoder = Encoder(BASE, outputs, marks=1, piece_dropout=0.07).without_dropout()
        self.pair = PairHead(PAIR_WIDTH, len(CLASSES) + 1)
        self.cue = PairHead(PAIR_WIDTH, 1)

    def forward(self, batch: Sequence[Example]) -> Tensor:
        """The loss of a batch."""
        outputs = self.encoder([example.window for example in batch])
        labels = {name: padded([example.labels[name] for example in batch], IGNORED) for name in batch[0].labels}
        loss = torch.stack([summed_loss(outputs[name], labels[name], 0.02) for name in labels]).sum()
        loss = loss + self._pair_loss(outputs, labels, batch) + self._portrayal_loss(outputs, batch)
        return (loss + self._cue_loss(outputs, batch)) / 800

    def _pair_loss(self, outputs: Outputs, labels: dict[str, Tensor], batch: Sequence[Example]) -> Tensor:
        # The pair head also sees the spans that the tagger proposes wrongly, and so learns to turn them down.
        rows, columns = (
            (labels[name] > OUTSIDE) | ((labels[name] == OUTSIDE) & _is_proposed(outputs[name]))
            for name in ("expression", "target")
        )
        grid = torch.where(rows[:, :, None] & columns[:, None, :], UNPAIRED, IGNORED)
        weights = torch.full(grid.shape, 0.4)
        for i, example in enumerate(batch):
            for expression, target, polarity in example.pairs:
                block = i, slice(expression.start, expression.stop), slice(target.start, target.stop)
                grid[block], weights[block] = polarity, 2 / (len(expression) * len(target)) ** 0.5
        cells = grid != IGNORED
        losses = nn.functional.cross_entropy(self._pair_scores(outputs, cells), grid[cells], reduction="none")
        return (losses * weights[cells]).sum()

    def _portrayal_loss(self, outputs: Outputs, batch: Sequence[Example]) -> Tensor:
        weights = torch.zeros(outputs["portrayal"].shape)
        for i, example in enumerate(batch):
            for mention, polarity, weight in example.portrayals:
                weights[i, mention.start : mention.stop, polarity] += weight / len(mention)
        return -(outputs["portrayal"].log_softmax(-1) * weights).sum()

    def _cue_loss(self, outputs: Outputs, batch: Sequence[Example]) -> Tensor:
        cues = [(i, *cue) for i, example in enumerate(batch) for cue in example.cues]
        if not cues:
            return torch.zeros(())
        which, targets, right, weights = zip(*cues, strict=True)
        scores = self._cue_scores(outputs, batch, torch.tensor(which), torch.tensor(targets)).log_softmax(-1)
        is_right = torch.zeros(scores.shape, dtype=torch.bool)
        for row, tokens in enumerate(right):
            is_right[row, tokens] = True
        return -(scores.masked_fill(~is_right, -1e9).logsumexp(-1) * torch.tensor(weights)).sum()

    def _pair_scores(self, outputs: Outputs, cells: Tensor) -> Tensor:
        which, row, column = cells.nonzero(as_tuple=True)
        scores = self.pair(outputs["pair_from"][which, row], outputs["pair_to"][which, column], _BUCKETS[row, column])
        return torch.as_tensor(scores).float()

    def _cue_scores(self, outputs: Outputs, batch: Sequence[Example], which: Tensor, targets: Tensor) -> Tensor:
        """For each of these target tokens, a score for every token of its sentence."""
        first, second = outputs["pair_from"][which], outputs["pair_to"][which, targets][:, None]
        scores: Tensor = self.cue(first, second, _BUCKETS[: first.shape[1], targets].T)[..., 0]
        return scores.float().masked_fill(~_is_token(batch)[which], -1e4)

    def disagreement(self, learned: Outputs, taught: Outputs, batch: Sequence[Example]) -> Tensor:
        is_token = _is_token(batch)
        rows, columns = (is_token & _is_proposed(taught[name]) for name in ("expression", "target"))
        cells = rows[:, :, None] & columns[:, None, :]
        tags = divergence(learned["expression"], taught["expression"]) + divergence(learned["target"], taught["target"])
        loss = tags[is_token].sum() + 0.5 * divergence(learned["polarity"], taught["polarity"])[rows].sum()
        portrayals = divergence(learned["portrayal"], taught["portrayal"])
        loss = loss + 0.2 * portrayals[is_token].sum() + 0.5 * portrayals[columns].sum()
        loss = loss + 0.3 * divergence(self._pair_scores(learned, cells), self._pair_scores(taught, cells)).sum()
        cues = [self._cue_scores(outputs, batch, *columns.nonzero(as_tuple=True)) for outputs in (learned, taught)]
        return (loss + 0.1 * divergence(*cues).sum()) / 100
