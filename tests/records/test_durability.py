from benchmarks.durability import Tally, kill_savers, save_at_once


def test_killed_savers_lose_nothing_acknowledged(open_empty_clinic, tmp_path):
    with open_empty_clinic.new_storage() as storage:
        assert kill_savers(tmp_path, storage, kills=4).is_clean


def test_processes_saving_at_once_lose_and_duplicate_nothing(open_empty_clinic, tmp_path):
    with open_empty_clinic.new_storage() as storage:
        assert save_at_once(tmp_path, storage, processes=3, visit_count=12) == Tally(12, 0, 0, 0)
