from pathlib import Path

import pytest

from parlour.runner.cli import main
from parlour.runner.notebooks import find_notebooks


def test_settings_override_the_profile_which_overrides_the_defaults(toy):
    notebooks = find_notebooks([toy()])
    Path("profiles.yml").write_text("quick: {toy: {rate: 1e-3, limit: 3}}")
    values = notebooks[0].settle("quick", {"limit": "4", "flag": "false"})
    assert [values[name] for name in ("rate", "limit", "flag", "rule")] == [0.001, 4, False, "a=b"]
    assert notebooks[0].parameters["rule"].comment == "a second =, and a # in the comment"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--set", "depht=2"], "toy has no parameter 'depht'; did you mean 'depths'?"),
        (["--set", "rate=fast"], "toy: parameter rate must be float, not 'fast'"),
        (["--set", "out_dir=x"], "use --out"),
        (["--profile", "quik"], "did you mean 'quick'?"),
        (["missing.ipynb"], "there is no notebook 'missing.ipynb'"),
    ],
)
def test_mistakes_are_refused_before_anything_runs(toy, capsys, arguments, message):
    assert main(["run", toy(), *arguments]) == 2
    assert message in capsys.readouterr().err
    assert not Path("results").exists()


def test_a_derived_value_in_the_parameters_cell_is_refused(toy, capsys):
    assert main(["run", toy(parameters="n = 2\nhalf = n // 2")]) == 2
    assert "`n // 2` is not a literal" in capsys.readouterr().err


def test_copying_keeps_the_users_edits(tmp_path):
    (tmp_path / "profiles.yml").write_text("mine")
    assert main(["copy", str(tmp_path)]) == 0
    assert (tmp_path / "profiles.yml").read_text() == "mine"
    assert sorted(path.stem for path in tmp_path.glob("*.ipynb")) == [
        n.name for n in find_notebooks()
    ]
