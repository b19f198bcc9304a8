"""What the opening lead tells declarer about the hidden cards."""

from parlour.bridge.lead.exact import ImpossibleLeadError, LeadProblem, exact_chances
from parlour.bridge.lead.fitting import refit
from parlour.bridge.lead.inference import LeadInference, infer_lead
from parlour.bridge.lead.learned import LeadModel
from parlour.bridge.lead.logic import QueryTooLargeError, problog_chances, problog_program
from parlour.bridge.lead.rules import Mixture, fit_mixture
from parlour.bridge.lead.shown import Shown
from parlour.bridge.lead.systems import leading_system
from parlour.bridge.lead.view import usable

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
