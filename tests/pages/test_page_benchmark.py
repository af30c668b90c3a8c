import pytest

from benchmarks.pages import Tab
from woundtrack.dashboard import routes


def test_it_times_a_page_and_refuses_one_that_fails(site, page):
    """test_access_rules takes it to every page."""
    tab = Tab(page, site)
    timing = tab.time(routes.WORKLIST.url())
    assert 0 < timing.answered_ms < timing.drawn_ms
    with pytest.raises(AssertionError, match="did not open"):
        tab.time(routes.WOUND.url(wound="none"))
