import re

from benchmarks.evaluation import main


def test_the_benchmark_runs(capsys):
    main(photo_counts=[2], rounds=1)
    assert re.search(r"\| Plots, ms \| \d+ \(\d+\) \|", capsys.readouterr().out)
