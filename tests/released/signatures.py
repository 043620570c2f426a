"""The signatures of the commands, the Python API and the events.

All that a caller must give is listed in one line. So a new requirement changes that line, and fails
the test, while a new option only adds a line.
"""

import dataclasses
import inspect
from inspect import Parameter

import click
import msgspec

import ledger
from cli.main import pitbook
from events.base import tag_of
from events.games import GAMES
from ledger.games import game_named


def commands(_scratch):
    """Yields what each command requires, and the arguments and options that it takes."""
    for name, command in {"pitbook": pitbook, **pitbook.commands}.items():
        yield from _requirements(name, command)
        arguments = [param for param in command.params if isinstance(param, click.Argument)]
        for position, argument in enumerate(arguments):
            yield f"{name} argument {position} takes {argument.nargs} {argument.type.name}"
        for param in command.params:
            if isinstance(param, click.Option):
                yield from _option_lines(name, param.to_info_dict())


def _requirements(name, command):
    """Yields what a command requires: as it is, and as if all its arguments were required.

    The second line keeps a promise true when an argument becomes optional, as old calls still work.
    """
    required = []
    required_or_argument = []
    for param in command.params:
        is_argument = isinstance(param, click.Argument)
        label = "ARGUMENT" if is_argument else param.opts[-1]
        if param.required:
            required.append(label)
        if param.required or is_argument:
            required_or_argument.append(label)
    yield f"{name} requires {required}"
    yield f"{name} requires {required_or_argument}"


def _option_lines(command_name, option):
    """Yields the type, the default and the choices of an option, under each of its flags."""
    settings = {key: option[key] for key in ("multiple", "default", "envvar")}
    for flag in option["opts"]:
        yield f"{command_name} {flag} takes {option['type']['name']} {settings}"
        for choice in option["type"].get("choices", ()):
            yield f"{command_name} {flag} {choice}"


def api(_scratch):
    """Yields the public names of `ledger`, and the fields and methods of its classes."""
    for name in ledger.__all__:
        yield f"ledger.{name}"
    for cls in (ledger.Report, ledger.Table):
        for field in dataclasses.fields(cls):
            yield f"{cls.__name__}.{field.name}"
    for cls in (ledger.Campaign, ledger.Report, ledger.Table):
        yield from _parameters(cls.__name__, cls)
        for name, member in inspect.getmembers(cls):
            if isinstance(member, property):
                yield f"{cls.__name__}.{name} is a property"
            elif callable(member) and not name.startswith("_"):
                yield from _parameters(f"{cls.__name__}.{name}", member)


def _parameters(name, function):
    """Yields what a function requires, and each parameter with its position and default."""
    parameters = inspect.signature(function).parameters.values()
    required = [parameter.name for parameter in parameters if parameter.default is Parameter.empty]
    yield f"{name} requires {required}"
    for position, parameter in enumerate(parameters):
        place = "keyword" if parameter.kind is Parameter.KEYWORD_ONLY else position
        yield f"{name} takes {place}: {parameter.replace(annotation=Parameter.empty)}"


def events(_scratch):
    """Yields the required fields of each event, and the defaults of the others.

    A field that has its default is not logged, so another default would change old logs.
    """
    for game in GAMES:
        for event_type in game_named(game).codec.types:
            yield from _fields(
                f"{game} {tag_of(event_type)}", msgspec.inspect.type_info(event_type)
            )


def _fields(name, type_info):
    """Yields the lines for a struct, and for every struct that is nested in a type."""
    if isinstance(type_info, msgspec.inspect.StructType):
        required = [field.encode_name for field in type_info.fields if field.required]
        yield f"{name} requires {required}"
        for field in type_info.fields:
            if not field.required:
                yield f"{name}.{field.encode_name} = {_default_as_json(field)}"
            yield from _fields(f"{name}.{field.encode_name}", field.type)
    elif isinstance(type_info, msgspec.inspect.UnionType):
        for alternative in type_info.types:
            yield from _fields(name, alternative)
    elif isinstance(type_info, msgspec.inspect.CollectionType):
        yield from _fields(name, type_info.item_type)


def _default_as_json(field):
    default = field.default_factory() if callable(field.default_factory) else field.default
    return msgspec.json.encode(default).decode()
