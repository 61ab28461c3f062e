"""Keeps XML well formed whatever was typed."""

import re

_ILLEGAL = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def legal_xml(markup: str) -> str:
    """XML has no way to write most control characters, so they become U+FFFD."""
    return _ILLEGAL.sub("\ufffd", markup)
