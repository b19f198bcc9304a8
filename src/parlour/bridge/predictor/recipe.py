"""The choices that go into training a predictor."""

from collections.abc import Mapping
from dataclasses import dataclass, fields

from parlour.study.errors import require_int
from parlour.study.record.parameters import ParameterError, convert


@dataclass(frozen=True)
class Recipe:
    """The defaults made the shipped weights. `n_suits=0` leaves out the suit reader."""

    width: int = 64
    depth: int = 3
    epochs: int = 16
    rate: float = 0.015
    weight_decay: float = 0.1
    batch_size: int = 128
    muon: bool = True  # or else AdamW
    ordinal: bool = True  # fit the chance of each number of tricks, or else squared error
    n_suits: int = 500_000
    reader_width: int = 160
    reader_epochs: int = 3
    seed: int = 0
    top_cards: int = 6  # of each suit; lower ones are seen only by the suit reader
    n_views: int = 4  # predict the mean from all four seats, or from 1, which is faster
    n_endings: int = 0  # that the network labels for itself before it sees a solved deal
    ending_passes: int = 8
    ending_rate: float = 0.01
    ending_batch_size: int = 2048
    doubt: float = 0.5

    @classmethod
    def from_settings(cls, settings: Mapping[str, str]) -> "Recipe":
        """The default recipe, with changes given as text."""
        kinds = {field.name: field.type for field in fields(cls)}
        if unknown := settings.keys() - kinds:
            raise ParameterError(f"the recipe has no {min(unknown)!r}; it has {', '.join(kinds)}")
        return cls(**{name: convert(name, text, kinds[name]) for name, text in settings.items()})

    def __post_init__(self) -> None:
        for name in ("width", "epochs", "batch_size", "reader_width", "reader_epochs"):
            require_int(name, getattr(self, name), 1)
        for name in ("ending_passes", "ending_batch_size"):
            require_int(name, getattr(self, name), 1)
        for name in ("depth", "n_suits", "n_endings", "seed"):
            require_int(name, getattr(self, name))
        require_int("top_cards", self.top_cards, 0, 13)
        if self.n_views not in (1, 4):
            raise ValueError(f"n_views must be 1 or 4, not {self.n_views}")
