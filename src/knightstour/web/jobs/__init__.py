"""What the page can ask. Each job is the function `<name>_job` in its module, from Fields to JSON.

Only workers import those modules, so the server itself stays small and never runs a search.
"""

from collections.abc import Callable
from importlib import import_module
from typing import Any

LOOKUPS = {
    "board": "playing",
    "shape": "opening",
    "decode": "opening",
    "export": "playing",
    "export-window": "exploring",
    "locate": "exploring",
    "window": "exploring",
    "sample": "exploring",
    "historic": "exhibiting",
    "catalogue": "exhibiting",
}
SEARCHES = {
    "outlook": "playing",
    "solve": "designing",
    "another": "designing",
    "untangle": "designing",
    "parts": "designing",
    "starts": "designing",
    "puzzle": "puzzling",
    "deduction": "puzzling",
    "grade": "puzzling",
    "sheet": "puzzling",
    "count": "designing",
    "watch": "watching",
    "verify": "checking",
    "magic": "exhibiting",
    "uncrossed": "exhibiting",
}


def find_job(name: str) -> Callable[..., dict[str, Any]]:
    module = import_module(f"{__name__}.{(LOOKUPS | SEARCHES)[name]}")
    job: Callable[..., dict[str, Any]] = getattr(module, f"{name.replace('-', '_')}_job")
    return job
