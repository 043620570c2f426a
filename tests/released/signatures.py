"""Commands, the Python API and events. What must be given stands in one line, so none can join."""

import dataclasses
import inspect

import click
import msgspec

import ledger
from cli.main import pitbook
from events.base import tag_of
from events.games import GAMES
from ledger.games import game_named


def _names(params):
    return [p["opts"][-1] if p["opts"][0][0] == "-" else "ARGUMENT" for p in params]


def commands(_):
    for name, command in {"pitbook": pitbook, **pitbook.commands}.items():
        params = [param.to_info_dict() for param in command.params]
        yield f"{name} requires {_names(p for p in params if p['required'])}"
        # A call still works that gives an argument which it can now leave out.
        given = (p for p in params if p["required"] or p["param_type_name"] == "argument")
        yield f"{name} requires {_names(given)}"
        arguments = [p for p in command.params if isinstance(p, click.Argument)]
        for position, argument in enumerate(arguments):
            yield f"{name} argument {position} takes {argument.nargs} {argument.type.name}"
        for option in params:
            for flag in option["opts"] if option["param_type_name"] == "option" else ():
                facts = {key: option[key] for key in ("multiple", "default", "envvar")}
                yield f"{name} {flag} takes {option['type']['name']} {facts}"
                yield from (f"{name} {flag} {own}" for own in option["type"].get("choices", ()))


def api(_):
    yield from (f"ledger.{name}" for name in ledger.__all__)
    for sort in (ledger.Report, ledger.Table):
        yield from (f"{sort.__name__}.{field.name}" for field in dataclasses.fields(sort))
    for sort in (ledger.Campaign, ledger.Report, ledger.Table):
        yield from _parameters(sort.__name__, sort)
        for name, member in inspect.getmembers(sort):
            if isinstance(member, property):
                yield f"{sort.__name__}.{name} is a property"
            elif callable(member) and not name.startswith("_"):
                yield from _parameters(f"{sort.__name__}.{name}", member)


def _parameters(name, function):
    parameters = inspect.signature(function).parameters.values()
    yield f"{name} requires {[own.name for own in parameters if own.default is own.empty]}"
    for position, own in enumerate(parameters):
        place = "keyword" if own.kind is own.KEYWORD_ONLY else position
        yield f"{name} takes {place}: {own.replace(annotation=own.empty)}"


def events(_):
    """A field that has its default is not logged, so another default would change old logs."""
    for game in GAMES:
        for sort in game_named(game).codec.types:
            yield from _fields(f"{game} {tag_of(sort)}", msgspec.inspect.type_info(sort))


def _fields(name, info):
    if isinstance(info, msgspec.inspect.StructType):
        yield f"{name} requires {[field.encode_name for field in info.fields if field.required]}"
        for field in info.fields:
            if not field.required:
                made = callable(field.default_factory)
                default = field.default_factory() if made else field.default
                yield f"{name}.{field.encode_name} = {msgspec.json.encode(default).decode()}"
            yield from _fields(f"{name}.{field.encode_name}", field.type)
    for inner in getattr(info, "types", None) or filter(None, [getattr(info, "item_type", None)]):
        yield from _fields(name, inner)
