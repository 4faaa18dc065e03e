"""A folder that is written again keeps all that is the user's."""

import json
import shutil
from pathlib import Path

import pytest

from freebooter.envs.core import UserError
from freebooter.envs.core.storage.folders import write_folder

FIRST = {"a.md": b"a\n", "in/b.md": b"b\n", "old/c.md": b"c\n"}
SECOND = {"a.md": b"A\n", "in/b.md": b"B\n", "in/d.md": b"D\n"}
RECORD = ".freebooter-files.json"


def held(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != RECORD)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_untouched_files_are_replaced_or_removed_even_after_windows_saved_them(tmp_path):
    write_folder(tmp_path, FIRST)
    (tmp_path / "a.md").write_bytes(b"\xef\xbb\xbfa\r\n")
    saved = write_folder(tmp_path, SECOND)
    assert (held(tmp_path), saved.kept, saved.removed) == (SECOND, [], [tmp_path / "old/c.md"])
    assert not (tmp_path / "old").exists()


def test_notes_copies_and_edits_outlast_any_number_of_runs(tmp_path):
    write_folder(tmp_path, FIRST)
    mine = {
        "a.md": b"a\nmine",
        "old/c.md": b"mine",
        "in/d.md": b"mine",
        "in/copy.md": b"b\n",
        "notes.md": b"",
    }
    for name, content in mine.items():
        (tmp_path / name).write_bytes(content)
    for _ in range(2):
        saved = write_folder(tmp_path, SECOND)
        assert held(tmp_path) == SECOND | mine
        assert sorted(saved.kept) == [tmp_path / name for name in ("a.md", "in/d.md", "old/c.md")]
    (tmp_path / "a.md").write_bytes(FIRST["a.md"])  # The edit is undone.
    (tmp_path / "in/d.md").unlink()
    assert write_folder(tmp_path, SECOND).written == [tmp_path / name for name in SECOND]


def test_a_read_only_file_and_a_folder_in_a_files_place_are_kept(tmp_path):
    write_folder(tmp_path, FIRST)
    (tmp_path / "a.md").chmod(0o444)
    (tmp_path / "in/d.md").mkdir()
    assert write_folder(tmp_path, SECOND).kept == [tmp_path / "a.md", tmp_path / "in/d.md"]
    assert held(tmp_path) == {"a.md": b"a\n", "in/b.md": b"B\n"}


def test_without_the_record_nothing_is_replaced(tmp_path):
    write_folder(tmp_path, FIRST)
    (tmp_path / RECORD).unlink()
    write_folder(tmp_path, SECOND)
    assert held(tmp_path) == SECOND | FIRST


def test_the_first_format_of_the_record_is_read(tmp_path):
    shutil.copy(Path(__file__).parents[3] / "samples/written-files.json", tmp_path / RECORD)
    (tmp_path / "a.md").write_bytes(FIRST["a.md"])
    write_folder(tmp_path, SECOND)
    assert held(tmp_path) == SECOND


@pytest.mark.parametrize("name", ["../a.md", "/a.md", "C:a.md", "in\\..\\..\\a.md"])
def test_a_record_that_names_a_file_outside_the_folder_is_refused(tmp_path, name):
    (tmp_path / RECORD).write_text(json.dumps({"format_version": 1, "files": {name: "0"}}))
    with pytest.raises(UserError, match=r"outside the folder.*If you delete it"):
        write_folder(tmp_path, FIRST)


def test_a_file_in_a_folders_place_is_refused_before_anything_is_written(tmp_path):
    (tmp_path / "old").write_text("mine")
    for folder in (tmp_path, tmp_path / "old"):
        with pytest.raises(UserError, match="is a file"):
            write_folder(folder, FIRST)
    assert held(tmp_path) == {"old": b"mine"}
