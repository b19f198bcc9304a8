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
from typing import TYPE_CHECKING, Any, TypeVar, overload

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
    qualified,
    readings_rows,
)
from parlour.study.record.latex import latex_text, verdicts_latex
from parlour.study.record.ledger import Ledger
from parlour.study.record.parameters import (
    annotations_in,
    convert,
    defaults,
    departures,
    is_supported,
)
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

    prose_reads_the_default_run = True

    def __init__(self, name: str, namespace: MutableMapping[str, Any]) -> None:
        self.name = _file_name(name)
        self.parameters: dict[str, Any] = {}
        self.folder = Path(namespace.get("out_dir", "results/interactive")).expanduser() / name
        self._namespace = namespace
        self._ledger = Ledger.open(name, namespace)
        self._ledger.settle = self._settle
        self._settle(set(namespace))
        self.check(self.parameters)
        use_style()
        changed = departures(self.parameters, defaults(name))
        if changed and self.prose_reads_the_default_run:
            self.say(
                f"> **This run sets {plain(', '.join(changed))}.** Its tables, figures and "
                "verdicts are its own, but the prose describes the default run."
            )

    @classmethod
    def check(cls, parameters: Mapping[str, Any]) -> None:
        """Refuse parameters that can't work. It must be quick: the runner calls it up front."""

    def _settle(self, names: set[str]) -> None:
        for name, kind in annotations_in(self._namespace).items():
            if name in names and is_supported(kind):
                value = self._namespace[name] = convert(name, self._namespace[name], kind)
                self._ledger.set_parameter(name, value)
                if name == "out_dir":
                    self.folder = Path(value).expanduser() / self.name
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
        self._ledger.record("provenance", name, frame.attrs.get("provenance"))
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
        background: bool = False,
        control: tuple[str, Interval] | None = None,
    ) -> Claim:
        """Record what a paper `says`, what was `measured`, its `value` and the verdict.

        A `criterion` judges the value. Without one, give the `verdict`, and the `threshold` that
        decided it in words. A variation of ours is `evidence_for` the id of a headline claim.
        A `timed` value depends on the clock, so verification leaves it out. `background` is what
        the paper repeats from others. A `control` names and measures a case in which the claim
        ought to fail: if the criterion passes it too, the claim is inconclusive.
        """
        if criterion and value:
            verdict, threshold = criterion.judge(value), criterion.words(number_format)
        if verdict is None:
            raise ValueError(f"claim {id} needs a verdict, or a value and a criterion")
        fields = (source, says, verdict, note, timed, number_format, threshold, evidence_for)
        claim = Claim(id, measured, value, *fields, background=background)
        return self._keep(qualified(claim, criterion, control))

    def readings(
        self,
        id: str,
        table: pd.DataFrame,
        *,
        axis: str,
        criterion: Criterion,
        chosen: Mapping[str, Any] = {},
        ids: Mapping[Any, str] = {},
        control: tuple[str, Interval] | None = None,
        **wording: Any,
    ) -> Claim:
        """Judge a claim under several readings of its paper, and draw them along an `axis`.

        `table` has an `Interval` in each row, and an index level for each choice that the paper
        leaves open. The rows that make the `chosen` choices decide, and the first of them gives
        the figure. Every row is kept as a variation, under its name in `ids` if it has one.
        The other arguments are those of `claim`.
        """
        from parlour.study.plots import readings_figure
        from parlour.study.record.readings import deciding, reading_name, weigh

        decides = deciding(table, chosen)
        first = Interval(*table[decides].iloc[0])
        claim = self.claim(id, value=first, criterion=criterion, **wording)
        for key, *numbers in table.itertuples(name=None):
            reading, value = reading_name(key), Interval(*numbers)
            variation = self.claim(
                ids.get(key, f"{id}: {reading}"), value=value, criterion=criterion, **wording
            )
            self._keep(replace(variation, evidence_for=id, reading=reading, note=""))
        verdict, scope = weigh(table, criterion, decides)
        if decides.sum() > 1:
            claim = replace(claim, reading=reading_name(table.index[decides][0]))
        claim = qualified(replace(claim, verdict=verdict, scope=scope), criterion, control)
        figure = readings_figure(table, decides, criterion, claim, axis)
        self.figure(f"{id}-readings", figure, f"{axis}, under each reading. {scope}")
        return self._keep(claim)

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
        shown = (c for c in claims if not (c.evidence_for and c.reading))  # those are drawn
        if table := claims_markdown((replace(claim, link="") for claim in shown), notes):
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
        methods = {name: getattr(type(self), name) for name in dir(type(self))}
        steps = [name for name, method in methods.items() if getattr(method, "is_step", False)]
        skipped = [name for name in steps if name not in kept("step")]
        if skipped and not partial:
            raise StaleResultsError(
                f"Nothing was saved: no cell has called {', '.join(skipped)}. Run every cell, "
                "or save what there is with finish(partial=True)"
            )
        claims = list(kept("claim").values())
        if rows := readings_rows(claims):
            import pandas as pd

            self.table("readings", pd.DataFrame(rows), exact=all(kept("exact").values()))
        record = {
            "notebook": self.name,
            "parameters": self.parameters,
            "data": kept("data"),
            "tolerances": kept("tolerance"),
            "inexact": [name for name, exact in kept("exact").items() if not exact],
            "figures": kept("figure"),
            "provenance": {name: made for name, made in kept("provenance").items() if made},
            "skipped": skipped,
            "prose_reads_the_default_run": self.prose_reads_the_default_run,
            "versions": {"python": platform.python_version()}
            | {package: version(package) for package in _PACKAGES},
        }
        files = {CLAIMS_FILE: claims_text(claims), RUN_FILE: json_text("run", 1, record)}
        if any(claim.verdict for claim in claims):
            files["verdicts.tex"] = verdicts_latex(claims)
        if earlier := publish(self.folder, kept("file") | files):
            print(f"The run that was in {self.folder} differs, and is kept in {earlier}")
        self._show_claims((claim for claim in claims if not claim.evidence_for), notes=not steps)


@overload
def step(method: Method) -> Method: ...
@overload
def step(*, required: bool) -> Callable[[Method], Method]: ...
def step(method: Any = None, *, required: bool = True) -> Any:
    """Mark a method of an `Experiment` whose claims are shown under its cell.

    Every whole run must call it, unless it is not `required`: copies of a notebook that were made
    before a step was added must still finish.
    """
    if method is None:
        return functools.partial(step, required=required)

    @functools.wraps(method)
    def recorded(self: Experiment, *args: Any, **kwargs: Any) -> Any:
        known = self._ledger.records("claim")
        result = method(self, *args, **kwargs)
        claims = self._ledger.records("claim").values()
        self._show_claims(claim for claim in claims if known.get(claim.id) is not claim)
        self._ledger.record("step", method.__name__, True)
        return result

    vars(recorded)["is_step"] = required
    return recorded


def show_picture(png: bytes, alt: str) -> None:
    """Show a PNG with its text alternative."""
    picture = base64.b64encode(png).decode()
    _show({"image/png": picture, "text/plain": alt}, {"image/png": {"alt": alt}})


def _file_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w .-]*", name):
        raise ValueError(f"{name!r} can't name a file: use letters, digits, spaces and . - _")
    return name


def _show(bundle: dict[str, Any], metadata: dict[str, Any] | None = None) -> None:
    from IPython.core.getipython import get_ipython
    from IPython.display import display

    if get_ipython() is None:
        print(bundle["text/plain"])
    else:
        display(bundle, raw=True, metadata=metadata)  # type: ignore[no-untyped-call]
