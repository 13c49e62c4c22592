"""What a bar chart shows. `histogram.py` draws it."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class BarChart:
    """`counts` holds how many things have each score, and `intervals` the low and high of estimates."""

    counts: Mapping[int, int | float]
    title: str
    score_name: str
    count_name: str = "directed tours"
    intervals: Mapping[int, tuple[int | float, int | float]] = field(default_factory=dict)
    caption: str = ""
