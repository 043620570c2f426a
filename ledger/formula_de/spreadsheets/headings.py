"""What the headings of a club's table mean, in English, Norwegian and German."""

import re
from itertools import pairwise

from events.names import plain_key
from ledger.files.spreadsheet import heading_key


def keys_of(words: str) -> list[str]:
    """Returns the `heading_key` of each word. A heading of two words is written `xp_spent`."""
    return [heading_key(word) for word in words.split()]


def meanings_of(**words_by_meaning: str) -> dict[str, str]:
    """Returns a table from the key of each word to what the word means."""
    meanings = {}
    for meaning, words in words_by_meaning.items():
        for key in keys_of(words):
            meanings[key] = meaning
    return meanings


COLUMNS = meanings_of(
    race="race race_no round løp runde rennen",
    driver="driver name fører sjåfør navn fahrer",
    position="position pos place plass plassering platz",
    status="status",
    season="season year sesong saison",
    npcs="npcs npc npc_cars",
    xp_spent="xp_spent xp_used xp_brukt xp_ausgegeben",
    circuit="circuit track bane strecke",
    date="date dato datum",
)
# What a table may call its column of drivers. If it has several, the first in this list wins.
DRIVER_HEADINGS = keys_of(
    "driver fører sjåfør fahrer driver_name helm_name helm skipper player spiller spieler "
    "deltaker teilnehmer competitor name navn"
)
# These hold the place if no heading means `position`. Again, the first in the list wins.
_OTHER_PLACES = keys_of(
    "finishing_position finish_position finish_pos final_position final_pos final_place "
    "finishing_order race_position placing placement posisjon sluttplass sluttplassering "
    "målplass platzierung endplatz endposition zielplatz zielposition plc pl "
    "result resultat ergebnis finish mål ziel"
)
# These can be a place in one race just as well as a rank in the season.
_RANKS = keys_of("rank rang ranking rangering rk")
# These can also stand for a car's number, or for points.
_SIGNS_FOR_A_PLACE = ("#", "p", "p.")

TOTALS = meanings_of(
    gross="gross brutto",
    net="net nett netto net_points nett_points",
    total="total totalt totals sum summe gesamt points pts poeng punkte total_points",
    xp="xp erfaring experience",
)
# Figures that only a season's table has.
SEASON_FIGURES = keys_of(
    "gross brutto net nett netto net_points nett_points total totalt totals sum summe gesamt "
    "total_points gesamtpunkte poengsum sammenlagt races starts starter wins seire siege podiums "
    "avg average snitt mean discard discards stryk strøket streicher"
)
# A column of times also says who did not finish.
_TIMES = keys_of(
    "time race_time total_time finish_time time_gap time_status gap interval tid sluttid "
    "totaltid zeit gesamtzeit rennzeit rückstand abstand"
)
# Here, any word in the place of a time is the reason why the car stopped.
TIMES_OR_RETIREMENTS = keys_of("time_retired time_retirement tid_brutt zeit_ausfall")
_GRIDS = keys_of(
    "grid starting_grid grid_position grid_pos start_position starting_position start_pos "
    "startplass startposisjon startspor startplatz startaufstellung"
)
# Figures about how a race was driven.
_DETAILS = {
    *_TIMES,
    *TIMES_OR_RETIREMENTS,
    *_GRIDS,
    *keys_of(
        "lap laps laps_led laps_completed runder runden omganger best_lap fastest_lap beste_runde "
        "raskeste_runde schnellste_runde bestzeit beste_tid rundetid rundenzeit stop stops pit "
        "pits pit_stop pit_stops pitstopp depotstopp stopp stopps boxenstopp boxenstopps penalty "
        "penalties straff strafe gear gir gang tyres dekk reifen overtakes q1 q2 q3"
    ),
}
_NOT_RACES = {
    *COLUMNS,
    *DRIVER_HEADINGS,
    *_OTHER_PLACES,
    *_RANKS,
    *TOTALS,
    *SEASON_FIGURES,
    *_DETAILS,
    *keys_of(
        "no nr number nummer car car_no car_nr car_number bil bil_nr bil_nummer wagen wagen_nr "
        "wagen_nummer auto sail_no sail bow id age alder alter best diff rating handicap hcp phone "
        "telefon team lag club klubb verein bonus score pkt p"
    ),
}
# The start of a word that is about the grid, such as `Startnummer` or `Qualifying`.
_ABOUT_THE_START = re.compile(r"\b(?:start|grid|quali|kval|pole\b)")
_ABOUT_THE_PLACE = re.compile(
    r"\b(?:pos|place)\b|(?:position|posisjon|plass|plassering|platz|platzierung)\b"
)
_LAP = re.compile(r"(?:lap|omgang)[0-9]+")
_UNIT = re.compile(r"[(\[].*")
_WORD = re.compile(r"[^\W\d_]+")

