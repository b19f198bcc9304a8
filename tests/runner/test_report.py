import json
from pathlib import Path

from parlour.runner.cli import main


def pages():
    return [Path("out", name).read_text("utf-8") for name in ("index.html", "toy.html")]


def test_every_page_says_what_is_unusual_about_its_run(toy):
    run = ["run", toy("assert rate < 1, 'too <fast>'"), "--out", "out"]
    assert main(run) == 0
    assert not any('class="notice"' in page for page in pages())

    assert main([*run, "--set", "rule=<b>"]) == 0
    assert all("other parameters: rule = &#x27;&lt;b&gt;&#x27; in toy" in page for page in pages())

    assert main([*run, "--set", "rate=2"]) == 1
    for page in pages():
        assert "toy failed in the last run" in page and "too &lt;fast&gt;" in page

    assert main([*run, "--profile", "quick"]) == 0
    assert all("quick profile" in page and "failed in" not in page for page in pages())
    for cell in json.loads(Path("out/toy/executed.ipynb").read_bytes())["cells"][1:]:
        assert f'id="cell-id={cell["id"]}"' in pages()[1]
