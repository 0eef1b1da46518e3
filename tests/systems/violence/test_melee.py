"""Section 3: the exchange, alone and in teams."""

import pytest

import affray
from tests.support import of_type, rolls, violence

from .fights import Fight, conditions, injuries, marked, rout, script, totals

BEHIND_B, BEHIND_A = {"at": [7, 5]}, {"at": [4, 5]}


def joined(events):
    return of_type(events, "engaged")[0].joined


def checks(events):
    return [(roll.who, roll.purpose) for roll in of_type(events, "rolled") if roll.purpose != "melee"]


@pytest.mark.parametrize(
    ("block", "bonus"),
    [
        ({}, 0),
        *(
            ({"skill": name}, n)
            for n, name in enumerate(["untrained", "drilled", "trained", "veteran", "elite", "master"])
        ),
        ({"skill": "Tough Guy"}, 1),
        ({"skill": "experienced"}, 2),
        ({"skill": "hardened"}, 4),
        ({"skill": "natural-born-killer"}, 5),
        ({"skill": 4}, 4),
        ({"mounted": True}, 1),
        ({"weapon": "polearm"}, 3),
        ({"skill": 2, "mounted": True, "weapon": "sword"}, 4),
    ],
)
def test_each_adds_its_skill_its_horse_and_its_reach(block, bonus):
    events = violence(a=block).do("a: attack b", script({"a": 5, "b": 5 + bonus}))
    assert totals(events, "melee") == {"a": 5 + bonus, "b": 5 + bonus}


def test_reach_is_a_bonus_and_strikes_no_further():
    with pytest.raises(affray.IllegalAction, match="not adjacent"):
        violence(a={"weapon": "polearm"}, b=BEHIND_B).do("a: attack b")


def test_nobody_attacks_past_the_corner_of_a_wall():
    with pytest.raises(affray.IllegalAction, match="corner"):
        violence(map=marked(wall=[(6, 5)]), b={"at": [6, 6]}).do("a: attack b")


@pytest.mark.parametrize(("winner", "loser"), ["ab", "ba"])
@pytest.mark.parametrize(
    ("shield", "difference", "made"),
    [
        (False, 0, {}),
        (False, 1, {"loser": "injury", "winner": "injury"}),
        (False, 2, {"loser": "injury"}),
        (False, 3, {"loser": "injury"}),
        (True, 0, {}),
        (True, 1, {"loser": "shield", "winner": "shield"}),
        (True, 2, {"loser": "shield"}),
        (True, 3, {"loser": "injury"}),
        (True, 7, {"loser": "injury"}),
    ],
)
def test_the_difference_decides_who_makes_which_check(winner, loser, shield, difference, made):
    block, parts = {"weapon": "sword", "shield": shield}, {"winner": winner, "loser": loser}
    dice = script({winner: 5 + difference, loser: 5})
    for part, purpose in made.items():
        dice[parts[part]][purpose] = 1
    answers = ["injure"] * (made.get("loser") == "injury")
    events = violence(a=block, b=block).do("a: attack b", dice, answers)
    assert checks(events) == [(parts[part], purpose) for part, purpose in made.items()]


def test_a_loser_who_goes_down_still_lands_its_blow_at_a_difference_of_one():
    drill = violence(a={"weapon": "axe"}, b={"weapon": "mace"})
    events = drill.do("a: attack b", script({"a": 8, "b": 7}, injury={"b": 20, "a": 5}), "injure")
    assert totals(events, "injury") == {"b": 22, "a": 6}
    assert (conditions(drill, "b"), injuries(drill, "a")) == (["down"], 1)


def test_the_one_whose_total_stands_deals_the_teams_blow():
    drill = violence(a2=BEHIND_B | {"weapon": "dane-axe"})
    events = drill.do("a: attack b", script({"a": 9, "a2": 8, "b": 7}, injury={"b": 1}), "injure")
    assert joined(events) == ("a2",)
    assert (drill.asked[0].chooser, totals(events, "injury")) == ("a2", {"b": 5})


def test_the_one_whose_total_stands_takes_the_teams_defeat():
    drill = violence(a2=BEHIND_B)
    drill.do("a: attack b", script({"a": 4, "a2": 5, "b": 8}, injury={"a2": 1}), "injure")
    assert (injuries(drill, "a"), injuries(drill, "a2")) == (0, 1)


