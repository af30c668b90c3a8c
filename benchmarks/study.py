"""The study's pipeline as it describes it, in eager PyTorch, with random weights."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from segmentation_models_pytorch import DeepLabV3Plus
from torchvision.models.detection import RetinaNet
from torchvision.models.detection.anchor_utils import AnchorGenerator
from torchvision.models.detection.backbone_utils import mobilenet_backbone
from transformers import SegformerConfig, SegformerForSemanticSegmentation

SIDE = 320


def study_pipeline() -> Callable[[Path], object]:
    """Random weights detect nothing, so the crop is the middle of the photo."""
    pyramid = mobilenet_backbone(backbone_name="mobilenet_v2", weights=None, fpn=True)
    anchors = AnchorGenerator(((32, 64, 128),) * 3, ((0.5, 1.0, 2.0),) * 3)
    detector = RetinaNet(pyramid, 3, SIDE, SIDE, anchor_generator=anchors).eval()
    outliner = SegformerForSemanticSegmentation(SegformerConfig(num_labels=2)).eval()
    classifier = DeepLabV3Plus("resnet50", encoder_weights=None, classes=4).eval()

    def tensor(image: Image.Image) -> torch.Tensor:
        small = np.array(image.resize((SIDE, SIDE), Image.Resampling.BILINEAR))
        return torch.from_numpy(small).permute(2, 0, 1)[None].contiguous() / 255

    @torch.inference_mode()
    def run(path: Path) -> object:
        photo = Image.open(path).convert("RGB")
        detector(tensor(photo))
        x, y, half = photo.width // 2, photo.height // 2, min(photo.size) // 4
        crop = tensor(photo.crop((x - half, y - half, x + half, y + half)))
        wound = torch.nn.functional.interpolate(outliner(crop).logits, SIDE, mode="bilinear")
        return torch.bincount((classifier(crop).argmax(1) * wound.argmax(1)).flatten())

    return run
