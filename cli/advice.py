"""The advice that follows a refusal. The error names a remedy, and this says what to type."""

from events.errors import PitbookError, Remedy

ADVICE: dict[Remedy, str] = {
    "as_round": "To play it in round {round} all the same, add --as-round {round}.",
    "beacon": "Give its value with --beacon.",
    "campaign": "Name one with `pitbook -C DIR`, or start one with `pitbook init DIR`.",
    "commit": "Correct the race with --yes.",
    "disk": (
        "Mend that, see with `pitbook status` whether the command took effect, and if it did not, "
        "repeat it."
    ),
    "drivers": "Add one with `pitbook act join NAME`.",
    "gazette": "`pitbook gazette {round}` prints it again.",
    "inbox": "`pitbook inbox` lists the open round's mail.",
    "journal_file": (
        "Put back that file from a backup. If you have none, rename it to {lost}: what it held is "
        "then forgotten."
    ),
    "journal_gap": (
        "Put back that file from a backup. If you have none, make an empty file {lost}: what it "
        "held is then forgotten."
    ),
    "no_dice_file": "To roll all from the seed, leave out --dice.",
    "play_at_table": (
        "It is played with `pitbook act`: see `pitbook act help`, and `pitbook act undo`."
    ),
    "play_by_mail": "It is played with `pitbook submit` and `pitbook resolve`.",
    "post_setup": "Run `pitbook post --setup`.",
    "private_file": "Put back a copy from a backup, or move it away and enter it anew.",
    "private_folder": (
        "The game master can bring it back with `pitbook restore`, or go on without it after "
        '`pitbook reseed --reason "private/ was lost"`.'
    ),
    "question": "Give --driver, --team or --event.",
    "ready_made": "For ready-made ones, see `pitbook sql --report list`.",
    "reason": "Give it with --reason.",
    "replace": 'To correct a race, add --replace --reason "..."',
    "result_only": "Give none of --without, --master and --dice.",
    "rival": "A rival's sheet goes to --rival.",
    "seal": "You can also give just those to --against.",
    "seed": 'Put back private/ from a backup, or go on with `pitbook reseed --reason "lost"`.',
    "seed_file": 'Put back a copy from a backup, or run `pitbook reseed --reason "lost"`.',
    "sheet": "A gazette goes to --against.",
    "status": "See `pitbook status`.",
    "take_back": "If you are to run it again after all, type `pitbook post --resume`.",
    "verify": "`pitbook verify` says what is wrong with it.",
}


def with_advice(error: PitbookError) -> str:
    """Returns the error's message, followed by the advice for its remedy if it names one."""
    if error.remedy is None:
        return str(error)
    return f"{error} {ADVICE[error.remedy].format_map(error.remedy_details)}"
