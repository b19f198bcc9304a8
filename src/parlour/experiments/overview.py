"""Every notebook's claims in one place."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from parlour.study.paths import REFERENCE, StrPath
from parlour.study.record.claims import CLAIMS_FILE, Claim, Verdict, claims_html, load_claims


@dataclass(frozen=True)
class Overview:
    """Claims by notebook. Those named in `from_reference` were not run, but read as shipped."""

    claims: dict[str, list[Claim]]
    from_reference: tuple[str, ...]

    @classmethod
    def gather(cls, results_dir: StrPath | None = None) -> "Overview":
        """The claims in a results folder, with the reference's for any notebook that it lacks."""
        if results_dir is not None and not Path(results_dir).is_dir():
            raise ValueError(f"results_dir: there is no folder {results_dir}")
        fresh = {} if results_dir is None else _claims_under(Path(results_dir))
        claims = dict(sorted((_claims_under(REFERENCE) | fresh).items()))
        return cls(claims, tuple(name for name in claims if name not in fresh))

    def only(self, *prefixes: str) -> "Overview":
        """The part that comes from notebooks whose names start in one of these ways."""
        chosen = {name: found for name, found in self.claims.items() if name.startswith(prefixes)}
        return Overview(chosen, self.from_reference)

    def table(self) -> pd.DataFrame:
        """A row for each claim and finding."""
        rows = [
            (name, c.id, c.source, c.says, c.measured, *c.numbers, c.verdict)
            for name, found in self.claims.items()
            for c in found
        ]
        names = ["notebook", "id", "source", "says", "measured", "estimate", "low", "high"]
        return pd.DataFrame(rows, columns=[*names, "verdict"])

    def tally(self) -> str:
        """How many of the papers' claims got each verdict, as a phrase."""
        verdicts = [claim.verdict for found in self.claims.values() for claim in found]
        counts = (f"{verdicts.count(v)} {v}" for v in Verdict if v in verdicts)
        return ", ".join(counts).replace("partly", "partly reproduced")

    def _repr_html_(self) -> str:
        claims, links = [], []
        for name, found in self.claims.items():
            text = name.partition("_")[0] + " (reference)" * (name in self.from_reference)
            claims += found
            links += [(f"Notebook {text}", f"{name}.ipynb")] * len(found)
        return claims_html(claims, links)


def _claims_under(folder: Path) -> dict[str, list[Claim]]:
    paths = (path for path in folder.glob(f"*/{CLAIMS_FILE}") if path.parent.name[0] != ".")
    return {path.parent.name: found for path in paths if (found := load_claims(path.parent))}
