"""Small pieces of English."""

from collections.abc import Sequence


def plural(noun: str, count: int, many: str | None = None) -> str:
    """The noun as it goes with the count. `many` is its plural, if that is not made with an s."""
    return noun if count == 1 else many or f"{noun}s"


def counted(count: int, noun: str, many: str | None = None) -> str:
    """As in "1 hole" and "2,500 holes"."""
    return f"{count:,} {plural(noun, count, many)}"


def sentence(text: str) -> str:
    """The text with a capital first letter."""
    return text[:1].upper() + text[1:]


def listed(names: Sequence[str], total: int | None = None, joiner: str = "and") -> str:
    """Names in a sentence: "a1, b2 and c3", or with a larger `total`, "a1, b2 and 40 more"."""
    items = list(names)
    if total is not None and total > len(items):
        items.append(f"{total - len(items):,} more")
    separator = "; " if "," in items[0] else ", "
    return items[0] if len(items) == 1 else f"{separator.join(items[:-1])} {joiner} {items[-1]}"
