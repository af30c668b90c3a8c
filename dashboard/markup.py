"""Pieces of HTML. Every word passed in is escaped, except in a table's cells."""

from base64 import b64encode
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from io import BytesIO

from PIL import Image

from woundtrack.core.geometry import Pixels
from woundtrack.core.healing.concerns import Concern, ConcernKind
from woundtrack.core.healing.headlines import Headline
from woundtrack.core.labels import Tissue
from woundtrack.core.palette import Palette
from woundtrack.core.proportions import ByTissue
from woundtrack.core.wording import TISSUE_NAMES, UNKNOWN


def data_uri(content: bytes, media_type: str = "image/jpeg") -> str:
    return f"data:{media_type};base64,{b64encode(content).decode()}"


def picture_uri(pixels: Pixels) -> str:
    """Tissue is told by colour, so colour keeps its full resolution."""
    jpeg = BytesIO()
    Image.fromarray(pixels).save(jpeg, "JPEG", quality=88, subsampling=0)
    return data_uri(jpeg.getvalue())


def anchor(url: str, words: str, style: str = "") -> str:
    return f'<a class="{style}" href="{escape(url)}">{escape(words)}</a>'


def line(*facts: str, style: str = "wt-muted") -> str:
    """Those that are not blank, between dots."""
    return f'<div class="{style}">{escape(" · ".join(fact for fact in facts if fact))}</div>'


def fact_list(facts: Mapping[str, str]) -> str:
    pairs = (f"<dt>{escape(name)}</dt><dd>{escape(fact)}</dd>" for name, fact in facts.items())
    return f'<dl class="wt-facts">{"".join(pairs)}</dl>'


def concern_list(concerns: Iterable[Concern]) -> str:
    return "".join(line(one.reason, style=f"wt-concern wt-{_weight(one)}") for one in concerns)


def _weight(concern: Concern) -> str:
    if concern.kind.rank < ConcernKind.GROWTH.rank:
        return "urgent"
    return "worrying" if concern.kind.rank < ConcernKind.OVERDUE.rank else "due"


def table(headings: Sequence[str], rows: Iterable[Sequence[str]], style: str) -> str:
    """From cells that are already markup. The first of each row heads it."""
    head = "".join(f'<th scope="col">{one}</th>' if one else "<td></td>" for one in headings)
    body = "".join(_table_row(headings, row) for row in rows)
    return (
        f'<div class="wt-sheet {style}" tabindex="0">'
        f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
    )


def _table_row(headings: Sequence[str], row: Sequence[str]) -> str:
    """Each cell that says something names its column, for where a row is stacked."""
    cells = (
        f"<td>{cell}</td>" if cell == UNKNOWN else f'<td data-name="{escape(name)}">{cell}</td>'
        for name, cell in zip(headings[1:], row[1:], strict=True)
    )
    return f'<tr><th scope="row">{row[0]}</th>{"".join(cells)}</tr>'


def headline_tiles(headlines: Iterable[Headline]) -> str:
    tiles = "".join(
        f"<div><span>{escape(one.label)}</span><b>{escape(one.value)}</b>"
        f"<span>{escape(one.detail)}</span></div>"
        for one in headlines
    )
    return f'<div class="wt-headlines">{tiles}</div>'


def swatch(colour: str) -> str:
    return f'<span class="wt-swatch" style="background: {colour}"></span>'


def tissue_name(tissue: Tissue, palette: Palette) -> str:
    return swatch(palette.hex(tissue)) + TISSUE_NAMES[tissue]


def tissue_key(palette: Palette) -> str:
    names = "".join(f"<span>{tissue_name(tissue, palette)}</span>" for tissue in Tissue)
    return f'<div class="wt-key">{names}</div>'


def tissue_bar(pixels: ByTissue, palette: Palette) -> str:
    """Drawn to the whole wound bed."""
    parts = (
        f'<i style="flex: {pixels[tissue]}; background: {palette.hex(tissue)}"></i>'
        for tissue in Tissue
    )
    return f'<div class="wt-bar">{"".join(parts)}</div>'
