import pytest

from tests.browser import wait_until
from tests.research.sets import save_photo
from woundtrack.core.errors import InputError
from woundtrack.records.clinic import open_clinic
from woundtrack.records.folder import DEMO_NOTICE
from woundtrack.records.ratings import list_ratings, list_rounds
from woundtrack.research import demo
from woundtrack.research.agreement.demo import RESEARCHER, SLIPS, start_demo_raters
from woundtrack.research.agreement.figures import Agreement, ShareRule
from woundtrack.research.agreement.rounds import panel_of, photo_of, tally_of
from woundtrack.research.workspace import Workspace


def test_only_the_demo_gets_synthetic_raters_and_a_changed_photo_is_refused(tmp_path):
    clinic, workspace = open_clinic(tmp_path), Workspace(tmp_path)
    demo.draw_dataset(workspace.datasets_dir / demo.DATASET, 3, (320, 240))
    assert not start_demo_raters(clinic)
    (tmp_path / DEMO_NOTICE).touch()
    wait_until(lambda: not start_demo_raters(clinic))
    closed, opened = list_rounds(clinic, RESEARCHER)
    assert (closed.is_open, opened.is_open) == (False, True)
    panel = panel_of(list_ratings(clinic, RESEARCHER, closed.id), list(SLIPS))
    summary = Agreement(panel, list(map(tally_of, panel.photos)), ShareRule()).summary()
    assert summary["photos"] == 3
    assert 0.5 < summary["wound"]["pairwise_iou"] < 1

    assert photo_of(workspace, opened, "scene-01").size == (320, 240)
    save_photo(workspace.datasets[demo.DATASET] / "images/scene-01.jpg", size=(320, 240))
    with pytest.raises(InputError, match="not the photo"):
        photo_of(workspace, opened, "scene-01")
    clinic.engine.dispose()
