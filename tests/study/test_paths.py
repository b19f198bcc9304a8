import os
import subprocess
import sys

import pytest

from parlour.study.paths import PACKAGE, cache_folder


def test_the_cache_is_temporary_where_the_home_folder_cannot_be_written(tmp_path, monkeypatch):
    monkeypatch.delenv("PARLOUR_CACHE")
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    assert cache_folder() == tmp_path / ".cache/parlour"
    monkeypatch.setenv("HOME", os.devnull)
    (cache_folder() / "entry").write_text("kept")
    assert (cache_folder() / "entry").read_text() == "kept"


@pytest.mark.parametrize("subpackage", ["bridge", "ccnn", "congkak"])
def test_compiled_code_imports_from_a_read_only_package_without_a_home(subpackage):
    modules = [
        ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts)
        for path in sorted((PACKAGE / subpackage).rglob("*.py"))
        if "numba" in path.read_text("utf-8")
    ]
    script = (
        f"import numba, os; os.access = lambda path, *_, **__: str(path) != {str(PACKAGE)!r}\n"
        f"import {', '.join([f'parlour.{subpackage}', *modules])}"
    )
    environment = {name: os.environ[name] for name in os.environ if "CACHE" not in name}
    environment |= {"HOME": os.devnull, "NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator"}
    subprocess.run([sys.executable, "-c", script], env=environment, check=True)
