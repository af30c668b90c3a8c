import pytest

from woundtrack.dashboard.forms.formats import DAY, DECIMAL, WHOLE


@pytest.mark.parametrize(
    ("format", "value", "entries"),
    [
        (DECIMAL, 0.5, ["0.5", "0,5", ",5", " 0.50 "]),
        (DECIMAL, 10.0, ["10", "10,", "10.0"]),
        (WHOLE, 12, ["12"]),
        (DAY, "2024-02-29", ["2024-02-29", "20240229", "2024.2.29", "2024/02/29"]),
    ],
)
def test_ways_to_type_one_value(format, value, entries):
    assert format.write(value) == entries[0]
    assert {format.read(entry) for entry in entries} == {value}
    assert format.read(" ") is None


@pytest.mark.parametrize(
    ("format", "entries"),
    [
        (DECIMAL, ["1,2,3", "1.000,5", "1 5", "1e3", "nan", "1_0", "5 mm", ","]),
        (WHOLE, ["1,5", "1.5", "three"]),
        (DAY, ["2026-11-31", "1950-02-29", "2026-13-01", "03-04-2026", "26-03-04", "2026111"]),
    ],
)
def test_anything_else_is_refused_and_kept_as_typed(format, entries):
    for entry in entries:
        assert format.fault(entry)
        assert format.read(entry) == entry
