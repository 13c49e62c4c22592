"""What holds for the flags of every command, and sets of flags that several commands share."""

import copy
import functools
import inspect
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Annotated, Any, get_args

from typer.core import TyperCommand, TyperOption

from knightstour.outcome.errors import InputError
from knightstour.write.destination import check_apart

Command = Callable[..., None]
Flags = Mapping[str, tuple[Any, Any]]  # Each parameter's annotation and default.


class StrictCommand(TyperCommand):
    """Drops no flag, and writes over no input.

    A flag that is declared as a list adds up when it is repeated. Any other may be given once.
    """

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        rest = super().parse_args(ctx, args)  # First, so that --help still answers.
        for flag, times in Counter(given).items():
            if times > 1 and isinstance(flag, TyperOption) and not _can_repeat(flag):
                names = " or ".join([*flag.opts, *flag.secondary_opts])
                ctx.fail(f"{names} is given {times} times, and only one can be obeyed.")
        return rest

    def invoke(self, ctx: Any) -> Any:
        written: list[Any] = []
        read: list[Any] = []
        for parameter in self.params:
            value = ctx.params.get(parameter.name)
            values = value if isinstance(value, list | tuple) else [] if value is None else [value]
            if "-o" in parameter.opts or "--solution" in parameter.opts:
                written += values
            elif not (isinstance(parameter, TyperOption) and parameter.metavar == "TEXT"):
                read += values  # Whatever is not a title or the like may name a file.
        check_apart(written, read)
        return super().invoke(ctx)


def _can_repeat(flag: TyperOption) -> bool:
    """A switch with no opposite says the same each time."""
    return flag.multiple or (flag.is_flag and not flag.secondary_opts)


def hidden(annotation: Any) -> Any:
    """The same flag, left out of the help."""
    kind, shown = get_args(annotation)
    option = copy.copy(shown)
    option.hidden = True
    return Annotated[kind, option]


def cannot_obey(name: str, but: str | None = None) -> Callable[[Command], Command]:
    """Hide and refuse a flag that comes with every board. `but` is the one value that can be obeyed."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def run(**arguments: Any) -> None:
            if arguments[name] not in (None, but):
                raise InputError(
                    f"this command cannot obey --{name}" + (f" unless it is {but}" if but else "")
                )
            command(**arguments)

        annotation = inspect.signature(command).parameters[name].annotation
        return replace_parameter(run, command, name, {name: (hidden(annotation), None)})

    return decorate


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
