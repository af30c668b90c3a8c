"""From the colours that a file holds to sRGB."""

import io
import struct
from collections.abc import Callable
from functools import lru_cache

import numpy as np
from PIL import Image, ImageCms

from woundtrack.core.exif import Exif
from woundtrack.core.geometry import Floats, Point

_Curve = Callable[[Floats], Floats]
_Primaries = tuple[Point, Point, Point]

_D65 = (0.3127, 0.3290)
_D50_XYZ = np.array([0.9642, 1.0, 0.8249])
_BRADFORD = np.array(
    [[0.8951, 0.2664, -0.1614], [-0.7502, 1.7135, 0.0367], [0.0389, -0.0685, 1.0296]]
)
_SRGB = ((0.64, 0.33), (0.30, 0.60), (0.15, 0.06))
_ADOBE_RGB = ((0.64, 0.33), (0.21, 0.71), (0.15, 0.06))
_DISPLAY_P3 = ((0.680, 0.320), (0.265, 0.690), (0.150, 0.060))
_BT_2020 = ((0.708, 0.292), (0.170, 0.797), (0.131, 0.046))


def srgb_light(signal: Floats) -> Floats:
    return np.where(signal <= 0.04045, signal / 12.92, ((signal + 0.055) / 1.055) ** 2.4)


def _pq_light(signal: Floats) -> Floats:
    """ITU-R BT.2100, with paper white at 203 cd/m²."""
    root = signal ** (1 / 78.84375)
    light = (np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)) ** (16384 / 2610)
    return light * 10_000 / 203


def _hlg_light(signal: Floats) -> Floats:
    """ITU-R BT.2100, with paper white at 75% of the signal."""
    upper = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
    return np.where(signal <= 0.5, signal**2 / 3, upper) / 0.26496


# HEIC's nclx box names a colour space by the codes of ITU-T H.273. The rest are close to sRGB.
_NCLX_PRIMARIES: dict[int, _Primaries] = {9: _BT_2020, 11: _DISPLAY_P3, 12: _DISPLAY_P3}
_NCLX_CURVES: dict[int, _Curve] = {8: lambda signal: signal, 16: _pq_light, 18: _hlg_light}


def profile_of(image: Image.Image, exif: Exif) -> bytes | None:
    """The ICC profile that a file embeds, or one for the colour space that it only names."""
    if (embedded := image.info.get("icc_profile")) and isinstance(embedded, bytes):
        return embedded
    if nclx := image.info.get("nclx_profile"):
        return _icc_profile(
            _NCLX_PRIMARIES.get(nclx["color_primaries"], _SRGB),
            _NCLX_CURVES.get(nclx["transfer_characteristics"], srgb_light),
        )
    if exif.says_adobe_rgb:
        return _icc_profile(_ADOBE_RGB, lambda signal: signal ** (563 / 256))
    return None


def to_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    if profile and (transform := _transform(profile, image.mode)):
        return transform.apply(image)
    return image if image.mode == "RGB" else image.convert("RGB")


@lru_cache(maxsize=8)
def _transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    """None for a profile that is broken, is meant for other channels, or is sRGB already."""
    try:
        srgb = ImageCms.createProfile("sRGB")
        transform = ImageCms.buildTransform(io.BytesIO(profile), srgb, mode, "RGB")
    except ImageCms.PyCMSError:
        return None
    # sRGB profiles go by many names, so tell them by what they do.
    colours = (np.indices((16, 16, 16)).T.reshape(64, 64, 3) * 17).astype(np.uint8)
    result = np.asarray(transform.apply(Image.fromarray(colours).convert(mode)), np.int16)
    return transform if np.abs(result - colours).max() > 1 else None


def _icc_profile(primaries: _Primaries, light: _Curve) -> bytes:
    """The least that LittleCMS needs: where the three primaries lie, and the tone curve."""
    x, y = np.array([*primaries, _D65]).T
    xyz = np.array([x, y, 1 - x - y]) / y
    rgb, white = xyz[:, :3], xyz[:, 3]
    cone_gain = np.diag((_BRADFORD @ _D50_XYZ) / (_BRADFORD @ white))
    to_d50 = np.linalg.inv(_BRADFORD) @ cone_gain @ _BRADFORD
    colorants = to_d50 @ (rgb * np.linalg.solve(rgb, white))
    curve = np.rint(light(np.linspace(0, 1, 256)).clip(0, 1) * 65535).astype(">u2")

    tags = {}
    for channel, colorant in zip((b"r", b"g", b"b"), colorants.T, strict=True):
        tags[channel + b"XYZ"] = b"XYZ \0\0\0\0" + np.rint(colorant * 65536).astype(">i4").tobytes()
        tags[channel + b"TRC"] = struct.pack(">4s4xI", b"curv", len(curve)) + curve.tobytes()
    table, end = b"", 132 + 12 * len(tags)
    for signature, data in tags.items():
        table += struct.pack(">4sII", signature, end, len(data))
        end += len(data)
    header = struct.pack(">I4xI12s12x4s88xI", end, 0x02400000, b"mntrRGB XYZ ", b"acsp", len(tags))
    return header + table + b"".join(tags.values())
