"""The experiments on Dharmalingam's point count paper, and a count fitted to solved deals."""
