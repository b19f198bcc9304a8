"""Batch runs of the notebooks, the report and the command line. Nothing imports this."""
