"""The figures of `agreement.json` and `photos.csv`, from each photo's tally."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np

from woundtrack.core.geometry import Floats
from woundtrack.research.agreement.icc import MIN_RATERS, TOO_FEW_RATERS, icc
from woundtrack.research.agreement.panel import Panel
from woundtrack.research.agreement.votes import Region, Tally
from woundtrack.research.scores import THREE, mean_of_known, ratio

_THREE = tuple(map(Region, THREE))


@dataclass(frozen=True)
class ShareRule:
    all_labels: bool = False
    """Shares of all labelled tissue, in place of shares of the three."""
    only_marked: bool = False
    """A tissue's ICC counts only the photos where every rater marked it."""


@dataclass(frozen=True, eq=False)
class Agreement:
    """Arrays run photos × regions × raters, and hold NaN for what is undefined."""

    panel: Panel
    tallies: Sequence[Tally]
    rule: ShareRule

    @cached_property
    def regions(self) -> list[Region]:
        always = Region.WOUND, *_THREE
        return [one for one in Region if one in always or self._areas[:, one].any()]

    @cached_property
    def pairwise_iou(self) -> Floats:
        """Its last axis is the pairs."""
        first, second = np.triu_indices(len(self.panel.raters), 1)
        return np.asarray(self._iou[..., first, second])

    @cached_property
    def photo_iou(self) -> Floats:
        """The mean over the pairs."""
        return mean_of_known(np.moveaxis(self.pairwise_iou, -1, 0))

    @cached_property
    def all_rater_iou(self) -> Floats:
        counts = np.reshape(
            [(one.by_all, one.by_any) for one in self.tallies], (-1, 2, len(Region))
        )
        return self._if_comparable(ratio(counts[:, 0], counts[:, 1]))

    @cached_property
    def consensus_iou(self) -> Floats:
        return self._if_comparable(self._iou[..., :-1, -1])

    @cached_property
    def shares(self) -> dict[Region, Floats]:
        """A rater who marked none of these tissues gave no shares."""
        tissues = self.regions[1:] if self.rule.all_labels else _THREE
        areas = self._areas[..., :-1]
        whole = areas[:, tissues].sum(axis=1)
        return {tissue: ratio(areas[:, tissue], whole) for tissue in tissues}

    def summary(self) -> dict[str, Any]:
        iccs = {}
        for tissue, shares in self.shares.items():
            counted = shares[(shares > 0).all(axis=1)] if self.rule.only_marked else shares
            iccs[tissue.key] = icc(counted)
        return {
            "raters": dict(self.panel.rated),
            "photos": len(self.tallies),
            "refined_photos": sum(bool(photo.refined) for photo in self.panel.photos),
            **asdict(self.rule),
            "icc": {key: one.value for key, one in iccs.items()},
            "icc_details": {key: asdict(one) for key, one in iccs.items()},
            **{region.key: self._of_region(region) for region in self.regions},
            "notes": self._notes(),
            "left_out": {why: list(names) for why, names in self.panel.left_out.items() if names},
        }

    def rows(self) -> list[dict[str, object]]:
        """One for each photo and rater."""
        rows: list[dict[str, object]] = []
        for at, photo in enumerate(self.panel.photos):
            for who, rater in enumerate(self.panel.raters):
                numbers = {f"{one.key}_share": own[at, who] for one, own in self.shares.items()}
                for one in self.regions:
                    numbers[f"{one.key}_consensus_iou"] = self.consensus_iou[at, one, who]
                    numbers[f"{one.key}_pairwise_iou"] = self.photo_iou[at, one]
                    numbers[f"{one.key}_all_rater_iou"] = self.all_rater_iou[at, one]
                cells = {key: _known(round(number, 4)) for key, number in numbers.items()}
                rows.append({"photo": photo.name, "rater": rater, **cells})
        return rows

    @cached_property
    def _shared(self) -> np.ndarray:
        sides = [len(self.panel.raters) + 1] * 2
        return np.reshape([one.shared for one in self.tallies], (-1, len(Region), *sides))

    @cached_property
    def _areas(self) -> np.ndarray:
        return np.diagonal(self._shared, axis1=-2, axis2=-1)

    @cached_property
    def _iou(self) -> Floats:
        both = self._areas[..., :, None] + self._areas[..., None, :]
        return ratio(self._shared, both - self._shared)

    def _if_comparable(self, scores: Floats) -> Floats:
        """One rater would agree perfectly with their own majority."""
        return scores if len(self.panel.raters) >= MIN_RATERS else scores * np.nan

    def _of_region(self, region: Region) -> dict[str, Any]:
        raters, against = self.panel.raters, self.consensus_iou[:, region]
        by_pair = mean_of_known(self.pairwise_iou[:, region])
        photos = int(np.isfinite(self.all_rater_iou[:, region]).sum())
        return {
            "pairwise_iou": _known(mean_of_known(by_pair)),
            "all_rater_iou": _known(mean_of_known(self.all_rater_iou[:, region])),
            "photos": photos,
            "reason": None if photos else self._why_none(),
            "pairs": [
                {"raters": pair, "iou": _known(iou)}
                for pair, iou in zip(combinations(raters, 2), by_pair, strict=True)
            ],
            "consensus_iou": dict(zip(raters, map(_known, mean_of_known(against)), strict=True)),
            "consensus_icc": asdict(icc(against)),
        }

    def _why_none(self) -> str:
        if len(self.panel.raters) < MIN_RATERS:
            return TOO_FEW_RATERS
        return "no rater marked it" if self.tallies else "no photo was rated by every rater"

    def _notes(self) -> list[str]:
        notes = [
            f"Photos left out, {why}: {len(names):,}."
            for why, names in self.panel.left_out.items()
            if names
        ]
        if unshared := np.isnan(self.shares[Region.GRANULATION]).any(axis=1).sum():
            which = "tissue" if self.rule.all_labels else "granulation, slough or eschar"
            notes.append(
                f"Photos left out of the ICC of shares, since a rater marked no {which}: "
                f"{unshared:,}."
            )
        pairs = combinations(self.panel.raters, 2)
        for (first, second), iou in zip(pairs, np.moveaxis(self.pairwise_iou, -1, 0), strict=True):
            if (iou == 1).any() and not (iou < 1).any():
                notes.append(f"{first} and {second} have the very same labels on every photo.")
        return notes


def _known(number: Any) -> float | None:
    return None if np.isnan(number) else float(number)
