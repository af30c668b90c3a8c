import numpy as np
import pytest

from tests.core.marker_shots import Shot
from woundtrack.core.errors import InputError
from woundtrack.core.geometry import Size
from woundtrack.core.manual_scale import scale_from_rectangle, scale_from_ruler

SIZE = Size(1000, 750)
BOX = [(100, 100), (400, 100), (400, 300), (100, 300)]


def test_a_ruler_gives_lengths_in_any_direction():
    scale = scale_from_ruler((10, 20), (310, 420), 5)
    first, second = scale.to_cm([(700, 0), (700, 200)])
    assert np.linalg.norm(first - second) == pytest.approx(2)
    assert (scale.method, scale.tilt_degrees) == ("ruler", None)


@pytest.mark.parametrize(
    ("second", "length_cm"),
    [((1, 1), 5), ((np.nan, 0), 5), ((np.inf, 0), 5), ((99, 0), 0), ((99, 0), np.nan)],
)
def test_an_unusable_ruler_is_refused(second, length_cm):
    with pytest.raises(InputError):
        scale_from_ruler((0, 0), second, length_cm)


@pytest.mark.parametrize("sides", [(8.56, 5.4), (5, 4), (3, 3), (10, 2)])
@pytest.mark.parametrize("tilt", [(0, 0), (15, -20)])
@pytest.mark.parametrize("focal", [850, None])
def test_a_rectangle_gives_one_result_from_any_corner_either_way(sides, tilt, focal):
    shot = Shot(tilt=tilt, place_cm=(3, 2))
    corners = shot.on_marker(np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * sides / 2)
    for start in range(4):
        for way in (1, -1):
            given = np.roll(corners, start, axis=0)[::way].tolist()
            scale = scale_from_rectangle(given, *sides, SIZE, focal)
            middle, right, below = scale.to_cm(shot.on_plane([(0, 0), (2, 0), (0, 2)]))
            assert np.linalg.norm([right - middle, below - middle], axis=1) == pytest.approx(
                2, rel=0.01
            )
            assert abs(shot.area_error(scale)) < 0.01


@pytest.mark.parametrize(
    ("corners", "width_cm"),
    [
        (BOX[:3], 3),
        ([BOX[0], BOX[2], BOX[1], BOX[3]], 3),
        ([BOX[0], BOX[1], (200, 150), BOX[3]], 3),
        ([BOX[0], BOX[0], BOX[2], BOX[3]], 3),
        ([(0, 0), (100, 0), (200, 0), (300, 0)], 3),
        ([*BOX[:3], (np.nan, 0)], 3),
        ([(240, 100), (260, 100), (400, 300), (100, 300)], 3),
        (BOX, -3),
        (BOX, np.inf),
    ],
)
def test_an_unusable_rectangle_is_refused(corners, width_cm):
    with pytest.raises(InputError):
        scale_from_rectangle(corners, width_cm, 2, SIZE, None)


def test_sides_that_cannot_be_told_apart_are_refused():
    seen_square = [(470, 345), (530, 345), (530, 405), (470, 405)]
    with pytest.raises(InputError, match="which side"):
        scale_from_rectangle(seen_square, 2.4, 2, SIZE, None)
