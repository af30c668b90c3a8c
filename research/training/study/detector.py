"""RetinaNet on MobileNetV2, for the wound and the marker."""

from collections.abc import Iterable
from contextlib import nullcontext
from functools import partial

import timm
import torch
from torch import Tensor, nn
from torchvision.models.detection.anchor_utils import AnchorGenerator
from torchvision.models.detection.image_list import ImageList
from torchvision.models.detection.retinanet import RetinaNet, RetinaNetHead
from torchvision.ops import FeaturePyramidNetwork, box_iou
from torchvision.ops.feature_pyramid_network import LastLevelP6P7

from woundtrack.core.crop import MAX_CROPS
from woundtrack.research.training.backbone import normalise
from woundtrack.research.training.study.boxes import CLASSES, average_precision
from woundtrack.research.training.study.network import StudyNetwork, load_encoder

# RetinaNet's usual 256 channels would cost many times what MobileNetV2 does.
CHANNELS = 96
# Half the usual, since photos are small here.
ANCHOR_SIDES = (16, 32, 64, 128, 256)
SAME_THING_IOU = 0.5
# Below what the pipeline takes for a candidate, and mild, since it has a say in the outline.
NO_WOUND_LOGIT = -3.0
SUPPRESSED_LOGIT = -1e4


class _Pyramid(nn.Module):
    out_channels = CHANNELS

    def __init__(self) -> None:
        super().__init__()
        self.body = timm.create_model("mobilenetv2_100", features_only=True, out_indices=(2, 3, 4))
        widths = [32, 96, 320]
        self.levels = FeaturePyramidNetwork(widths, CHANNELS, LastLevelP6P7(CHANNELS, CHANNELS))

    def forward(self, images: Tensor) -> list[Tensor]:
        features = {str(level): one.float() for level, one in enumerate(self.body(images))}
        # In bf16 on a CPU, a strided convolution over a map of a few cells can get NaN gradients.
        with torch.autocast(images.device.type, enabled=False) if self.training else nullcontext():
            return list(self.levels(features).values())


class Detector(StudyNetwork):
    """torchvision's parts, without its resizing and its lists of boxes, which do not export."""

    anchors: Tensor

    def __init__(self, side: int) -> None:
        super().__init__(side)
        sides = tuple(tuple(one * 2 ** (step / 3) for step in range(3)) for one in ANCHOR_SIDES)
        grid = AnchorGenerator(sides, ((0.5, 1.0, 2.0),) * len(sides))
        anchors_a_cell = grid.num_anchors_per_location()[0]
        head = RetinaNetHead(CHANNELS, anchors_a_cell, len(CLASSES), partial(nn.GroupNorm, 8))
        self.model = RetinaNet(_Pyramid(), len(CLASSES), anchor_generator=grid, head=head)
        blank = torch.zeros(1, 3, side, side)
        levels = [blank[..., ::stride, ::stride] for stride in (8, 16, 32, 64, 128)]
        anchors = grid(ImageList(blank, [(side, side)]), levels)[0]
        self.register_buffer("anchors", anchors, persistent=False)

    def start_from(self, weights: str) -> None:
        load_encoder(self.model.backbone.body, weights)

    def _predict(self, pixels: Tensor) -> dict[str, Tensor]:
        outputs = self.model.head(self.model.backbone(normalise(pixels)))
        return {name: output.float() for name, output in outputs.items()}

    def loss(self, pixels: Tensor, target: Tensor) -> Tensor:
        """Focal loss for the class, and L1 for the box."""
        present = (rows[rows[:, 4] >= 0] for rows in target)
        targets = [{"boxes": rows[:, :4], "labels": rows[:, 4].long()} for rows in present]
        anchors = [self.anchors] * len(pixels)
        losses = self.model.compute_loss(targets, self._predict(pixels), anchors)
        return torch.stack(list(losses.values())).sum()

    def forward(self, pixels: Tensor) -> tuple[Tensor, Tensor]:
        """For one view: classes x `MAX_CROPS` boxes, best first, and their logits."""
        outputs = self._predict(pixels)
        boxes = self.model.box_coder.decode_single(outputs["bbox_regression"][0], self.anchors)
        return suppress(boxes.clamp(0, self.side), outputs["cls_logits"][0].T)

    def score(self, batches: Iterable[tuple[Tensor, Tensor]]) -> dict[str, float | None]:
        """Average precision at IoU 0.75."""
        views = [
            (*self(one[None]), rows)
            for pixels, target in batches
            for one, rows in zip(pixels, target, strict=True)
        ]
        return {
            name: average_precision(
                (boxes[kind].cpu(), logits[kind].cpu(), rows[rows[:, 4] == kind, :4].cpu())
                for boxes, logits, rows in views
            )
            for kind, name in enumerate(CLASSES)
        }

    def roles(self, pixels: Tensor) -> dict[str, Tensor]:
        boxes, logits = self(pixels)
        kind = CLASSES.index("wound")
        return {"wound": paint(boxes[kind], logits[kind], self.side)[None, None]}


def suppress(boxes: Tensor, logits: Tensor) -> tuple[Tensor, Tensor]:
    """Greedy non-maximum suppression for each row of logits, in a fixed number of rounds."""
    kept_boxes, kept_logits = [], []
    places = torch.arange(len(boxes), device=boxes.device)
    for _ in range(MAX_CROPS):
        best, place = logits.max(1)
        kept_boxes.append(boxes[place])
        kept_logits.append(best)
        # A box of no area does not overlap even itself.
        same = (box_iou(boxes[place], boxes) > SAME_THING_IOU) | (places == place[:, None])
        logits = logits.masked_fill(same, SUPPRESSED_LOGIT)
    return torch.stack(kept_boxes, 1), torch.stack(kept_logits, 1)


def paint(boxes: Tensor, logits: Tensor, side: int) -> Tensor:
    """Each box's logit over the ellipse that it bounds, so the pipeline finds that box again."""
    centres, radii = (boxes[:, :2] + boxes[:, 2:]) / 2, (boxes[:, 2:] - boxes[:, :2]) / 2
    places = torch.arange(side, device=boxes.device) + 0.5
    offsets = ((places - centres[..., None]) / radii.clamp(min=1)[..., None]) ** 2
    inside = offsets[:, 0, None, :] + offsets[:, 1, :, None] <= 1
    painted = torch.where(inside, logits[:, None, None], NO_WOUND_LOGIT)
    return painted.amax(0).clamp(min=NO_WOUND_LOGIT)
