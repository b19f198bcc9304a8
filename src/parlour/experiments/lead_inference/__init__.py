"""Notebook 05: what the opening lead and the play reveal."""

from parlour.bridge.lead.learned.lead_scores import (
    contenders,
    following,
    impossible_leads,
    score_models,
)
from parlour.bridge.lead.learned.play_fitting import play_figures
from parlour.bridge.lead.learned.refitting import HeldOutFigures
from parlour.experiments.lead_inference.engine_times import seconds_by_deck, seconds_by_suit
from parlour.experiments.lead_inference.lead_experiment import LeadExperiment
from parlour.experiments.lead_inference.made_up_leads import small_problems

__all__ = [
    "HeldOutFigures",
    "LeadExperiment",
    "contenders",
    "following",
    "impossible_leads",
    "play_figures",
    "score_models",
    "seconds_by_deck",
    "seconds_by_suit",
    "small_problems",
]
