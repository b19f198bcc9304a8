"""The record that a notebook keeps of its run."""

from __future__ import annotations

import base64
import functools
import io
import json
import platform
import re
from collections.abc import Callable, Iterable, Mapping, MutableMapping
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, cast

from parlour.study.files import csv_text, json_text
from parlour.study.paths import NOTEBOOKS
from parlour.study.record.claims import (
    CLAIMS_FILE,
    Claim,
    Criterion,
    Verdict,
    claims_markdown,
    claims_text,
    plain,
)
from parlour.study.record.latex import latex_text
from parlour.study.record.ledger import Ledger
from parlour.study.record.parameters import convert, defaults, departures, is_supported
from parlour.study.record.results_folder import RUN_FILE, publish
from parlour.study.stats import Interval
from parlour.study.style import use_style

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

Method = TypeVar("Method", bound=Callable[..., Any])
_PACKAGES = ("parlour", "numpy", "scipy", "pandas", "scikit-learn", "numba", "endplay", "problog")


class StaleResultsError(RuntimeError):
    """A notebook's record is not that of one whole run."""


class Experiment:
    """Gathers a notebook's tables, figures and claims, and publishes them all at once.

    Nothing is written before `finish`, so a run that fails leaves earlier results whole.
    Running a cell again replaces what that cell recorded.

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
        self.parameters: dict[str, Any] = {}
        self.folder = Path("results/interactive") / name
        self._namespace = namespace
        self._ledger = Ledger.open(name, namespace)
        self._ledger.settle = self._settle
        self._settle(set(namespace))
        self.check(self.parameters)
        use_style()
        if changed := departures(self.parameters, defaults(name)):
            self.say(
                f"> **This run sets {plain(', '.join(changed))}.** Its tables, figures and "
                "verdicts are its own, but the prose describes the default run."
            )

    @classmethod
    def check(cls, parameters: Mapping[str, Any]) -> None:
        """Refuse parameters that can't work. It must be quick: the runner calls it up front."""

    def _settle(self, names: set[str]) -> None:
        for name, kind in self._namespace.get("__annotations__", {}).items():
            if name in names and is_supported(kind):
                value = self._namespace[name] = convert(name, self._namespace[name], kind)
                self._ledger.set_parameter(name, value)
                if name == "out_dir":
                    self.folder = Path(value) / self.name
                else:
                    self.parameters[name] = value

    def uses(self, name: str, checksum: str) -> None:
        """Note the checksum of data that the results rest on."""
        self._ledger.record("data", name, checksum)

    def table(
        self, name: str, frame: pd.DataFrame, tolerance: float = 0.0, exact: bool = True
    ) -> pd.DataFrame:
        """Keep a table that the same seed always reproduces, and return it for display.

        A table is not `exact` if it rests on training, which magnifies a processor's rounding:
        `verify` then allows each row what was measured. A `tolerance` states an allowance instead.
        """
        self._ledger.record("tolerance", name, tolerance)
        self._ledger.record("exact", name, exact)
        return self._keep_table("tables", name, frame)

    def timings(self, name: str, frame: pd.DataFrame) -> pd.DataFrame:
        """Keep a table that depends on the clock, and return it for display."""
        return self._keep_table("timings", name, frame)

    def _keep_table(self, folder: str, name: str, frame: pd.DataFrame) -> pd.DataFrame:
        self._ledger.record("file", f"{folder}/{_file_name(name)}.csv", csv_text(frame))
        self._ledger.record("file", f"{folder}/{name}.tex", latex_text(frame))
        return frame

    def figure(self, name: str, figure: Figure, alt: str = "") -> None:
        """Keep a figure as PNG and PDF, and show it. `alt` is for a reader who can't see it."""
        import matplotlib.pyplot as plt

        png, pdf = io.BytesIO(), io.BytesIO()
        figure.savefig(png, format="png", bbox_inches="tight")
        figure.savefig(pdf, format="pdf", bbox_inches="tight", metadata={"CreationDate": None})
        plt.close(figure)
        self._ledger.record("file", f"figures/{_file_name(name)}.png", png.getvalue())
        self._ledger.record("file", f"figures/{name}.pdf", pdf.getvalue())
        self._ledger.record("figure", name, alt := alt or f"Figure: {name}")
        show_picture(png.getvalue(), alt)

    def export(self, file_name: str, content: str | bytes) -> None:
        """Keep any other file."""
        self._ledger.record("file", f"exports/{_file_name(file_name)}", content)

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
        verdict: Verdict | None = None,
        criterion: Criterion | None = None,
        threshold: str = "",
        evidence_for: str = "",
        note: str = "",
        timed: bool = False,
        number_format: str = ".4g",
    ) -> Claim:
        """Record what a paper `says`, what was `measured`, its `value` and the verdict.

        A `criterion` judges the value. Without one, give the `verdict`, and the `threshold` that
        decided it in words. A variation of ours is `evidence_for` the id of a headline claim.
        A `timed` value depends on the clock, so verification leaves it out.
        """
        if criterion and value:
            verdict, threshold = criterion.judge(value), criterion.words(number_format)
        if verdict is None:
            raise ValueError(f"claim {id} needs a verdict, or a value and a criterion")
        fields = (source, says, verdict, note, timed, number_format, threshold, evidence_for)
        return self._keep(Claim(id, measured, value, *fields))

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
        self._keep(Claim(id, measured, value, note=note, timed=timed, number_format=number_format))

    def _keep(self, claim: Claim) -> Claim:
        shipped = NOTEBOOKS / f"{self.name}.ipynb"
        cells = json.loads(shipped.read_bytes())["cells"] if shipped.exists() else []
        ids = [c["id"] for c in cells if "".join(c["source"]) == self._ledger.source]
        link = f"{shipped.name}#cell-id={ids[0]}" if ids else ""
        value = None if claim.value is None else Interval(*map(float, claim.value))
        claim = replace(claim, value=value, link=link)
        self._ledger.record("claim", claim.id, claim)
        return claim

    def _show_claims(self, claims: Iterable[Claim], notes: bool = True) -> None:
        if table := claims_markdown((replace(claim, link="") for claim in claims), notes):
            self.say(table)

    def finish(self, partial: bool = False) -> None:
        """Publish everything in place of the last run's folder, and show the claims.

        Results that a later edit outdated are refused. So is a run that skipped a step, unless
        it is saved as `partial`. An earlier run that differs in kind is kept under `earlier`.
        """
        kept = self._ledger.records
        if outdated := self._ledger.outdated():
            raise StaleResultsError(
                "Nothing was saved: these cells failed, or ran before a change that they depend "
                "on. Run them again in this order, or restart and run all:\n  "
                + "\n  ".join(outdated)
            )
        steps = [name for name in dir(type(self)) if hasattr(getattr(type(self), name), "is_step")]
        skipped = [name for name in steps if name not in kept("step")]
        if skipped and not partial:
            raise StaleResultsError(
                f"Nothing was saved: no cell has called {', '.join(skipped)}. Run every cell, "
                "or save what there is with finish(partial=True)"
            )
        claims = list(kept("claim").values())
        record = {
            "notebook": self.name,
            "parameters": self.parameters,
            "data": kept("data"),
            "tolerances": kept("tolerance"),
            "inexact": [name for name, exact in kept("exact").items() if not exact],
            "figures": kept("figure"),
            "skipped": skipped,
            "versions": {"python": platform.python_version()}
            | {package: version(package) for package in _PACKAGES},
        }
        files = {CLAIMS_FILE: claims_text(claims), RUN_FILE: json_text("run", 1, record)}
        if earlier := publish(self.folder, kept("file") | files):
            print(f"The run that was in {self.folder} differs, and is kept in {earlier}")
        self._show_claims((claim for claim in claims if not claim.evidence_for), notes=not steps)


def step(method: Method) -> Method:
    """Mark a method of an `Experiment` that every whole run of its notebook calls.

    The claims that it records are shown under its cell.
    """

    @functools.wraps(method)
    def recorded(self: Experiment, *args: Any, **kwargs: Any) -> Any:
        known = self._ledger.records("claim")
        result = method(self, *args, **kwargs)
        claims = self._ledger.records("claim").values()
        self._show_claims(claim for claim in claims if known.get(claim.id) is not claim)
        self._ledger.record("step", method.__name__, True)
        return result

    vars(recorded)["is_step"] = True
    return cast(Method, recorded)


def show_picture(png: bytes, alt: str) -> None:
    """Show a PNG with its text alternative."""
    picture = base64.b64encode(png).decode()
    _show({"image/png": picture, "text/plain": alt}, {"image/png": {"alt": alt}})


def _file_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w .-]*", name):
        raise ValueError(f"{name!r} can't name a file: use letters, digits, spaces and . - _")
    return name


def _show(bundle: dict[str, Any], metadata: dict[str, Any] | None = None) -> None:
    from IPython.display import display

    display(bundle, raw=True, metadata=metadata)  # type: ignore[no-untyped-call]
