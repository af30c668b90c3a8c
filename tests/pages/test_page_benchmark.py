import pytest

from benchmarks.pages import Tab, page_urls
from tests.records.builders import TODAY, add_visit, add_wound, ago, chart
from woundtrack.dashboard import routes


def test_it_times_every_page_and_refuses_one_that_fails(clinic, site, page):
    wound = add_wound(clinic)
    add_visit(clinic, wound, ago(7), 30)
    add_visit(clinic, wound, TODAY, 20)
    tab, urls = Tab(page, site), page_urls(chart(clinic, wound))
    assert len(urls) == len(routes.ALL)
    for url in urls.values():
        timing = tab.time(url)
        assert 0 < timing.answered_ms < timing.drawn_ms
    with pytest.raises(AssertionError, match="did not open"):
        tab.time(routes.WOUND.url(wound="none"))
