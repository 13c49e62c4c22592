"""How the page names the library's options in advice: by its own controls."""

from knightstour.outcome.advice import Advice

_CONTROLS = {
    "board": "Size",
    "size": "Size",
    "piece": "Piece",
    "topology": "Surface",
    "closed": "Closed",
    "symmetry": "Symmetry",
    "method": "Method",
    "difficulty": "Difficulty",
    "layout": "Written as",
    "hole": "Holes",
    "count_from": "Counted from",
    "labels": "Labels",
}


def as_control(advice: Advice) -> str | None:
    """None, which leaves the advice out, if the page has no control for the option."""
    if (label := _CONTROLS.get(advice.option)) is None:
        return None
    if advice.value is None:
        return f"“{label}”"
    value = ("yes" if advice.value else "no") if isinstance(advice.value, bool) else advice.value
    return f"“{label}: {value}”"
