"""Deal numbers as people write them."""

import re
import unicodedata

_NUMBER = re.compile(r"(?:#|[Nn]o)?\s*([0-9]{1,20}|[0-9]{1,3}([,.'’_ ])[0-9]{3}(?:\2[0-9]{3}){0,5})")


def parse_deal_number(text: str) -> int | None:
    """617, #617, №617, or 1,000,000 with any of the usual marks between thousands. None for anything else."""
    found = _NUMBER.fullmatch(unicodedata.normalize("NFKC", text).strip().removesuffix("."))
    return int(re.sub("[^0-9]", "", found[1])) if found else None
