"""What the opening lead and the play tell declarer about the hidden cards."""

from parlour.bridge.lead.declarer_view import usable
from parlour.bridge.lead.exact_engine import ImpossibleLeadError, LeadProblem, exact_chances
from parlour.bridge.lead.inference import LeadInference, infer_lead
from parlour.bridge.lead.leading_rules import Mixture, fit_mixture
from parlour.bridge.lead.learned.lead_model import LeadModel
from parlour.bridge.lead.learned.refitting import refit
from parlour.bridge.lead.problog_engine import QueryTooLargeError, problog_chances, problog_program
from parlour.bridge.lead.shown import Shown
from parlour.bridge.lead.systems import leading_system

__all__ = [
    "ImpossibleLeadError",
    "LeadInference",
    "LeadModel",
    "LeadProblem",
    "Mixture",
    "QueryTooLargeError",
    "Shown",
    "exact_chances",
    "fit_mixture",
    "infer_lead",
    "leading_system",
    "problog_chances",
    "problog_program",
    "refit",
    "usable",
]
