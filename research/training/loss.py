"""What training minimises."""

from collections.abc import Sequence

from torch import Tensor
from torch.nn import functional


def segmentation_loss(
    wound: Tensor, tissue: Tensor, planes: Tensor, tissue_weights: Sequence[float]
) -> Tensor:
    """Cross-entropy plus Dice, for the outline and for the tissues, where each is known."""
    outside, named, inside = planes[:, :1], planes[:, 1:-1], planes[:, 1:].sum(1, keepdim=True)
    known = outside + inside
    entropy = -(inside * functional.logsigmoid(wound) + outside * functional.logsigmoid(-wound))
    chance = wound.sigmoid()
    # Dice view by view, so that a tiny ulcer counts as much as a large one.
    outline_dice = _dice(chance * inside, chance * known + inside, (1, 2, 3), smoothing=4)
    outline = 2 * entropy.sum() / known.sum().clamp(min=1) + 1 - outline_dice.mean()

    labelled = named.sum(1, keepdim=True)
    # Between counting every pixel and every wound alike.
    weight = labelled.sum((2, 3), keepdim=True).clamp(min=100).rsqrt()
    weight = weight / (weight * labelled).sum().clamp(min=1)
    chances = tissue.softmax(1)
    tissue_entropy = -(weight * named * tissue.log_softmax(1)).sum((0, 2, 3))
    tissue_dice = _dice(
        weight * chances * named, weight * (chances * labelled + named), (0, 2, 3), smoothing=0.02
    )
    # Other wound bed is too rare for a batch's Dice to mean anything.
    weights = tissue.new_tensor(tissue_weights)
    return outline + (weights * tissue_entropy).sum() + (weights * (1 - tissue_dice))[:3].mean()


def _dice(overlap: Tensor, both: Tensor, over: tuple[int, ...], smoothing: float) -> Tensor:
    return (2 * overlap.sum(over) + smoothing) / (both.sum(over) + smoothing)
