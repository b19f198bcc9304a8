"""Batch runs of the notebooks, the report and the command line. Nothing imports this."""

import sys

# jsonschema loads this optional URL checker if it can, which takes seconds, to no purpose here.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
