from itertools import count, islice

import pytest

from woundtrack.core.overlapped import WORKERS, overlapped


def test_results_keep_their_order_and_a_failure_is_only_its_own():
    first, second, *rest = overlapped(lambda n: 60 // n, [1, 0, 2, 3, 4, 5, 6])
    assert [one.result() for one in (first, *rest)] == [60, 30, 20, 15, 12, 10]
    with pytest.raises(ZeroDivisionError):
        second.result()


def test_it_runs_only_a_little_ahead_of_its_reader():
    items = count()
    assert [one.result() for one in islice(overlapped(str, items), 3)] == ["0", "1", "2"]
    assert next(items) == 3 + WORKERS
