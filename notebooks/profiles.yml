# Parameter sets for `python -m parlour run --profile NAME`: profile, then notebook, then values.
# A parameter that a profile leaves out keeps the default in the notebook's parameters cell.

# The papers' scale, which the notebooks default to.
paper: {}

# Small enough to check that everything runs. Its verdicts rest on too little data to quote.
quick: {}
