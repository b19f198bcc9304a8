"""The lead model that is learned from people's leads, its fitting and its scores."""

from parlour.bridge.lead.learned.lead_model import LeadModel, shipped_model

__all__ = ["LeadModel", "shipped_model"]
