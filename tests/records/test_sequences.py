"""Whatever people do, in whatever order, the records keep their rules."""

from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st
from sqlalchemy import select

from tests.records import builders
from tests.records.builders import NURSE, SCALE, TODAY, ago, squares
from woundtrack.core.errors import InputError
from woundtrack.records import history, patients, photos, revisions, visits, worklist, wound_states
from woundtrack.records.database import reading
from woundtrack.records.inputs import Correction, PatientState, PhotoRole, WoundState, new_id
from woundtrack.records.schema import METADATA
from woundtrack.records.verify import verify

CLINICAL = ("patient", "wound", "visit", "photo")
ONLY_ADDED = ("change", "revision", "audit")


class Ward:
    """Each `do_` is one call. Its two numbers choose among what exists."""

    def __init__(self, clinic):
        self.clinic, self.by = clinic, (clinic, NURSE)
        first = builders.add_patient(clinic)
        for patient in (first, first, None):
            builders.add_visit(clinic, builders.add_wound(clinic, patient), ago(9), 20)
        self.rows = self.read()

    def read(self):
        with reading(self.clinic.engine) as connection:
            return {
                name: connection.execute(select(METADATA.tables[name])).all()
                for name in (*CLINICAL, *ONLY_ADDED, "summary")
            }

    def pick(self, kind, number):
        """In the order of their making, since ids are random."""
        made = sorted(self.rows["change"], key=lambda row: row.id)
        rows = {row.id: row for row in self.rows[kind]}
        ids = list(dict.fromkeys(row.subject_id for row in made if row.subject_id in rows))
        return rows[ids[-1 - number % len(ids)]]

    def do_upload(self, a, b):
        builders.upload(self.clinic, self.pick("wound", a), 10 + b)

    def do_retake(self, a, b):
        visit = self.pick("visit", a)
        ids = (new_id(), visit.id, visit.wound_id)
        role = list(PhotoRole)[b % 4]
        photos.add_photo(*self.by, *ids, builders.jpeg(), builders.assessment(15), role)

    def do_confirm(self, a, b):
        builders.confirm(self.clinic, self.pick("visit", a), ago(b), pain=b)

    def do_correct(self, a, b):
        drawn = Correction(squares(30 + b), SCALE)
        revisions.save_revision(*self.by, self.pick("photo", a).id, drawn, b % 2, b > 5)

    def do_set_role(self, a, b):
        photos.set_role(*self.by, self.pick("photo", a).id, list(PhotoRole)[b % 4])

    def do_move(self, a, b):
        visits.move_visit(*self.by, self.pick("visit", a).id, self.pick("wound", b).id, "Misfiled")

    def do_void(self, a, b):
        history.void(*self.by, CLINICAL[~b % 4], self.pick(CLINICAL[~b % 4], a).id, "A mistake")

    def do_restore(self, a, b):
        voided = [
            (kind, row.id) for kind in CLINICAL for row in self.in_order(kind) if row.void_reason
        ]
        if voided:
            history.restore(*self.by, *voided[a % len(voided)])

    def do_heal(self, a, b):
        wound_states.end_wound(*self.by, self.pick("wound", a).id, WoundState.HEALED, ago(b))

    def do_reopen(self, a, b):
        wound_states.reopen_wound(*self.by, self.pick("wound", a).id, ago(b))

    def do_merge(self, a, b):
        wound_states.merge_wounds(
            *self.by, [self.pick("wound", a).id], self.pick("wound", b).id, TODAY
        )

    def do_split(self, a, b):
        whole = self.pick("wound", a)
        parts = {new_id(): whole.details for _ in "ab"}
        wound_states.split_wound(*self.by, whole.id, parts, ago(b))

    def do_discharge(self, a, b):
        patients.end_care(*self.by, self.pick("patient", a).id, PatientState.DISCHARGED, ago(b))

    def do_readmit(self, a, b):
        patients.resume_care(*self.by, self.pick("patient", a).id, b % 2 == 0)

    def in_order(self, kind):
        return [self.pick(kind, number) for number in range(len(self.rows[kind]))]

    def take(self, action, a, b):
        before = self.rows = self.read()
        try:
            getattr(self, action)(a, b)
        except InputError:
            assert self.read() == before, "a refused call changed something"
            return
        after = self.rows = self.read()
        for name in ONLY_ADDED:
            assert all(row in after[name] for row in before[name]), f"a {name} was overwritten"
        for name in CLINICAL:
            assert {row.id for row in before[name]} <= {row.id for row in after[name]}
        if any(after[name] != before[name] for name in (*CLINICAL, "revision")):
            assert len(after["audit"]) > len(before["audit"]), "a change was not audited"
        self.check()

    def check(self):
        expected = {}
        for row in self.rows["patient"]:
            for chart in patients.get_patient(*self.by, row.id).wounds:
                wound = chart.wound
                if wound.state is WoundState.OPEN and not (wound.void_reason or row.void_reason):
                    assert row.state is PatientState.IN_CARE
                    expected[wound.id] = (chart.due_on, chart.concerns)
                for visit in (one for one in chart.visits if not one.void_reason):
                    roles = Counter(photo.role for photo in visit.measured_photos)
                    assert max(roles.values(), default=1) == 1
                    assert PhotoRole.MEASURED not in roles or len(roles) == 1
                    if visit.confirmed_at and wound.ended_on and not wound.void_reason:
                        assert visit.details.day <= wound.ended_on
        listed = worklist.get_worklist(*self.by, page_size=100).items
        assert {item.wound.id: (item.due_on, item.concerns) for item in listed} == expected


ACTIONS = st.sampled_from([name for name in vars(Ward) if name.startswith("do_")])
NUMBERS = st.integers(0, 10)


@settings(max_examples=3)
@given(st.lists(st.tuples(ACTIONS, NUMBERS, NUMBERS), min_size=15, max_size=25))
def test_any_sequence_of_changes_keeps_the_rules(open_empty_clinic, steps):
    with open_empty_clinic.for_a_while() as (clinic, _):
        ward = Ward(clinic)
        for step in steps:
            ward.take(*step)
        assert not verify(clinic).damage
