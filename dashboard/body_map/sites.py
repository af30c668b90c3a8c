"""The name of the place that was tapped on the body map."""

from woundtrack.records.inputs import BodyPosition, BodyView, Side

# In the units of body_map.html, where each view is 200 wide about its midline.
_WIDTH = 200
_HEIGHTS = {BodyView.FRONT: 440, BodyView.BACK: 440, BodyView.SOLES: 220}
_MIDLINE_WITHIN = 7
_ANY = _WIDTH

# The first that holds the point: its name, its span out from the midline, and its span downward.
_Site = tuple[str, tuple[int, int], tuple[int, int]]
_HEAD_AND_ARMS: tuple[_Site, ...] = (
    ("Head", (0, _ANY), (0, 56)),
    ("Neck", (0, 18), (56, 74)),
    ("Shoulder", (30, _ANY), (56, 104)),
    ("Upper arm", (39, _ANY), (104, 148)),
    ("Elbow", (41, _ANY), (148, 172)),
    ("Forearm", (47, _ANY), (172, 218)),
    ("Hand", (54, _ANY), (218, 280)),
)
_SITES: dict[BodyView, tuple[_Site, ...]] = {
    BodyView.FRONT: (
        *_HEAD_AND_ARMS,
        ("Chest", (0, _ANY), (56, 140)),
        ("Abdomen", (0, _ANY), (140, 202)),
        ("Groin", (0, 26), (202, 240)),
        ("Hip", (26, _ANY), (202, 240)),
        ("Thigh", (0, _ANY), (240, 298)),
        ("Knee", (0, _ANY), (298, 326)),
        ("Lower leg", (0, _ANY), (326, 392)),
        ("Inner ankle", (0, 20), (392, 411)),
        ("Outer ankle", (20, _ANY), (392, 411)),
        ("Top of foot", (0, _ANY), (411, 427)),
        ("Toes", (0, _ANY), (427, 440)),
    ),
    BodyView.BACK: (
        *_HEAD_AND_ARMS,
        ("Upper back", (0, _ANY), (56, 146)),
        ("Lower back", (0, _ANY), (146, 190)),
        ("Sacrum", (0, 12), (190, 214)),
        ("Coccyx", (0, 7), (214, 236)),
        ("Hip", (33, _ANY), (190, 244)),
        ("Buttock", (0, _ANY), (190, 230)),
        ("Ischium", (0, _ANY), (230, 248)),
        ("Back of thigh", (0, _ANY), (244, 298)),
        ("Back of knee", (0, _ANY), (298, 326)),
        ("Calf", (0, _ANY), (326, 392)),
        ("Ankle", (0, _ANY), (392, 412)),
        ("Heel", (0, _ANY), (412, 440)),
    ),
    BodyView.SOLES: (
        ("Great toe", (0, 41), (0, 50)),
        ("Toes", (41, 66), (0, 50)),
        ("Toes", (66, _ANY), (0, 63)),
        ("Forefoot", (0, _ANY), (50, 108)),
        ("Midfoot", (0, _ANY), (108, 162)),
        ("Heel", (0, _ANY), (162, 220)),
    ),
}

SITE_NAMES = frozenset(name for sites in _SITES.values() for name, _, _ in sites)


def site_at(position: BodyPosition) -> tuple[str, Side]:
    across, down = (position.x - 0.5) * _WIDTH, position.y * _HEIGHTS[position.view]
    name = next(
        name
        for name, (near, far), (top, bottom) in _SITES[position.view]
        if near <= abs(across) <= far and top <= down <= bottom
    )
    on_trunk = position.view is not BodyView.SOLES and down < 240
    if on_trunk and abs(across) < _MIDLINE_WITHIN:
        return name, Side.MIDLINE
    # Only from behind is the patient's left on our left.
    return name, Side.LEFT if (across < 0) == (position.view is BodyView.BACK) else Side.RIGHT
