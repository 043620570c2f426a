"""What the worker of the page "What if" does, driven without a browser, and a campaign for it."""

import json

from events.errors import PitbookError
from ledger.browser.worker import Worker
from tests.audit_page import zipped_log
from tests.club import KIT, driver, entry, orders, race, team

SPARES = ["Turbo-W12", "Turbo-M12", "Turbo-R12"]


def entry_sheets(team_name, cars, bids=()):
    """Writes cars and bids for training as the form does. A car is a dict, as `choose` gives it."""
    sheets = []
    for car in cars:
        parts = (car["chassis"], car["engine"], car["tyres"])
        tuning = {"d": car["boost"], "e": car["daring"]}
        sheets.append(entry(team_name, car["points"], parts, driver=car["driver"], **tuning))
    for name, amount in bids:
        sheets.append(f"RENNMELDEBLATT\nRENNSTALL: {team_name}\nTRAINING: {name} DM {amount}\n")
    return "\n".join(sheets)


class WhatIf:
    """The worker, with a campaign's log open. A refusal is raised."""

    def __init__(self, folder, lang="en"):
        self.progress = []
        self._worker = Worker(lambda *counts: self.progress.append(counts))
        self._worker.answer("open", ["log.zip", zipped_log(folder), lang])

    def __call__(self, method, *parameters):
        answer = json.loads(self._worker.answer(f"what_if.{method}", parameters))
        if "refusal" in answer:
            raise PitbookError(answer["refusal"])
        return answer["result"]


def play_three_races(pitbook, second_driver="Öz"):
    """Plays a campaign in which each team has another reason to wonder.

    Ford races and builds. Lotus leaves the second race to its standing order. March names a part
    that it lacks, and then sends nothing. Brabham has no driver.
    """
    tyres = ["Turbo-R10"] * 3
    pitbook.init(
        race(2, place_money=[300_000, 100_000], training_places=1)
        + team("Ford", stock=[*KIT, *SPARES, *tyres], makes="R")
        + team("Lotus", stock=[*KIT, *tyres])
        + team("March", cash=0, stock=KIT)
        + team("Brabham")
        + driver("Abt", 10, "Ford")
        + driver(second_driver, 8, "Ford")
        + driver("Clark", 10, "Lotus")
        + driver("Moss", 10, "March")
    )
    pitbook.play(
        orders("Ford", "BAU: R 40.000"),
        entry("Ford", (10, 40, 40), driver="Abt"),
        orders("Lotus", "DAUERAUFTRAG: ja"),
        entry("Lotus", (21, 50, 50), driver="Clark"),
        entry("March", (1, 60, 60), ["Turbo-W10", "Turbo-M10", "Turbo-R11"], driver="Moss"),
    )
    pitbook.play(entry("Ford", (10, 60, 60), SPARES, driver="Abt"))
    pitbook.play(orders("Ford"))
    return pitbook
