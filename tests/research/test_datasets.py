import shutil
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from tests.research.sets import indexed, labels, make_set, save, save_photo, woundtrack
from woundtrack.core.errors import InputError
from woundtrack.research.datasets import read_cases
from woundtrack.research.splits import deal, stratified_folds

TWO = [("007", "train", "Zoë", [1]), ("b", "test", "p2", [1, 2])]


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffid;split;group\r\n007;train;Zoë\r\nb;test;p2\r\n;;\r\n",
        'Our photos,,\n\n ID ,Split,"GROUP",\n7,Train , Zoe\u0308,\n\nb,TEST,p2\xa0\n',
        "sep=;\rgroup\tid\tsplit\rZoë\t007\ttrain\rp2\tb\ttest",
    ],
)
def test_an_index_reads_the_same_however_a_spreadsheet_saved_it(tmp_path, text):
    clean = read_cases(make_set(tmp_path, TWO))
    (tmp_path / "index.csv").write_bytes(text.encode())
    cases = read_cases(tmp_path)
    assert cases == clean
    assert [case.columns for case in cases] == [case.columns for case in clean]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"id,split\n../b,test", "line 2"),
        (b"id,split\nC:\\b,test", "without a folder"),
        (b"id,split\n,test", "line 2"),
        (b"id,split\nb,test\nb,train", 'the id "b"'),
        (b"id,split\n007,test\n7,train", 'the id "007"'),
        (b"id,group\nb,Smith, John", "no heading"),
        (b'id,group\nb,"p1\n007,p2', "end of data"),
        (b"id,split,Split\nb,test,train", "two columns"),
        (b"photo,split\nb,test", 'headed "id"'),
        ("id,group\nb,Zoë".encode("cp1252"), "CSV UTF-8"),
    ],
)
def test_an_index_that_could_be_misread_is_refused(tmp_path, content, words):
    (make_set(tmp_path, TWO) / "index.csv").write_bytes(content)
    with pytest.raises(InputError, match=words):
        read_cases(tmp_path)


def test_masks_are_of_the_upright_photo_in_any_format(tmp_path):
    make_set(tmp_path, TWO)
    (tmp_path / "images/b.jpg").unlink()
    save_photo(tmp_path / "images/b.WEBP", orientation=6, size=(30, 40))
    assert (read_cases(tmp_path, "test")[0].truth() == labels(1, 2)).all()
    save_photo(tmp_path / "images/b.WEBP", orientation=6)
    with pytest.raises(InputError, match="upright photo is 30 × 40"):
        read_cases(tmp_path, "test")[0].truth()
    save_photo(tmp_path / "images/b.WEBP", orientation=3)
    assert "b.WEBP: EXIF turns it" in woundtrack("dataset", "check", tmp_path)


@pytest.mark.parametrize(
    "image",
    [
        *(Image.fromarray(labels(2, 3)).convert(mode) for mode in ("RGB", "RGBA", "LA", "P")),
        indexed(labels(1, 2), [0, 0, 0, 2, 2, 2, 3, 3, 3]),
        indexed(labels(2, 3), [0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0, 255]),
        indexed(labels(2, 3), [0] * 12),
    ],
)
def test_a_tissue_mask_reads_the_same_however_it_was_stored(tmp_path, image):
    image.save(make_set(tmp_path, TWO) / "tissue/b.png")
    assert (read_cases(tmp_path, "test")[0].truth() == labels(2, 3)).all()


def test_check_names_every_fault(tmp_path):
    rows = [(id, "train", id, [1]) for id in ("size", "label", "gone", "first", "torn")]
    rows += [("copy", "test", "x", [1]), ("bare", "test", "", None), ("typo", "tset", "", [1])]
    make_set(tmp_path, [*rows, ("seen", "unlabelled", "P9", None), ("again", "test", "p9", [2])])
    save(tmp_path / "wound/size.png", labels(1)[1:])
    save(tmp_path / "tissue/size.png", labels(1)[2:])
    save(tmp_path / "tissue/label.png", labels(7, 9))
    (tmp_path / "images/gone.jpg").unlink()
    (tmp_path / "images/torn.jpg").write_bytes((tmp_path / "images/torn.jpg").read_bytes()[:300])
    with Image.open(tmp_path / "images/first.jpg") as first:
        first.resize((80, 60)).rotate(180).resize((40, 30)).save(tmp_path / "images/copy.jpg")
    output = woundtrack("dataset", "check", tmp_path, fails=True)
    for words in (
        "wound/size.png: the outline is 40 × 29",
        "tissue/size.png: the mask is 40 × 28",
        "label.png: unknown label 7, 9",
        "gone.jpg: no such file",
        "torn.jpg: the JPEG file is cut off",
        "first (train) and copy (test) are the same photo",
        "bare (test) has no mask",
        'typo: its split "tset"',
        "patient P9 is in more than one split",
        "Faults: 9.",
    ):
        assert words in output


def test_split_is_seeded_stratified_and_keeps_patients_and_copies_together(tmp_path):
    rows = [(f"{n}", "", f"=p{n // 2}", [3] if n < 8 else [1]) for n in range(32)]
    make_set(tmp_path, [*rows, *((f"u{n}", "", f"=p{n}", None) for n in range(16))])
    shutil.copy(tmp_path / "images/10.jpg", tmp_path / "images/20.jpg")

    def split(*options):
        woundtrack("dataset", "split", tmp_path, *options)
        woundtrack("dataset", "check", tmp_path)
        return {case.id: case.split for case in read_cases(tmp_path)}

    first = split()
    assert Counter(first.values()) == {"train": 24, "test": 8, "unlabelled": 12, "": 4}
    assert [first[f"{n}"] for n in range(8)].count("test") == 2
    assert "'=p0" in (tmp_path / "index.csv").read_text("utf-8")
    assert read_cases(tmp_path)[0].columns["group"] == "=p0"
    assert "--replace" in woundtrack("dataset", "split", tmp_path, "--seed", 1, fails=True)
    assert split("--replace") == first != split("--replace", "--seed", 1)

    cases = [case for case in read_cases(tmp_path) if case.masks]
    folds = stratified_folds(cases, 4)
    assert folds == stratified_folds(cases[::-1], 4)
    assert [(len(fold), sum(int(case.id) < 8 for case in fold)) for fold in folds] == [(8, 2)] * 4


def test_one_patient_cannot_be_split(tmp_path):
    make_set(tmp_path, [("a", "", "p", [1]), ("b", "", "p", [1])])
    assert "patients" in woundtrack("dataset", "split", tmp_path, fails=True)


@given(
    st.lists(st.tuples(st.integers(0, 12), st.integers(0, 3)), min_size=3, max_size=60).filter(
        lambda items: len({group for group, _ in items}) > 2
    ),
    st.sampled_from([[0.75, 0.25], [1 / 3] * 3, [0.9, 0.05, 0.05]]),
    st.integers(0, 9),
)
def test_no_part_is_empty_and_no_group_is_divided(items, shares, seed):
    groups = [str(group) for group, _ in items]
    parts = deal(groups, [[trait] for _, trait in items], shares, seed)
    assert set(parts) == set(range(len(shares)))
    assert len(set(zip(groups, parts, strict=True))) == len(set(groups))
    largest = max(Counter(groups).values())
    assert (np.abs(np.bincount(parts) - np.multiply(shares, len(items))) <= 2 * largest).all()
