import numpy as np
import pytest

from woundtrack.core.errors import InputError
from woundtrack.core.labels import LabelMap
from woundtrack.records import ratings
from woundtrack.records.access import Actor, Role
from woundtrack.records.errors import NotAllowedError, NotFoundError

ANN, BO = Actor("Rater A", Role.NURSE), Actor("Rater B", Role.CLINICIAN)
RESEARCHER = Actor("Researcher", Role.RESEARCHER)
ROUND = "round"


def labels(*row):
    return LabelMap.from_array(np.array([row], np.uint8))


def row_of(stored):
    return stored.labels().to_array()[0].tolist()


@pytest.fixture(autouse=True)
def _round(clinic):
    for _ in range(2):
        ratings.open_round(clinic, RESEARCHER, ROUND, "set", dict.fromkeys("abc", ""), None)
    for name in "abc":
        ratings.save_rating(clinic, ANN, ROUND, name, labels(0, 1, 2))


def test_the_latest_rating_counts_and_a_rater_gets_only_their_own(clinic):
    ratings.save_rating(clinic, BO, ROUND, "a", labels(3, 3, 0))
    ratings.save_rating(clinic, BO, ROUND, "a", labels(0, 0, 0))
    own = ratings.own_ratings(clinic, BO, ROUND)
    assert {name: row_of(one) for name, one in own.by_photo.items()} == {"a": [0, 0, 0]}
    assert [one.rated for one in ratings.list_rounds(clinic, BO)] == [{BO.name: 1}]
    every = ratings.list_ratings(clinic, RESEARCHER, ROUND)
    assert every.round.rated == {ANN.name: 3, BO.name: 1}
    assert row_of(every.by_rater[ANN.name]["a"]) == [0, 1, 2]
    for call, *arguments in (
        (ratings.list_ratings,),
        (ratings.note_seen, ["a"]),
        (ratings.save_consensus, "a", None),
        (ratings.set_round_open, False),
        (ratings.open_round, "set", {"a": ""}, None),
    ):
        with pytest.raises(NotAllowedError):
            call(clinic, BO, ROUND, *arguments)


def test_only_the_photos_of_an_open_round_can_be_rated(clinic):
    with pytest.raises(NotFoundError):
        ratings.save_rating(clinic, BO, ROUND, "z", labels(1))
    with pytest.raises(InputError, match="unknown labels"):
        ratings.save_rating(clinic, BO, ROUND, "a", labels(9))
    ratings.set_round_open(clinic, RESEARCHER, ROUND, False)
    assert ratings.list_rounds(clinic, BO) == []
    with pytest.raises(InputError, match="closed"):
        ratings.save_rating(clinic, BO, ROUND, "a", labels(1))


def test_a_researcher_who_rates_is_blind_too(clinic):
    ratings.note_seen(clinic, RESEARCHER, ROUND, ["c"])
    ratings.save_rating(clinic, RESEARCHER, ROUND, "a", labels(1, 1, 1))
    every = ratings.list_ratings(clinic, RESEARCHER, ROUND)
    assert (set(every.by_rater[ANN.name]), every.withheld) == ({"a", "c"}, {"b"})
    with pytest.raises(InputError, match="Rate this photo first"):
        ratings.note_seen(clinic, RESEARCHER, ROUND, ["b"])

    ratings.set_round_open(clinic, RESEARCHER, ROUND, False)
    ratings.note_seen(clinic, RESEARCHER, ROUND, ["a", "b", "c"])
    ratings.set_round_open(clinic, RESEARCHER, ROUND, True)
    for name in "abc":
        with pytest.raises(InputError, match="no longer rate"):
            ratings.save_rating(clinic, RESEARCHER, ROUND, name, labels(0, 1, 2))


def test_a_refined_consensus_is_no_rating_and_can_be_taken_back(clinic):
    ratings.save_consensus(clinic, RESEARCHER, ROUND, "a", labels(4, 0, 0))
    every = ratings.list_ratings(clinic, RESEARCHER, ROUND)
    assert (row_of(every.refined["a"]), list(every.round.rated)) == ([4, 0, 0], [ANN.name])
    ratings.save_consensus(clinic, RESEARCHER, ROUND, "a", None)
    assert ratings.list_ratings(clinic, RESEARCHER, ROUND).refined == {}
