import errno
import json
import os
import shutil
import time
from pathlib import Path

import pytest

from parlour.runner.cli import main
from parlour.study.files import json_text, write_atomically
from parlour.study.record.results_folder import publish

PAGE = "<title>Results · Parlour</title>"


def record(name="toy", seed=0):
    content = {"notebook": name, "parameters": {"seed": seed}, "tolerances": {"t": 0}}
    return json_text("run", 1, content)


def run(folder, seed=0, more=()):
    files = {"run.json": record(folder.name, seed), "tables/t.csv": f"x\n{seed}\n"}
    return publish(folder, files | dict(more))


def texts(folder):
    paths = (path for path in folder.rglob("[!.]*") if path.is_file() and path.name != "run.json")
    return {path.relative_to(folder).as_posix(): path.read_text() for path in paths}


@pytest.mark.parametrize(
    ("command", "name"),
    [
        (["run"], "index.html"),
        (["run"], "toy.html"),
        (["run"], "toy"),
        (["run"], "toy/run.json"),
        (["sweep", "--grid", "rate=1"], "sweep.csv"),
    ],
)
def test_a_run_that_would_replace_a_users_file_is_refused(toy, capsys, command, name):
    mine = write_atomically(f"out/{name}", '{"mine": 1}')
    assert main([command[0], toy(), *command[1:], "--out", "out"]) == 2
    printed = capsys.readouterr()
    assert mine.read_text() == '{"mine": 1}'
    assert not printed.out and len(printed.err.splitlines()) == 1


def test_a_plain_run_refuses_somebody_elses_run(tmp_path):
    theirs = write_atomically(tmp_path / "toy/run.json", '{"epochs": 3}')
    with pytest.raises(FileExistsError, match="did not write"):
        run(tmp_path / "toy")
    assert theirs.read_text() == '{"epochs": 3}'


def test_files_added_to_results_or_edited_there_outlive_the_run(tmp_path):
    folder = tmp_path / "toy"
    run(folder, more={"figures/old.png": "ours"})
    for name in ("notes/a.txt", "figures/new.png", "tables/t.csv"):
        write_atomically(folder / name, "mine, and longer")
    (folder / "link").symlink_to(tmp_path)
    run(folder, more={"figures/new.png": "ours"})
    assert (folder / "link").readlink() == tmp_path
    assert texts(folder) == {"figures/new.png": "ours", "tables/t.csv": "x\n0\n"} | dict.fromkeys(
        ["notes/a.txt", "figures/new.png.yours", "tables/t.csv.yours"], "mine, and longer"
    )


def test_an_earlier_run_is_copied_without_disturbing_users_files(tmp_path):
    folder = tmp_path / "toy"
    run(folder, seed=1)
    write_atomically(folder / "a.txt", "mine")
    earlier = run(folder, seed=2)
    write_atomically(earlier / "b.txt", "mine")
    run(folder, seed=1)
    assert run(folder, seed=2) == earlier
    assert texts(earlier) == {"tables/t.csv": "x\n1\n", "b.txt": "mine"}
    assert texts(folder) == {"tables/t.csv": "x\n2\n", "a.txt": "mine"}


def test_a_plain_run_of_the_first_release_is_recognised(tmp_path):
    folder = tmp_path / "toy"
    write_atomically(folder / "run.json", record())
    for name in ("tables/t.csv", "figures/f.png", "figures/f.pdf", "figures/mine.png"):
        write_atomically(folder / name, "old")
    run(folder, more={"figures/f.png": "new", "figures/f.pdf": "new"})
    kept = [name for name, text in texts(folder).items() if text == "old"]
    assert sorted(kept) == ["figures/f.pdf.yours", "figures/mine.png"]


