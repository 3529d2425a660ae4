"""The command line: parse, call the API, print."""

import importlib

import click

from bsnlp_ner.errors import CallError, InputError

COMMANDS = ("tag", "normalize", "entities", "train", "evaluate", "vote", "submit", "check")


class _WrongCall(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    """Finds each command in the module of its name, and turns a fault into one line."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(
            importlib.import_module(f"bsnlp_ner.cli.{cmd_name}"), cmd_name
        )
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except CallError as error:
            raise _WrongCall(str(error)) from None
        except InputError as error:
            raise click.ClickException(str(error)) from None
        except BrokenPipeError:
            raise  # click ends quietly on a closed pipe
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{place}{error.strerror or error}") from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="bsnlp-ner")
def main() -> None:
    """Find the names in Slavic-language documents, with their base forms and IDs."""
