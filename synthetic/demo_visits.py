"""Entering one of the demo's stories, through the same calls as a nurse's pages."""

from dataclasses import replace
from datetime import UTC, timedelta

import numpy as np

from woundtrack import core
from woundtrack.core.assessment import Assessment
from woundtrack.core.healing.findings import WoundType
from woundtrack.core.labels import LabelMap
from woundtrack.core.measurement import measure
from woundtrack.core.photo import open_photo
from woundtrack.records import patients, photos, regions, revisions, visits, wound_states, wounds
from woundtrack.records.access import Actor, Role
from woundtrack.records.clinic import Clinic
from woundtrack.records.inputs import Correction, PhotoRole, VisitDetails, WoundState, new_id
from woundtrack.records.views import Visit
from woundtrack.synthetic.demo_past import enter_past_wounds
from woundtrack.synthetic.demo_stories import Look, Seen, Story
from woundtrack.synthetic.scene import Scene, render
from woundtrack.synthetic.spec import SceneSpec, WoundSpec

NURSE = Actor("Demo nurse", Role.NURSE)
PHOTO_SIZE = (1024, 768)
WOUND_SPACING_CM = 4.5
ONSET_DAYS_BEFORE = 10
# The nurse redraws a wound when a tissue is off by this share of its area. So the stories read
# the same whichever model is installed.
TOLERANCE = 0.04


def enter_story(clinic: Clinic, story: Story, number: int) -> None:
    """The patient's id is `demo-NUMBER`, and the wounds' are `demo-NUMBER-1` and so on."""
    then = _days_back(clinic, story.visits[0].days_ago)
    patient = patients.add_patient(then, NURSE, f"demo-{number}", story.patient)
    wound_ids = [f"{patient.id}-{index + 1}" for index in range(len(story.wounds))]
    onset = {"onset": then.today() - timedelta(ONSET_DAYS_BEFORE)}
    for wound_id, details in zip(wound_ids, story.wounds, strict=True):
        wounds.add_wound(then, NURSE, wound_id, patient.id, details.model_copy(update=onset))
    for seen in story.visits:
        then = _days_back(clinic, seen.days_ago)
        day = then.today()
        for visit in _begin(then, story, seen, number, wound_ids):
            if not seen.draft:
                filled = VisitDetails(day=day, findings=seen.findings)
                visits.confirm_visit(then, NURSE, visit.id, filled, visit.version)
        if seen.stage:
            wounds.record_stage(then, NURSE, wound_ids[0], seen.stage, day)
    if story.healed:
        wound_states.end_wound(then, NURSE, wound_ids[0], WoundState.HEALED, day)
    enter_past_wounds(clinic, NURSE, patient.id, number)


def _days_back(clinic: Clinic, days: int) -> Clinic:
    """The clinic with its clock turned back, so that histories agree with the visits' dates."""
    now = clinic.local(clinic.clock())
    shift = now.astimezone(UTC) - (now - timedelta(days)).astimezone(UTC)
    return replace(clinic, clock=lambda: clinic.clock() - shift)


def _begin(
    clinic: Clinic, story: Story, seen: Seen, number: int, wound_ids: list[str]
) -> tuple[Visit, ...]:
    """A draft for each wound, with its photos filed and checked."""
    visit_id, (first, *others) = new_id(), wound_ids
    if not seen.looks:
        return (visits.begin_visit(clinic, NURSE, visit_id, first),)
    shots = {PhotoRole.MEASURED: seen.looks}
    if seen.after_debridement:
        after = (seen.after_debridement,)
        shots = {PhotoRole.BEFORE_DEBRIDEMENT: seen.looks, PhotoRole.AFTER_DEBRIDEMENT: after}
    for role, looks in shots.items():
        scene = render(_scene_spec(clinic, story, seen, number, looks))
        content, photo_id, latest = scene.jpeg(), new_id(), 0
        photo = open_photo(content)
        found = core.analyze(photo)
        visit = photos.add_photo(
            clinic, NURSE, photo_id, visit_id, first, content, found, role, photo
        )
        if not seen.draft:
            checked = _checked(found, scene, story, seen)
            latest = revisions.save_revision(clinic, NURSE, photo_id, checked, based_on=0).number
    if others:
        filed = dict(enumerate(others, start=1))
        return regions.choose_regions(clinic, NURSE, photo_id, {0}, latest, filed)
    return (visit,)


def _scene_spec(
    clinic: Clinic, story: Story, seen: Seen, number: int, looks: tuple[Look, ...]
) -> SceneSpec:
    """The same skin and wound at each visit, from a slightly different place."""
    rng = np.random.default_rng([number, seen.days_ago])
    return SceneSpec(
        seed=number,
        wounds=tuple(
            WoundSpec(10 * number + index, look.size_cm, (0, index * WOUND_SPACING_CM), look.mix)
            for index, look in enumerate(looks)
        ),
        phototype=story.patient.phototype or 3,
        body=story.body,
        marker="card" if seen.marker else None,
        size=PHOTO_SIZE,
        skin_margin_cm=rng.uniform(1.5, 3),
        tilt_degrees=rng.uniform(0, 12),
        tilt_direction_degrees=rng.uniform(0, 360),
        roll_degrees=rng.uniform(-4, 4),
        taken_at=clinic.local(clinic.clock()).replace(tzinfo=None),
    )


def _checked(found: Assessment, scene: Scene, story: Story, seen: Seen) -> Correction:
    """The model's result where it is right, and the truth where it is not."""
    truth = LabelMap.from_array(scene.labels)
    drawn, proposed = measure(truth, None), found.measurement
    assert drawn.total
    right = (
        proposed.total is not None
        and len(proposed.wounds) == len(drawn.wounds)
        and np.abs(np.subtract(proposed.total.pixels.amounts, drawn.total.pixels.amounts)).max()
        <= TOLERANCE * drawn.total.pixels.total
    )
    # PUSH takes its length and width from a tracing only when the head's direction is given.
    scored = story.wounds[0].wound_type is WoundType.PRESSURE
    return Correction(
        found.labels if right else truth,
        found.scale,
        scene.spec.roll_degrees if scored else None,
        seen.wraps_around,
    )
