import doctest
import importlib
import re

import pytest

from parlour.runner.reference import stale_pages
from parlour.study.paths import ROOT

PAGES = [ROOT / "README.md", ROOT / "data/README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize("page", ["README.md", "docs/congkak.md", "docs/champion.md"])
def test_the_examples_run(page):
    failed, attempted = doctest.testfile(str(ROOT / page), module_relative=False, encoding="utf-8")
    assert attempted and not failed


def test_the_docs_quote_the_reference_results():
    assert not list(stale_pages()), "run `make reference`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert not [target for target in targets if not (page.parent / target).exists()]


@pytest.mark.parametrize("name", ["bridge", "ccnn", "congkak", "congkak.agents", "study"])
def test_every_public_name_is_in_the_api_page(name):
    words = set(re.findall(r"`(\w+)", (ROOT / "docs/api.md").read_text("utf-8")))
    assert set(importlib.import_module(f"parlour.{name}").__all__) <= words
