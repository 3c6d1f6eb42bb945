"""How commands are found, how their help is laid out, and how a faulty option is named.

The help is plain text: Rich's takes longer to import than all the rest of `--help` does to run.
"""

import re
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import typer
from typer.core import TyperCommand, TyperGroup

from floodloss.errors import BadSettings

Function = TypeVar("Function", bound=Callable[..., Any])


class Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """An option shown as `--hazard HAZARD...` takes all the words up to the next option."""
        greedy = {p.opts[0] for p in self.params if (p.metavar or "").endswith("...")}
        words: list[str] = []
        flag = ""
        for word in args:
            if word.startswith("-"):
                flag = word.partition("=")[0]
            elif flag in greedy and words[-1] != flag:
                words.append(flag)
            words.append(word)
        try:
            return super().parse_args(ctx, words)
        except typer.BadParameter as error:
            error.param_hint = _as_typed(error.param)
            error.message = re.sub("Input should ([^,]+).*", r"it must \1.", error.message)
            raise

    def invoke(self, ctx: Any) -> Any:
        """A parameter is named as its request's field, so a fault leads back to the option."""
        try:
            return super().invoke(ctx)
        except BadSettings as error:
            typed = {param.name: _as_typed(param) for param in self.params}
            raise BadSettings(
                (next(([typed[part]] for part in place if part in typed), place), problem)
                for place, problem in error.faults
            ) from error

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        """All that must be given, as in `match SURVEY --buildings NAME [OPTIONS]`."""
        pieces = []
        for param in self.params:
            if param.required:
                pieces.append(_synopsis(param))
            elif param.param_type_name == "argument":
                pieces.append(f"[{_synopsis(param)}]")
        return [*pieces, "[OPTIONS]"]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        rows = []
        for param in self.get_params(ctx):
            if record := param.get_help_record(ctx):
                section = getattr(param, "rich_help_panel", None)
                # Typer would show a default that is given in words as [default: (all cores)].
                text = re.sub(r"default: \((.+?)\)", r"default: \1", record[1])
                title = section or f"{param.param_type_name.title()}s"
                rows.append((title, _synopsis(param, *param.opts, *param.secondary_opts), text))
        _write(formatter, rows)


class Group(TyperGroup):
    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        """A noun is taken in either number: `models list`, `job show`, `load surveys`."""
        for name, command in self.commands.items():
            is_noun = isinstance(command, Group) or self.name == "load"
            if cmd_name == name or (is_noun and _singular(cmd_name) == _singular(name)):
                return command
        return None

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        """Each with its whole first line, which Typer would cut to fit."""
        commands: dict[str, Any] = dict(self.commands)
        rows = [
            (command.rich_help_panel or "Commands", name, command.help.partition("\n")[0])
            for name, command in commands.items()
        ]
        _write(formatter, rows)


class App(typer.Typer):
    def __init__(self, help_text: str) -> None:
        super().__init__(
            cls=Group,
            help=help_text,
            no_args_is_help=True,
            add_completion=False,
            pretty_exceptions_enable=False,
            rich_markup_mode=None,
            context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
        )

    def command(self, name: str | None = None, **settings: Any) -> Callable[[Function], Function]:
        return super().command(name, cls=Command, **settings)


def _singular(noun: str) -> str:
    return re.sub("ies$", "y", noun).removesuffix("s")


def _as_typed(param: Any) -> str:
    if param.param_type_name == "argument":
        return str(param.metavar or param.name.upper())
    return str(param.opts[0])


def _synopsis(param: Any, *flags: str) -> str:
    """An option's last word stands for its value, unless it has a metavar: --depth-unit UNIT."""
    if param.param_type_name == "argument":
        return _as_typed(param)
    named = ", ".join(flags) or min(param.opts, key=len)
    placeholder = param.metavar or _as_typed(param).split("-")[-1].upper()
    return named if param.is_flag else f"{named} {placeholder}"


def _write(formatter: Any, rows: Iterable[tuple[str, str, str]]) -> None:
    sections: dict[str, list[tuple[str, str]]] = {}
    for title, name, text in rows:
        sections.setdefault(title, []).append((name, text))
    for title, entries in sections.items():
        with formatter.section(title):
            formatter.write_dl(entries)
