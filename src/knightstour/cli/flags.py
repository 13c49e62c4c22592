"""Sets of flags that several commands take without each spelling them out."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any

Command = Callable[..., None]
Flags = Mapping[str, tuple[Any, Any]]  # Each parameter's annotation and default.


def replace_parameter(run: Command, command: Command, name: str, flags: Flags) -> Command:
    """Show `run` to Typer as the command, with these flags in place of the named parameter."""
    keyword = inspect.Parameter.KEYWORD_ONLY
    parameters = []
    for own in inspect.signature(command, eval_str=True).parameters.values():
        if own.name != name:
            parameters.append(own.replace(kind=keyword))
            continue
        for flag, (annotation, default) in flags.items():
            parameters.append(inspect.Parameter(flag, keyword, default=default, annotation=annotation))
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run
