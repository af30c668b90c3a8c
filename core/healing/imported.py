"""Traced figures that came in a spreadsheet, with no photo behind them."""

from typing import Annotated

from pydantic import Field

from woundtrack.core.healing.findings import Form
from woundtrack.core.proportions import ByTissue, Shares
from woundtrack.core.scale import ScaleMethod

Length = Annotated[float, Field(ge=0, le=200)]


class ImportedTracing(Form):
    """Kept as it was given. Any part may be unknown."""

    outlined: bool = True
    """False when the photo showed no wound."""
    at_least: bool = False
    area_cm2: Annotated[float, Field(ge=0, le=10_000)] | None = None
    perimeter_cm: Annotated[float, Field(gt=0, le=10_000)] | None = None
    length_cm: Length | None = None
    width_cm: Length | None = None
    longest_axis_cm: Length | None = None
    longest_axis_width_cm: Length | None = None
    shares: Shares = Shares()
    scale_method: ScaleMethod | None = None
    model_version: Annotated[str, Field(max_length=200)] | None = None
    head_confirmed: bool = False

    @property
    def bed(self) -> ByTissue | None:
        """In proportion to each tissue's part of the whole wound bed."""
        shares = self.shares
        if shares.other_pct is None:
            return None
        three = (shares.granulation_pct, shares.slough_pct, shares.eschar_pct)
        rest = 1 - shares.other_pct / 100
        granulation, slough, eschar = (rest * (share or 0) for share in three)
        return ByTissue(granulation, slough, eschar, shares.other_pct)