def test_cleaning_removes_only_what_parlour_wrote(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for out in map(Path, ["results/quick", "results/paper", "notebooks/results/interactive"]):
        run(out / "toy", seed=1)
        run(out / "toy")
        for name in ("index.html", "toy.html", "failed/toy.txt", "failed/01_deal_encoding.ipynb"):
            write_atomically(out / name, PAGE)
    shutil.copytree("results/paper/toy", "results/paper/backup")
    mine = {
        "notebooks/results/interactive/matches/1.json": "{}",
        "results/paper/index.html": "mine",
        "results/paper/for_my_talk.html": PAGE,
        "results/paper/toy/notes.txt": "mine",
        "results/paper/failed/why.txt": "mine",
    }
    for name, text in mine.items():
        write_atomically(name, text)
    assert main(["clean"]) == 0
    assert texts(tmp_path) == mine | {"results/paper/backup/tables/t.csv": "x\n0\n"}
    assert not Path("results/quick").exists()
    assert run(Path("results/paper/toy"), seed=3) is None  # nothing is left to keep as earlier


def as_the_second_release_wrote_it(folder):
    stored = json.loads((folder / "run.json").read_text())
    stored.pop("sha256", None)
    (folder / "run.json").write_text(json.dumps(stored))


def test_an_edit_that_keeps_the_size_outlives_a_run_and_cleaning(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in map(Path, ["results/paper/toy", "rerun/toy"]):
        run(folder, more={"exports/a.csv": "2NT,S"})
        (folder / "exports/a.csv").write_text("3NT,N")
    run(Path("rerun/toy"), more={"exports/a.csv": "2NT,S"})
    assert Path("rerun/toy/exports/a.csv.yours").read_text() == "3NT,N"
    assert main(["clean"]) == 0
    assert texts(Path("results")) == {"paper/toy/exports/a.csv": "3NT,N"}


def test_the_files_of_the_second_release_are_recognised(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    out = Path("results/paper")
    run(out / "toy", more={"exports/a.csv": "2NT,S"})
    as_the_second_release_wrote_it(out / "toy")
    failed = {"exception": True, "input_path": "toy.ipynb", "output_path": "/.parlour-running/x"}
    write_atomically(out / "failed/toy.ipynb", json.dumps(failed, indent=1))
    write_atomically(out / "failed/toy.txt", "cell [4] `1 / 0`: ZeroDivisionError\n")
    write_atomically(out / "toy.html", PAGE)
    write_atomically(out / "toy/tables/t.csv", "x\n0\n1\n")
    assert main(["clean"]) == 0
    assert texts(out) == {"toy/tables/t.csv": "x\n0\n1\n"}


@pytest.mark.parametrize("missing", [["sha256"], ["sha256", "files"]], ids=["second", "first"])
def test_a_later_edit_to_an_earlier_releases_result_shows_in_its_time(
    tmp_path, monkeypatch, missing
):
    monkeypatch.chdir(tmp_path)
    for folder in map(Path, ["results/paper/toy", "rerun/toy"]):
        run(folder, more={"claims.json": "{}"})
        stored = json.loads((folder / "run.json").read_text())
        (folder / "run.json").write_text(
            json.dumps({k: stored[k] for k in stored.keys() - missing})
        )
        (folder / "tables/t.csv").write_text("x\n7\n")
        os.utime(folder / "tables/t.csv", (time.time() + 60,) * 2)
    run(Path("rerun/toy"))
    assert texts(Path("rerun/toy")) == {"tables/t.csv": "x\n0\n", "tables/t.csv.yours": "x\n7\n"}
    assert main(["clean"]) == 0
    assert texts(Path("results")) == {"paper/toy/tables/t.csv": "x\n7\n"}


def test_cleaning_frees_a_full_disk(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.chdir(tmp_path)
    for name in ("first", "second"):
        run(Path("results/paper", name))
        write_atomically(f"results/paper/{name}/notes.txt", "mine")
    with monkeypatch.context() as disk:
        disk.setattr(os, "fsync", full)
        assert main(["clean"]) == 0
    assert texts(Path("results/paper")) == {"first/notes.txt": "mine", "second/notes.txt": "mine"}
    assert run(Path("results/paper/first")) is None


def test_edited_pages_and_a_users_own_failed_folder_are_left_alone(toy):
    out = Path("results/paper")
    mine = {"failed/toy.txt": "my diary", "failed/toy.ipynb": "{}", "failed/why.txt": "my diary"}
    for name, text in mine.items():
        write_atomically(out / name, text)
    assert main(["run", toy()]) == 0
    assert texts(out).items() >= mine.items()
    page = (out / "toy.html").read_text()
    assert "my diary" not in page

    (out / "toy.html").write_text(edited := page.replace("A toy", "My toy"))
    assert main(["run", toy("1 / 0")]) == 1
    assert "ZeroDivisionError" in (out / "toy.html").read_text()
    (out / "index.html").write_text(edited)
    assert main(["clean"]) == 0
    assert texts(out) == {
        "failed/toy.txt.yours": "my diary",
        "failed/toy.ipynb.yours": "{}",
        "failed/why.txt": "my diary",
        "toy.html.yours": edited,
        "index.html": edited,
    }


@pytest.mark.parametrize("given", ["out/toy/exports/b.pbn", "out/toy/exports", "link.pbn"])
def test_a_run_never_overwrites_its_own_input(toy, capsys, given):
    run(Path("out/toy"), more={"exports/b.pbn": "16 boards"})
    Path("link.pbn").symlink_to("out/toy/exports/b.pbn")
    notebook = toy("experiment.export('b.pbn', '2 boards')")
    assert main(["run", notebook, "--set", f"boards_path={given}", "--out", "out"]) == 2
    assert f"boards_path={given}: the run would overwrite its own input" in capsys.readouterr().err
    plain = json_text("run", 1, {"parameters": {"boards_path": given}, "tolerances": {}})
    with pytest.raises(FileExistsError, match="its own input"):
        publish(Path("out/toy"), {"run.json": plain, "exports/b.pbn": "2 boards"})
    assert Path("link.pbn").read_text() == "16 boards"


def test_a_users_file_among_the_results_may_be_input(tmp_path):
    run(folder := tmp_path / "toy")
    mine = write_atomically(folder / "club.pbn", "mine")
    plain = json_text("run", 1, {"parameters": {"boards_path": str(mine)}, "tolerances": {}})
    publish(folder, {"run.json": plain})
    assert mine.read_text() == "mine"


def test_private_results_stay_private(tmp_path):
    run(folder := tmp_path / "toy")
    modes = {folder: 0o700, folder / "tables": 0o750, folder / "tables/t.csv": 0o600}
    modes[write_atomically(folder / "diary/monday.txt", "mine").parent] = 0o700
    for path, mode in modes.items():
        path.chmod(mode)
    run(folder)
    assert {path: path.stat().st_mode & 0o777 for path in modes} == modes


def test_each_run_on_other_data_is_kept(tmp_path):
    def run_on(hand):
        content = {"parameters": {}, "data": {"hand": hand}, "tolerances": {}}
        return publish(tmp_path / "toy", {"run.json": json_text("run", 1, content), "a.txt": hand})

    assert run_on("first") is None and run_on("first") is None
    kept = [run_on("second"), run_on("third")]
    assert [texts(folder) for folder in kept] == [{"a.txt": "first"}, {"a.txt": "second"}]