@pytest.mark.parametrize(("sums", "stands"), [((5, 5, 5), "a3"), ((5, 5, 4), "a"), ((4, 5, 4), "a2")])
def test_a_tie_in_a_team_goes_to_the_attacker_and_then_by_scenario_order(sums, stands):
    drill = violence(a2=BEHIND_B, a3={"at": [6, 4]})
    dice = script(dict(zip(["a", "a2", "a3"], sums, strict=True)) | {"b": 8}, injury={stands: 1})
    drill.do("a3: attack b", dice, "injure")
    assert injuries(drill, stands) == 1


def test_the_targets_allies_join_against_a_lone_attacker_and_a_tie_goes_to_the_target():
    drill = violence(b2=BEHIND_A)
    events = drill.do("a: attack b2", script({"a": 8, "b": 5, "b2": 5}, injury={"b2": 1}), "injure")
    assert (joined(events), injuries(drill, "b2")) == (("b",), 1)


def test_the_targets_allies_stay_out_when_the_attackers_join():
    drill = violence(a2=BEHIND_B, b2=BEHIND_A)
    assert joined(drill.do("a: attack b", script({"a": 7, "a2": 7, "b": 7}))) == ("a2",)


@pytest.mark.parametrize(
    "others",
    [
        {"a2": {"at": [8, 5]}},
        {"a2": BEHIND_B | {"conditions": ["down"]}},
        {"a2": BEHIND_B, "b2": {"at": [8, 5]}},
        {"a2": BEHIND_B | {"side": "green"}},
        {"a2": BEHIND_B | {"conditions": ["pinned"]}, "b": {"holds": "a2"}},
        {"a2": BEHIND_B | {"holds": "b2"}, "b2": {"at": [8, 5], "conditions": ["pinned"]}},
    ],
    ids=["too far", "out", "beside another foe", "a third side", "pinned", "holding another"],
)
def test_some_allies_do_not_join(others):
    sums = {"a": 6, "b": 7} if "b" in others else {"a": 7, "b": 7}
    assert joined(violence(**others).do("a: attack b", script(sums))) == ()


def test_a_foe_who_is_not_able_keeps_nobody_from_joining():
    drill = violence(
        a2=BEHIND_B, b2={"at": [8, 5], "conditions": ["choking"]}, a3={"at": [9, 5], "holds": "b2"}
    )
    assert joined(drill.do("a: attack b", script({"a": 7, "a2": 7, "b": 7}))) == ("a2",)


def test_an_ally_who_passed_may_join_but_one_who_acted_may_not():
    fight = Fight(a2={"at": [9, 5]}, a3={"at": [6, 4]}, a4={"at": [6, 9]})
    fight.play(1, "a2: move 7,5")
    assert joined(fight.play(1, "a3: attack b", script(dict.fromkeys(["a", "a2", "a3", "b"], 7)))) == (
        "a",
        "a2",
    )
    fight.play(1, "a4: move 6,6")
    assert joined(fight.play(1, "a4: attack b", script({"a4": 7, "b": 7}))) == ()


def test_everyone_who_rolled_has_used_its_action_but_may_still_move():
    fight = Fight(a2=BEHIND_B)
    fight.play(1, "a: attack b", script({"a": 7, "a2": 7, "b": 7}))
    asked = []
    while fight.round == 1:
        asked.append((fight.battle.decision.chooser, fight.battle.decision.kind))
        fight.battle.choose("pass")
    assert asked == [("b", "move"), ("a2", "move")]
    assert "attack a" in fight.wait(2, "b", "action").options


@pytest.mark.parametrize("condition", ["pinned", "choking"])
def test_one_who_is_not_able_is_beaten_with_no_roll_and_no_help_from_a_shield(condition):
    drill = violence(a={"holds": "b"}, b={"shield": True, "conditions": [condition]}, b2=BEHIND_A)
    events = drill.do("a: attack b", script(injury={"b": 1}), "injure")
    assert (rolls(events, "melee"), joined(events), injuries(drill, "b")) == ([], (), 1)


def test_the_thresholds_of_an_exchange_are_data():
    drill = violence(rules={"melee": {"both_struck": 11, "loser_struck": 12, "loser_injured": 13}})
    assert checks(drill.do("a: attack b", rout())) == []
