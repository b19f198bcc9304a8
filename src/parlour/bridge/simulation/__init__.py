"""Deals that fit what is known, and the contracts and leads that do best on them."""

from parlour.bridge.simulation.advice import best_contracts, best_leads, compare_plans
from parlour.bridge.simulation.dealer import simulate_deals

__all__ = ["best_contracts", "best_leads", "compare_plans", "simulate_deals"]
