"""Files of deals and boards: PBN, LIN, CSV, GIB and others, recognised by their content."""

from parlour.bridge.formats.problems import BadRecordsWarning
from parlour.bridge.formats.reading import read_boards, read_deals
from parlour.bridge.formats.writing import write_gib, write_pbn

__all__ = ["BadRecordsWarning", "read_boards", "read_deals", "write_gib", "write_pbn"]
