import pytest

import affray

DUEL = 'ruleset = "force"\ncombatants = [{ id = "a", side = "a" }, { id = "b", side = "b" }]\n'

PAST_A_LIMIT = {
    "larger than the limit of 1 MiB": DUEL + "#" * (1 << 20),
    "line 3: lists, tables and keys nest 32 deep": DUEL + "x = " + "[" * 100_000,
    "line 3: lists, tables and keys nest": DUEL + "x." * 100_000 + "x = 1",
    "line 1: lists, tables and keys nest": '{"x":' * 100_000,
    "1 to 500 squares a side": DUEL + f'map = "{"." * 501}"',
    "count: it must be from 0 to 2,000": DUEL.replace('"a" }', '"a", count = 1000000000 }'),
    "2,000 combatants at most": DUEL.replace('"a" }', '"a", count = 2000 }'),
    "must have 1 to 100 dice": DUEL.replace('"a" }', '"a", hp = "999999999d6" }'),
    "must have 1 to 1000 sides": DUEL.replace('"a" }', '"a", hp = "1d999999999" }'),
    "max_rounds: it must be from 1 to 10,000": DUEL + "max_rounds = 10001",
    "limit.*integer": DUEL + "max_rounds = " + "9" * 5000,
}


@pytest.mark.parametrize("message", PAST_A_LIMIT)
def test_a_file_past_a_limit_is_refused_with_the_limit(tmp_path, message):
    (tmp_path / "big.toml").write_text(PAST_A_LIMIT[message])
    with pytest.raises(affray.ScenarioError, match=f"big.toml.*{message}"):
        affray.load(tmp_path / "big.toml")


def test_the_search_for_faults_stops_at_fifty():
    with pytest.raises(affray.ScenarioError, match=r"^More than 50 faults") as caught:
        affray.load({"ruleset": "force", **{f"key{number}": 1 for number in range(10_000)}})
    assert len(str(caught.value).splitlines()) == 51


def test_includes_are_limited_in_number(tmp_path):
    for number in range(40):
        (tmp_path / f"{number}.toml").write_text(f'include = "{number + 1}.toml"\n' + DUEL * (not number))
    with pytest.raises(affray.ScenarioError, match="includes 32 files at most"):
        affray.load(tmp_path / "0.toml")


def test_500_combatants_on_200_by_200_squares_load_and_fight():
    armies = [{"id": side, "side": side, "count": 250, "at": [x, 100]} for side, x in (("a", 90), ("b", 110))]
    data = {"ruleset": "force", "map": "\n".join(["." * 200] * 200), "max_rounds": 1, "combatants": armies}
    battle = affray.Battle(affray.load(data), 1)
    assert battle.run("brawler").ending == "timeout"
    assert sum(event.type == "turn-began" for event in battle.events) > 490
