"""The record that a notebook keeps of its run."""

from __future__ import annotations

import base64
import io
import platform
import re
import shutil
from collections.abc import MutableMapping
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

from parlour.study.claims import CLAIMS_FILE, Claim, Verdict, claims_html, claims_text
from parlour.study.files import csv_text, json_text, replace_folder, write_atomically
from parlour.study.parameters import convert, is_supported
from parlour.study.stats import Interval
from parlour.study.style import use_style

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

RUN_FILE = "run.json"
LOCK_FILE = ".lock"
_PACKAGES = ("parlour", "numpy", "scipy", "pandas", "scikit-learn", "numba", "endplay", "problog")


class Experiment:
    """Gathers a notebook's tables, figures and claims, and publishes them all at once.

    Nothing is written before `finish`, so a run that fails leaves earlier results whole.

    Parameters
    ----------
    name : str
        The notebook's name. Results go to the folder `out_dir`/`name`.
    namespace : dict
        The notebook's `globals()`. Its annotated variables are the parameters: they are checked
        against their annotations, and converted in place where papermill delivered text.
    """

    def __init__(self, name: str, namespace: MutableMapping[str, Any]) -> None:
        self.name = _file_name(name)
        self.parameters = {
            key: convert(key, namespace[key], kind)
            for key, kind in namespace.get("__annotations__", {}).items()
            if key in namespace and is_supported(kind)
        }
        namespace.update(self.parameters)
        self.folder = Path(self.parameters.pop("out_dir", "results/interactive")) / name
        self._files: dict[str, str | bytes] = {}
        self._claims: dict[str, Claim] = {}
        self._data: dict[str, str] = {}
        self._tolerances: dict[str, float] = {}
        use_style()

    def uses(self, name: str, checksum: str) -> None:
        """Note the checksum of data that the results rest on."""
        self._data[name] = checksum

    def table(self, name: str, frame: pd.DataFrame, tolerance: float = 1e-6) -> pd.DataFrame:
        """Keep a table that the same seed always reproduces, and return it for display.

        `tolerance` is how far another machine's arithmetic may move any of its numbers.
        """
        self._files[f"tables/{_file_name(name)}.csv"] = csv_text(frame)
        self._tolerances[name] = tolerance
        return frame

    def timings(self, name: str, frame: pd.DataFrame) -> pd.DataFrame:
        """Keep a table that depends on the clock, and return it for display."""
        self._files[f"timings/{_file_name(name)}.csv"] = csv_text(frame)
        return frame

    def figure(self, name: str, figure: Figure) -> None:
        """Keep a figure as PNG, and show it."""
        import matplotlib.pyplot as plt

        buffer = io.BytesIO()
        figure.savefig(buffer, format="png", bbox_inches="tight")
        plt.close(figure)
        self._files[f"figures/{_file_name(name)}.png"] = buffer.getvalue()
        _show(
            {
                "image/png": base64.b64encode(buffer.getvalue()).decode(),
                "text/plain": f"Figure: {name}",
            }
        )

    def export(self, file_name: str, content: str | bytes) -> None:
        """Keep any other file."""
        self._files[f"exports/{_file_name(file_name)}"] = content

    def say(self, markdown: str) -> None:
        """Show a computed sentence. It is Markdown: don't put users' text in it."""
        _show({"text/markdown": markdown, "text/plain": markdown})

    def claim(
        self,
        id: str,
        *,
        source: str,
        says: str,
        measured: str,
        value: Interval | None,
        verdict: Verdict,
        note: str = "",
        timed: bool = False,
        number_format: str = ".4g",
    ) -> None:
        """Record what a paper `says`, what was `measured`, its `value` and the verdict.

        A `timed` value depends on the clock, so verification leaves it out.
        """
        self._claims[id] = Claim(
            id, measured, _plain(value), source, says, verdict, note, timed, number_format
        )

    def finding(
        self,
        id: str,
        *,
        measured: str,
        value: Interval | None,
        note: str = "",
        timed: bool = False,
        number_format: str = ".4g",
    ) -> None:
        """Record a headline result that no paper claims."""
        self._claims[id] = Claim(
            id, measured, _plain(value), note=note, timed=timed, number_format=number_format
        )

    def finish(self) -> None:
        """Publish everything in place of the last run's folder, and show the claims."""
        from filelock import FileLock

        claims = list(self._claims.values())
        record = {
            "notebook": self.name,
            "parameters": self.parameters,
            "data": self._data,
            "tolerances": self._tolerances,
            "versions": {"python": platform.python_version()}
            | {package: version(package) for package in _PACKAGES},
        }
        files = self._files | {
            CLAIMS_FILE: claims_text(claims),
            RUN_FILE: json_text("run", 1, record),
        }
        check_replaceable(self.folder)
        self.folder.parent.mkdir(parents=True, exist_ok=True)
        draft = self.folder.with_name(f".{self.name}.draft")
        with FileLock(self.folder.with_name(LOCK_FILE)):
            try:
                shutil.rmtree(draft, ignore_errors=True)
                for relative, content in files.items():
                    write_atomically(draft / relative, content)
                replace_folder(draft, self.folder)
            finally:
                shutil.rmtree(draft, ignore_errors=True)
        if claims:
            plain = "\n".join(f"{claim.verdict or 'found'}: {claim.result}" for claim in claims)
            _show({"text/html": claims_html(claims), "text/plain": plain})


def check_replaceable(folder: Path) -> None:
    """Refuse to publish over a folder that holds something other than a run's results."""
    if folder.exists() and not (folder / RUN_FILE).exists() and any(folder.iterdir()):
        raise FileExistsError(
            f"{folder} holds files that Parlour did not write; choose another output folder"
        )


def _plain(value: Interval | None) -> Interval | None:
    return None if value is None else Interval(*map(float, value))


def _file_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w .-]*", name):
        raise ValueError(f"{name!r} can't name a file: use letters, digits, spaces and . - _")
    return name


def _show(bundle: dict[str, Any]) -> None:
    from IPython.display import display

    display(bundle, raw=True)  # type: ignore[no-untyped-call]
