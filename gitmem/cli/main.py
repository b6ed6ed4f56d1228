"""The command table."""

import importlib
import os
from collections.abc import Sequence

import click

from gitmem.base.errors import GitmemError
from gitmem.cli.running import exit_code, notice

#: By job, the everyday ones first. Each is the `command` of the module of that name, imported when it is called.
JOBS = {
    "Keep memory true": ("check", "review", "verify", "status"),
    "Write and read it": ("remember", "load", "search", "memories", "forget"),
    "Set up": ("install", "init", "uninstall"),
    "Keep it tidy": ("update", "notes", "dream", "task"),
    "Know what changed": ("remind", "overlap", "history"),
    "For one session": ("pin", "pins", "unpin", "queue"),
    "For agents and hooks to call": ("hook", "mcp"),
}
COMMANDS = [name for names in JOBS.values() for name in names]


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"gitmem.cli.{cmd_name}").command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in COMMANDS and not ctx.resilient_parsing:
            from difflib import get_close_matches

            for nearest in get_close_matches(args[0], COMMANDS, 1):
                ctx.fail(f"No such command {args[0]!r}; the nearest is {nearest!r}.")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        # Click would cut a long summary short, where this wraps it.
        for job, names in JOBS.items():
            commands = filter(None, (self.get_command(ctx, name) for name in names))
            with formatter.section(job):
                formatter.write_dl([(f"{each.name:9}", each.get_short_help_str(200)) for each in commands])

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            return 2  # Click would exit 1, which says that the check found something.


@click.group("gitmem", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.option("-C", "folders", metavar="DIR", multiple=True, help="Run as if started in DIR.")
@click.option("--session", metavar="ID", help="The session whose pins and reminders to use.")
@click.version_option(package_name="gitmem")
def gitmem(folders: tuple[str, ...], session: str | None) -> None:
    """Keep coding agents' memory in git, and stop the commit that would make it false."""
    for folder in filter(None, folders):
        try:
            os.chdir(folder)
        except OSError as error:
            raise GitmemError(
                f"cannot change to {folder}: {error.strerror}; check the path after -C"
            ) from None


def run(args: Sequence[str]) -> int:
    return exit_code(lambda: _dispatch(args))


def _dispatch(args: Sequence[str]) -> int:
    try:
        return int(gitmem.main(list(args), "gitmem", standalone_mode=False) or 0)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "gitmem"
        notice(f"{error.format_message()} See `{command} --help`.")
    except click.ClickException as error:
        raise GitmemError(str(error)) from None
    except click.Abort:
        return 130
    return 2
