"""The numbers in a sentence, as the numeric-span score counts them."""

import re

# A dash is a sign only where it does not join two words, as it does in "10-12".
# Opening with one character class makes the search several times as fast.
_SPAN = re.compile(r"[-−\d](?:(?<=\d)|(?<!\w.)\d)\d*(?:[.,]\d+)*")


def numeric_spans(text: str) -> list[str]:
    """Each number, with its sign and separators: -3.5 and 1,204 are one each, and 10-12 two."""
    return _SPAN.findall(text)


def numbers_kept(original: str, copy: str) -> int:
    """How many of the original's numbers stand whole in the copy."""
    given, returned = numeric_spans(original), numeric_spans(copy)
    return sum(min(given.count(span), returned.count(span)) for span in set(given))
