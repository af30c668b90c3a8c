"""Boxes, losses, what the networks are shown, and where their weights start."""

import cv2
import numpy as np
import pytest
import timm
import torch
from PIL import Image
from safetensors.torch import save_file
from torchvision.ops import nms
from transformers import SegformerConfig, SegformerForImageClassification

from woundtrack.core.detection import SECOND_LOOK_LOGIT
from woundtrack.core.labels import Tissue
from woundtrack.research.datasets import Case, read_cases
from woundtrack.research.masks import UNKNOWN
from woundtrack.research.training.study.architectures import AnyShape, build, carry_over
from woundtrack.research.training.study.boxes import average_precision, boxes_of
from woundtrack.research.training.study.detector import paint, suppress
from woundtrack.research.training.study.samples import samples_of
from woundtrack.research.training.study.segmenters import Segmenter, cross_entropy, dice_loss
from woundtrack.synthetic import random_spec, render


def boxes(*rows):
    return torch.tensor(rows, dtype=torch.float32).reshape(-1, 4)


def test_average_precision_of_a_worked_example():
    true, close, loose = (0, 0, 10, 10), (0, 0, 10, 8), (0, 0, 10, 7)
    views = [
        (boxes(close, true), torch.tensor([0.9, 0.8]), boxes(true)),
        (boxes(loose, true), torch.tensor([0.7, 0.6]), boxes(true, (20, 20, 30, 30))),
    ]
    # A hit, its double, a box at IoU 0.7, a hit, and one wound never found.
    assert average_precision(views) == pytest.approx((1 + 2 / 4 + 0) / 3)
    assert average_precision([(boxes(true), torch.tensor([0.9]), boxes())]) is None


def test_suppression_is_torchvisions():
    torch.manual_seed(0)
    corners, logits = torch.rand(200, 2) * 20, torch.randn(2, 200)
    candidates = torch.cat([corners, corners + 10 + torch.rand(200, 2) * 20], 1)
    for kept, row in zip(suppress(candidates, logits)[0], logits, strict=True):
        assert torch.equal(kept, candidates[nms(candidates, row, 0.5)[: len(kept)]])


def test_the_pipeline_reads_a_painted_box_back():
    logits = paint(boxes((8, 20, 40, 36), (50, 2, 60, 12)), torch.tensor([1.0, -2.0]), 64)
    assert cv2.boundingRect((logits > SECOND_LOOK_LOGIT).byte().numpy()) == (8, 20, 32, 16)


class Mirror(Segmenter):
    """Its background logit is a constant, and the others are the colours."""

    def forward(self, pixels):
        colours = pixels.permute(0, 3, 1, 2)
        return torch.cat([torch.full_like(colours[:, :1], 100), colours], 1)


@pytest.mark.parametrize("shape", [(40, 120), (120, 40)])
def test_logits_lie_on_the_picture_and_background_becomes_other(shape):
    pixels = torch.zeros(1, *shape, 3, dtype=torch.uint8)
    pixels[0, 10:30, 20:36, 1] = 200
    labels = AnyShape(Mirror("tissue", 96))(pixels)["tissue"][0].argmax(0).numpy() + 1
    assert set(labels.flat) == {Tissue.SLOUGH, Tissue.OTHER}
    assert cv2.boundingRect((labels == Tissue.SLOUGH).astype(np.uint8)) == (20, 10, 16, 20)


@pytest.mark.parametrize("loss", [cross_entropy, dice_loss])
def test_losses_reward_the_truth_and_ignore_the_unknown(loss):
    logits = torch.zeros(1, 4, 1, 3, requires_grad=True)
    loss(logits, torch.tensor([[[0, 2, UNKNOWN]]], dtype=torch.uint8)).backward()
    assert logits.grad[0, :, 0, :2].argmin(0).tolist() == [0, 2]
    assert not logits.grad[..., 2].any()
    assert loss(logits, torch.full((1, 1, 3), UNKNOWN, dtype=torch.uint8)) == 0


def test_pasted_markers_get_boxes_around_their_colours(data):
    [sample] = samples_of(read_cases(data / "drawn", "train")[0], "boxes")
    views = [sample.plain(224, np.random.default_rng(seed)) for seed in range(12)]
    marked = [view for view in views if (view["target"][:, 4] == 1).any()]
    bare = next(view for view in views if not (view["target"][:, 4] == 1).any())
    assert len(marked) > 4
    for view in marked:
        changed = (view["pixels"] != bare["pixels"]).any(2).astype(np.uint8)
        [box] = view["target"][view["target"][:, 4] == 1]
        assert box[:4] == pytest.approx(boxes_of(changed)[0, :4], abs=2)


def test_a_photos_own_marker_is_not_taught_as_background(tmp_path):
    scene = render(random_spec(3, size=(800, 600), marker="square"))
    scene.save(tmp_path / "photo.jpg")
    Image.fromarray(scene.labels).save(tmp_path / "mask.png")
    case = Case("1", "train", tmp_path / "photo.jpg", None, tmp_path / "mask.png")
    [sample] = samples_of(case, "boxes")
    assert set(boxes_of(sample.labels)[:, 4]) == {-1, 0, 1}


@pytest.mark.parametrize(
    ("architecture", "classifier", "encoder"),
    [("retinanet", "mobilenetv2_100", "backbone.body"), ("deeplab", "resnet50", "encoder")],
)
def test_an_encoder_starts_from_a_timm_classifier(tmp_path, architecture, classifier, encoder):
    weights = timm.create_model(classifier).state_dict()
    save_file(weights, tmp_path / "model.safetensors")
    loaded = build(architecture, "wound", 64, str(tmp_path)).model.get_submodule(encoder)
    assert all(torch.equal(one, weights[key]) for key, one in loaded.state_dict().items())


def test_segformer_starts_from_a_classifier_and_carries_on_to_tissue(tmp_path):
    classifier = SegformerForImageClassification(SegformerConfig())
    classifier.save_pretrained(tmp_path)
    wound, tissue = build("segformer", "wound", 64, str(tmp_path)), build("segformer", "tissue", 64)
    save_file(wound.state_dict(), tmp_path / "wound.safetensors")
    carry_over(tissue, tmp_path / "wound.safetensors")
    torch.testing.assert_close(
        tissue.model.segformer.state_dict(), classifier.segformer.state_dict()
    )
    fusers = (one.model.decode_head.linear_fuse.weight for one in (wound, tissue))
    assert torch.equal(*fusers)
