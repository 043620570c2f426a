import pytest

CREW = "mechanic apprentice apprentice gunner-bolter spare-driver"


@pytest.fixture
def derby(new_table):
    def start(
        *teams,
        phase="movement",
        mission="free-for-all",
        dice="",
        before="",
        setup="",
        moves="",
        version=None,
    ):
        """Teams A, B, ... act in that order. Each is like "light plasma with turbo but loud"."""
        table = new_table("stokk-kar", setup, version)
        teams = (*teams, *["medium storm-bolter"] * (2 - len(teams)))
        for name, team in zip("ABCDEF", teams, strict=False):
            table(f"team {name} {team} {'' if 'crew' in team else 'crew ' + CREW}")
        initiative = " ".join("654321"[: len(teams)])
        table(f"{before}; start {mission}; next = {initiative} {dice}; {moves}")
        table("next;" * ["movement", "shooting", "attack"].index(phase))
        return table

    return start
