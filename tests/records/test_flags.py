"""A finding's flag stands until that finding is next assessed."""

from tests.records.builders import NURSE, TODAY, add_patient, add_visit, add_wound, ago, chart
from woundtrack.core.healing.findings import Findings
from woundtrack.records import history, visits, wound_states
from woundtrack.records.inputs import VisitDetails, WoundState, new_id
from woundtrack.records.worklist import get_worklist


def reasons(clinic, wound):
    """Of its urgent concerns, which the worklist and its own page agree on."""
    (item,) = (one for one in get_worklist(clinic, NURSE).items if one.wound.id == wound.id)
    assert item.concerns == chart(clinic, wound).concerns
    return [one.reason for one in item.concerns if one.kind.rank < type(one.kind).GROWTH.rank]


def split(clinic, wound):
    parts = {new_id(): wound.details.model_copy(update={"site": site}) for site in "AB"}
    return wound_states.split_wound(clinic, NURSE, wound.id, parts, ago(1))


def leave_draft(clinic, wound, day=None, **findings):
    draft = visits.begin_visit(clinic, NURSE, new_id(), wound.id)
    details = VisitDetails(day=day, findings=Findings(**findings))
    return visits.save_visit(clinic, NURSE, draft.id, details, draft.version)


def test_parts_keep_the_flags_of_the_whole(clinic, wound):
    add_visit(clinic, wound, ago(8), pain=2)
    add_visit(clinic, wound, ago(1), pain=6, exposed_bone=True)
    one, other = split(clinic, wound)
    inherited = [
        "Bone exposed on 30 Mar 2026 (Ankle, before the split)",
        "Pain rose from 2 to 6 on 30 Mar 2026 (Ankle, before the split)",
    ]
    assert reasons(clinic, one) == inherited
    add_visit(clinic, one, TODAY, exposed_bone=False)
    assert (reasons(clinic, one), reasons(clinic, other)) == (inherited[1:], inherited)
    add_visit(clinic, one, TODAY, pain=8)
    assert reasons(clinic, one) == ["Pain rose from 6 to 8 on 31 Mar 2026"]

    wound_states.end_wound(clinic, NURSE, other.id, WoundState.HEALED, ago(1))
    wound_states.reopen_wound(clinic, NURSE, other.id, TODAY)
    assert reasons(clinic, other) == []


def test_a_merged_wounds_flags_stand_until_a_visit_after_the_merge(clinic):
    patient = add_patient(clinic)
    heel, toe = add_wound(clinic, patient, site="heel"), add_wound(clinic, patient, site="toe")
    add_visit(clinic, toe, TODAY, exposed_bone=True)
    leave_draft(clinic, toe, infection_signs=["pus"])
    add_visit(clinic, heel, TODAY, exposed_bone=False)
    wound_states.merge_wounds(clinic, NURSE, [toe.id], heel.id, TODAY)
    assert reasons(clinic, heel) == [
        "Unconfirmed: new signs of infection on 31 Mar 2026: pus (Toe, before the merge)",
        "Bone exposed on 31 Mar 2026 (Toe, before the merge)",
    ]
    add_visit(clinic, heel, TODAY, exposed_bone=False, infection_signs=[])
    assert reasons(clinic, heel) == []


def test_a_part_can_merge_back_into_its_reopened_whole(clinic, wound):
    add_visit(clinic, wound, ago(2), exposed_bone=True)
    part, _ = split(clinic, wound)
    wound_states.reopen_wound(clinic, NURSE, wound.id, ago(1))
    wound_states.merge_wounds(clinic, NURSE, [part.id], wound.id, TODAY)
    assert reasons(clinic, wound) == ["Bone exposed on 29 Mar 2026"]


def test_a_draft_raises_flags_at_once_and_clears_none(clinic, wound):
    painful = add_wound(clinic)
    for one in (wound, painful):
        add_visit(clinic, one, ago(7), pain=1)
        add_visit(clinic, one, ago(3), pain=4)
    draft = leave_draft(clinic, wound, infection_signs=["pus"], exposed_bone=True, pain=0)
    assert reasons(clinic, wound) == [
        "Unconfirmed: new signs of infection on 31 Mar 2026: pus",
        "Unconfirmed: bone exposed on 31 Mar 2026",
        "Pain rose from 1 to 4 on 28 Mar 2026",
    ]
    assert get_worklist(clinic, NURSE).items[0].wound.id == wound.id
    history.void(clinic, NURSE, "visit", draft.id, "Another patient's")
    leave_draft(clinic, wound, ago(5), pain=9)
    assert reasons(clinic, wound) == ["Pain rose from 1 to 4 on 28 Mar 2026"]
