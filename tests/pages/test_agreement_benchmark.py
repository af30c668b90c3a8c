import re

from benchmarks.agreement import main


def test_the_benchmark_runs(capsys):
    main(photo_counts=[3], rounds=1)
    assert re.search(r"\| Page, later views, ms \| \d+ \(\d+\) \|", capsys.readouterr().out)
