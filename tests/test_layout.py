"""What the import linter cannot say about where things lie."""

import inspect
import re
import tomllib
from pathlib import Path

import grimp
import pytest

from cli.main import pitbook
from events.games import GAMES
from ledger.core.play_ref import PlayRef
from ledger.store.cache import CACHED_CODE, sources
from ledger.turbo2000.desk.journal_state import TurboJournalState
from tests.paths import ROOT

LAYERS = ("events", "projections", "ledger")
PACKAGES = [game.replace("-", "_") for game in GAMES]


@pytest.fixture(scope="module")
def imports():
    return grimp.build_graph(*LAYERS, cache_dir=None)


def game_of(module):
    """Returns the package of the game that a module belongs to, or None if it is generic."""
    parts = module.split(".")
    if len(parts) > 1 and parts[1] in PACKAGES:
        return parts[1]
    return None


@pytest.mark.parametrize("package", PACKAGES)
def test_a_game_has_one_folder_in_each_layer_and_no_file_elsewhere(package):
    name_with_any_separator = re.compile(package.replace("_", "."))
    paths = [path for layer in (*LAYERS, "cli") for path in (ROOT / layer).rglob("*")]
    named_for_game = {path for path in paths if name_with_any_separator.search(path.name)}
    # Its panel on the screen "Table" has files among the page's code, templates, words and styles.
    panel = {path for path in named_for_game if _is_of_the_table_screen(path)}
    assert named_for_game - panel == {ROOT / layer / package for layer in LAYERS}


def _is_of_the_table_screen(path):
    is_of_the_page = path.is_relative_to(ROOT / "cli" / "ui")
    return is_of_the_page and any(part.startswith("table") for part in path.relative_to(ROOT).parts)


def test_no_game_imports_another_from_any_layer(imports):
    crossings = {
        (game_of(module), game_of(imported))
        for module in imports.modules
        for imported in imports.find_modules_directly_imported_by(module)
        if game_of(module) and game_of(imported)
    }
    assert crossings == {(package, package) for package in PACKAGES}


def test_the_linter_keeps_every_game_out_of_the_generic_parts():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    contracts = settings["tool"]["importlinter"]["contracts"]
    by_name = {contract["name"]: contract for contract in contracts}
    forbidden = by_name["What is generic knows no game"]["forbidden_modules"]
    assert forbidden == [f"*.{package}" for package in PACKAGES]


def test_the_cache_is_keyed_by_all_the_code_of_every_fold_and_view(imports):
    hashed = set(sources(*CACHED_CODE))
    for package in PACKAGES:
        state = f"projections.{package}.state"
        for module in {state, *imports.find_upstream_modules(state, as_package=True)}:
            path = ROOT.joinpath(*module.split("."))
            assert {path.with_suffix(".py"), path / "__init__.py"} & hashed, module
    assert set(ROOT.glob("projections/**/views.*")) <= hashed


def test_nothing_in_ledger_names_a_flag_of_the_command_line():
    options = [option for command in pitbook.commands.values() for option in command.params]
    flags = {name for option in options for name in option.opts if name.startswith("--")}
    assert "--beacon" in flags
    for path in (*ROOT.glob("ledger/**/*.py"), *ROOT.glob("ledger/**/*.toml")):
        named = set(re.findall(r"--[a-z-]+", path.read_text(encoding="utf-8")))
        assert not named & flags, path


@pytest.mark.parametrize("pattern", CACHED_CODE)
def test_no_pattern_of_the_caches_key_has_lost_its_files(pattern):
    assert sources(pattern)


def test_the_cache_is_keyed_by_the_code_of_what_it_keeps():
    hashed = set(sources(*CACHED_CODE))
    for cached_type in (TurboJournalState, PlayRef):
        assert Path(inspect.getfile(cached_type)) in hashed
