import shutil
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
    assert run(Path("results/paper/toy")) is None
