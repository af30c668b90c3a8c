import socket
from time import perf_counter
from urllib.parse import urlsplit

from benchmarks.slow_link import slow_link
from tests.browser import HOST


def test_it_counts_and_delays_what_comes_back():
    content = bytes(range(250)) * 500  # A fifth of a second's worth.
    with (
        socket.create_server((HOST, 0)) as server,
        slow_link(f"http://{HOST}:{server.getsockname()[1]}") as (site, down),
    ):
        start = perf_counter()
        with socket.create_connection((HOST, urlsplit(site).port)) as browser:
            with server.accept()[0] as answering:
                answering.sendall(content)
            assert browser.makefile("rb").read() == content
        assert perf_counter() - start > 0.3
    assert down.carried == len(content)
