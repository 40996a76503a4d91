"""A user's own words, such as a title, on their way into a file."""

import unicodedata


def printable(text: str) -> str:
    """On one line, and without the characters that XML, TeX or UTF-8 cannot hold."""
    return "".join(
        " " if unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp") or char in "\ufffe\uffff" else char
        for char in text
    )
