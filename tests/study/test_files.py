import csv
import errno
import io
import os
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from parlour.study import DataError
from parlour.study.files import (
    csv_text,
    load_arrays,
    load_json,
    restore_folder,
    save_arrays,
    write_atomically,
)

ARRAYS = {"b": np.arange(6).reshape(2, 3), "a": np.float32([0.5])}


def test_arrays_come_back(tmp_path):
    arrays, meta = load_arrays(save_arrays(tmp_path / "x", "toy", 1, ARRAYS, {"k": 1}), "toy", 1)
    np.testing.assert_equal(arrays, ARRAYS)
    assert meta == {"k": 1}


@given(st.data())
def test_damage_is_noticed_or_harmless(tmp_path_factory, data):
    path = save_arrays(tmp_path_factory.mktemp("damage") / "x.npz", "toy", 1, ARRAYS)
    content = bytearray(path.read_bytes())
    content[data.draw(st.integers(0, len(content) - 1))] ^= data.draw(st.integers(1, 255))
    try:
        arrays, _ = load_arrays(path, "toy", 1, bytes(content))
    except DataError as error:
        assert "x.npz" in str(error)
    else:
        np.testing.assert_equal(arrays, ARRAYS)


def test_edited_arrays_fail_their_checksum(tmp_path):
    path = save_arrays(tmp_path / "x.npz", "toy", 1, ARRAYS)
    np.savez(path, **dict(np.load(path)) | {"a": np.float32([0.25])})
    with pytest.raises(DataError, match="checksum"):
        load_arrays(path, "toy", 1)


def test_other_kinds_newer_versions_and_pickles_are_refused(tmp_path):
    path = save_arrays(tmp_path / "x.npz", "toy", 2, ARRAYS)
    with pytest.raises(DataError, match="'deals' was expected"):
        load_arrays(path, "deals", 2)
    with pytest.raises(DataError, match="upgrade"):
        load_arrays(path, "toy", 1)
    np.savez(path, a=np.array([{}], dtype=object))
    with pytest.raises(DataError, match="pickle"):
        load_arrays(path, "toy", 2)
    with pytest.raises(DataError, match="no format version"):
        load_json(write_atomically(path, "[]"), "toy", 1)


def test_a_file_that_numpy_2_0_saved_with_its_option_as_an_array_opens(tmp_path):
    path = save_arrays(tmp_path / "x.npz", "toy", 1, ARRAYS)
    with zipfile.ZipFile(path, "a") as archive, archive.open("allow_pickle.npy", "w") as member:
        np.save(member, np.asarray(False))
    np.testing.assert_equal(load_arrays(path, "toy", 1)[0], ARRAYS)


def test_python_objects_are_never_saved(tmp_path):
    with pytest.raises(ValueError, match="Python objects"):
        save_arrays(tmp_path / "x.npz", "toy", 1, {"a": np.array([{}])})


def test_a_full_disk_leaves_the_old_file(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = write_atomically(tmp_path / "x.txt", "old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"No space.*x\.txt"):
        write_atomically(path, "new")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_folder_swap_cut_short_is_undone(tmp_path):
    write_atomically(tmp_path / ".results.previous/x.txt", "old")
    restore_folder(tmp_path / "results")
    assert (tmp_path / "results/x.txt").read_text() == "old"


def test_csv_keeps_formulas_as_text_and_numbers_as_numbers():
    frame = pd.DataFrame({"@event": ["=1+1", "a\r=2"], "score": [-50, 1]}, index=["+x", "y"])
    assert list(csv.reader(io.StringIO(csv_text(frame), newline=""))) == [
        ["index", "'@event", "score"],
        ["'+x", "'=1+1", "-50"],
        ["y", "a\r=2", "1"],
    ]
