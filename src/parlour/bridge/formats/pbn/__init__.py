"""Portable Bridge Notation: text to records (`syntax`), and records to boards (`games`)."""
