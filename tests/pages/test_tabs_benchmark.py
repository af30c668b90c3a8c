from benchmarks import tabs


def test_it_runs_at_a_tiny_size(monkeypatch, capsys):
    monkeypatch.setattr(tabs, "PHOTO_SIZE", (640, 480))
    tabs.main(tabs=1, seconds=0, pace=0)
    assert "0 errors, and 1 of 1 photos filed" in capsys.readouterr().out
