"""Which source files a module's kernels are made from, and a fingerprint of them.

Compiling copies helpers and constants into a kernel, from whichever file they come. So compiled code stays
right only while its module is unchanged, and all that it imports from the package, however indirectly.
"""

import hashlib
import re
import time
from functools import cache
from pathlib import Path
from typing import NamedTuple

from knightstour.runtime import LOADED_AT

_ROOT = Path(__file__).parents[2]
# Parsing the files would slow every start. A test holds this pattern to what the parser finds.
_IMPORT = re.compile(r"^ *(?:from|import) (knightstour[\w.]*)(?: import (\([^)]*|.*))?", re.MULTILINE)


class _Source(NamedTuple):
    digest: str
    imports: frozenset[str]
    replaced: bool  # Since this process loaded the package, as when it is upgraded under a notebook.


def fingerprint(module: str) -> str:
    """A text that two installs share only if the module, such as "knightstour.sweep.stages", is the same.

    It covers all that the module imports from the package. If those files were replaced while this process
    ran, nobody knows what it is running, and the fingerprint matches that of no other process.
    """
    lines = [f"{name} {source.digest}" for name, source in sorted(sources(module).items())]
    if not is_as_on_disk(module):
        lines.append(repr(LOADED_AT))
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()[:16]


def is_as_on_disk(module: str) -> bool:
    """Whether the package's source files tell what the module does in this process."""
    found = sources(module)
    return bool(found) and not any(source.replaced for source in found.values())


def sources(module: str) -> dict[str, _Source]:
    """The module and all that it imports from the package, by name."""
    found, waiting = {}, [module]
    while waiting:
        name = waiting.pop()
        if name not in found and (source := _read(name)):
            found[name] = source
            waiting += source.imports
    return found


@cache
def _read(module: str) -> _Source | None:
    stem = _ROOT.joinpath(*module.split("."))
    file = stem / "__init__.py" if stem.is_dir() else stem.with_suffix(".py")
    try:
        text, status = file.read_text(encoding="utf-8"), file.stat()
    except OSError:
        return None
    imports = set()
    for home, names in _IMPORT.findall(text):
        imports.add(home)
        if _ROOT.joinpath(*home.split(".")).is_dir():  # What comes from a package may be a module.
            imports.update(f"{home}.{name}" for name in re.findall(r"\w+", names))
    replaced = any(LOADED_AT < moment <= time.time() for moment in (status.st_mtime, status.st_ctime))
    return _Source(hashlib.sha256(text.encode()).hexdigest(), frozenset(imports), replaced)