# Circuits that Formula Dé has boards for, and others that clubs race on.
CIRCUITS = frozenset(
    keys_of(
        "adelaide aintree austin bahrain baku barcelona brands_hatch brno budapest buddh "
        "buenos_aires catalunya daytona detroit dijon donington estoril fuji hockenheim "
        "hockenheimring hungaroring imola indianapolis interlagos istanbul jarama jerez kyalami "
        "laguna_seca las_vegas le_mans lexington long_beach macau magny_cours melbourne mexico "
        "miami monaco monte_carlo montreal monza mugello new_jersey nürburgring nordschleife "
        "österreichring paul_ricard portland rudskogen sakhir san_marino sebring sepang shanghai "
        "silverstone singapore sochi spa spielberg suzuka valencia watkins_glen zandvoort zeltweg "
        "zhuhai zolder"
    )
)


def is_known(heading: str) -> bool:
    """Tells whether a heading is, word for word, one of those that are no race."""
    return heading_key(heading) in _NOT_RACES


def is_a_detail(words: str) -> bool:
    """Tells whether words are about the grid, or about a figure such as `Best lap (s)`."""
    is_about_the_start = _ABOUT_THE_START.search(words.casefold()) is not None
    key = heading_key(_UNIT.sub("", words))
    return is_about_the_start or key in _DETAILS or _LAP.fullmatch(key) is not None


def names_a_circuit(heading: str, circuits: frozenset[str]) -> bool:
    """Tells whether a heading, or a word or two of it, is the key of one of the circuits."""
    words = [heading_key(word) for word in _WORD.findall(plain_key(heading))]
    pairs = [first + second for first, second in pairwise(words)]
    return not circuits.isdisjoint([heading_key(heading), *words, *pairs])


def is_time(heading: str) -> bool:
    key = heading_key(_UNIT.sub("", heading))
    return key in _TIMES or key in TIMES_OR_RETIREMENTS


def is_only_in_a_race(heading: str) -> bool:
    """Tells whether only the result of one race has such a column: a grid, or retirements."""
    key = heading_key(heading)
    return key in _GRIDS or key in TIMES_OR_RETIREMENTS


def is_a_sign(heading: str) -> bool:
    """Tells whether a heading is as short as `#`, which may mean the place or something else."""
    return heading.casefold() in _SIGNS_FOR_A_PLACE


def may_be_a_rank(heading: str) -> bool:
    """Tells whether the heading of a place says no more than that the rows are counted."""
    return heading_key(heading) in _RANKS or is_a_sign(heading)


def find_driver_column(headings: list[str]) -> int | None:
    """Returns the index of the column with the drivers' names, or None if there is none."""
    return _first_of(DRIVER_HEADINGS, [heading_key(heading) for heading in headings])


def column_meanings(headings: list[str]) -> list[str]:
    """Returns what each heading means in a table of results, or "" if its column is not read."""
    keys = [heading_key(heading) for heading in headings]
    meanings = [COLUMNS.get(key, "") for key in keys]
    if "driver" not in meanings and (column := find_driver_column(headings)) is not None:
        meanings[column] = "driver"
    if "position" not in meanings and (column := _find_other_place(headings)) is not None:
        meanings[column] = "position"
    return meanings


def _find_other_place(headings: list[str]) -> int | None:
    """Returns the index of the column that is most likely the place, if none is called that."""
    keys = [heading_key(heading) for heading in headings]
    column = _first_of(_OTHER_PLACES, keys)
    if column is not None:
        return column
    # Such as `Finishing place`. If there are several, each is the place in another race.
    described = [
        index
        for index, heading in enumerate(headings)
        if _ABOUT_THE_PLACE.search(heading.casefold())
        and not is_a_detail(heading)
        and not any(character.isdigit() for character in heading)
        and not names_a_circuit(heading, CIRCUITS)
    ]
    if len(described) == 1:
        return described[0]
    column = _first_of(_RANKS, keys)
    if column is not None:
        return column
    return _first_of(list(_SIGNS_FOR_A_PLACE), [heading.casefold() for heading in headings])


def _first_of(wanted: list[str], keys: list[str]) -> int | None:
    """Returns the index in `keys` of the first wanted key that is there."""
    for key in wanted:
        if key in keys:
            return keys.index(key)
    return None
