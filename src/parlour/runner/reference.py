"""Adopting a run as the reference, and writing the figures in the docs from it."""

import re
import shutil
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from parlour.runner.notebooks import find_notebooks
from parlour.study.files import json_text, load_json, replace_folder, write_atomically
from parlour.study.paths import REFERENCE, ROOT
from parlour.study.record.claims import CLAIMS_FILE, Claim, claims_markdown, load_claims
from parlour.study.record.results_folder import RUN_FILE

# A page asks for claims between <!-- claims: 02 04/some-id --> and <!-- end -->.
_BLOCK = re.compile(r"(?s)(<!-- claims: (.*?) -->\n).*?(<!-- end -->)")


def adopt(results: Path) -> None:
    """Make one notebook's claims and tables its reference, and renew its pictures in the docs."""
    draft = REFERENCE / f".{results.name}.draft"
    shutil.rmtree(draft, ignore_errors=True)
    for path in [results / CLAIMS_FILE, *results.glob("tables/*.csv")]:
        write_atomically(draft / path.relative_to(results), path.read_bytes())
    record = load_json(results / RUN_FILE, "run", 1)
    del record["fingerprint"], record["files"]
    write_atomically(draft / RUN_FILE, json_text("run", 1, record))
    replace_folder(draft, REFERENCE / results.name)
    for picture in ROOT.glob(f"docs/images/{results.name}.*.png"):  # NOTEBOOK.FIGURE.png
        figure = results / "figures" / picture.name.removeprefix(f"{results.name}.")
        write_atomically(picture, figure.read_bytes())


def stale_pages() -> dict[Path, str]:
    """The pages whose figures differ from the reference, each with the text it should have."""
    texts = {
        path: path.read_text("utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    }
    filled = {
        path: _BLOCK.sub(lambda block: block[1] + _tables(block[2].split()) + block[3], text)
        for path, text in texts.items()
    }
    return {path: text for path, text in filled.items() if text != texts[path]}


def _tables(wanted: Iterable[str]) -> str:
    claims: list[Claim] = []
    for selector in wanted:
        name, _, claim_id = selector.partition("/")
        [notebook] = find_notebooks([name])
        found = [c for c in load_claims(REFERENCE / notebook.name) if claim_id in ("", c.id)]
        if not found:
            raise ValueError(f"the docs quote {selector}, which the reference lacks")
        claims += found
    return claims_markdown((replace(claim, link="") for claim in claims), notes=False)
