"""The demo: three played years, and an open round in which the game master has things to do."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from email.message import EmailMessage

from ledger.core.mail_game import MailGame
from ledger.core.progress import Progress
from ledger.core.seeding import master_seed_from
from ledger.core.writer import Clock, open_writer
from ledger.files.given import GivenFile
from ledger.mail.submission import Submission
from ledger.store.folder import Folder
from ledger.turbo2000.computer_teams.profiles import profiles
from ledger.turbo2000.computer_teams.season import Simulation, round_of_sheets, simulate
from ledger.turbo2000.desk.desk import Desk
from ledger.turbo2000.desk.handing_in import submit
from projections.turbo2000.state import State
from projections.turbo2000.wording import TurboWording

_SEED = "2002" * 16
_TEAMS = 10
_YEARS = 3
_TIME_TO_DEADLINE = timedelta(days=4)
_TEAM_WITH_TYPO = "Biber"
# These two have sent no sheet yet.
_TEAM_WITH_QUESTION = "Gepard"
_SILENT_TEAM = "Jaguar"


def make_demo(
    game: MailGame[State], folder: Folder, clock: Clock, lang: str, progress: Progress
) -> None:
    """Plays the demo's years, and hands in the mail of its open round."""
    deadline = (clock() + _TIME_TO_DEADLINE).date().isoformat()
    simulation = Simulation(_TEAMS, _YEARS, master_seed_from(_SEED), lang, deadline)
    history = simulate(game, folder, clock, simulation, progress)
    with open_writer(history, folder, clock) as writer:
        desk = Desk(writer.history, writer.private, writer.now)
        submit(desk, _mail_of_open_round(desk.state, writer.now))


def _mail_of_open_round(state: State, now: datetime) -> Iterator[Submission]:
    """Yields most teams' sheets, a player's question, and a stranger's wish to join."""
    say = TurboWording(state.lang)
    for team, sheets in round_of_sheets(state, profiles(_TEAMS), _SEED).items():
        if team not in state.teams or team in (_TEAM_WITH_QUESTION, _SILENT_TEAM):
            continue
        text = _with_typo(sheets) if team == _TEAM_WITH_TYPO else sheets
        subject = say("computer.mail.sheet", team=team, round=state.open_round)
        yield _mail(f"Computer {team}", team, subject, text, now)
    team = _TEAM_WITH_QUESTION
    question = say("computer.mail.question_text", team=team)
    yield _mail(f"Computer {team}", team, say("computer.mail.question"), question, now)
    wish = say("computer.mail.newcomer_text")
    yield _mail("Erika Muster", "erika", say("computer.mail.newcomer"), wish, now)


def _with_typo(sheets: str) -> str:
    """Drops a zero from the first amount, so that its line is rejected."""
    return sheets.replace(".000", ".00", 1)


def _mail(name: str, mailbox: str, subject: str, text: str, now: datetime) -> Submission:
    mail = EmailMessage()
    mail["From"] = f"{name} <{mailbox.lower()}@example.org>"
    mail["To"] = "turbo@example.org"
    mail["Subject"] = subject
    mail["Date"] = now
    mail.set_content(text)
    return Submission(GivenFile(f"{mailbox}.eml", mail.as_bytes()), arrived=now, is_mail=True)
