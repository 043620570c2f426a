import pytest

from cli.ui import house_rules
from cli.ui.key_fields import inside
from ledger import Campaign


@pytest.mark.parametrize("file", ["setup", "master"])
@pytest.mark.parametrize("lang", ["en", "de"])
def test_every_rule_is_in_one_group_with_a_heading(visit, file, lang):
    rules = inside(Campaign.keys(file), "rules")
    with visit().app.test_request_context(headers={"Accept-Language": lang}):
        groups = house_rules.grouped(rules)

    grouped_names = []
    for group in groups:
        grouped_names += [rule["name"] for rule in group.rules]
    assert sorted(grouped_names) == sorted(rule["name"] for rule in rules)
    assert len({group.title for group in groups}) == len(groups)
