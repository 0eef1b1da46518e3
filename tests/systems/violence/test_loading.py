"""What a stat block and [rules] may say, and what they may not."""

import pytest

import affray
from tests.support import scenario, violence

from .fights import Fight, conditions, script

BEHIND_B = {"at": [7, 5]}


@pytest.mark.parametrize(
    ("setup", "place", "cause"),
    [
        ({"a": {"weapon": "swrod"}}, "weapon", "sword"),
        ({"a": {"weapon": "bow"}}, "weapon", 'write missile = "bow"'),
        ({"a": {"missile": "spear"}}, "missile", 'write weapon = "spear"'),
        ({"a": {"missile": "musket"}}, "missile", "there is no missile 'musket'"),
        ({"a": {"armor": "plate"}}, "armor", "there is no armor 'plate'"),
        ({"a": {"skill": "vetran"}}, "skill", "veteran"),
        ({"a": {"hp": 8}}, "hp", "no such key"),
        ({"a": {"injuries": -1}}, "injuries", "from 0"),
        ({"a": {"advantages": [{"name": "luck", "rolls": ["grapple"]}]}}, "rolls", "cannot be 'grapple'"),
        ({"a": {"advantages": [{"name": "luck", "rolls": []}]}}, "rolls", "must have 1 to"),
        ({"a": {"weapon": "polearm", "shield": True}}, "shield", "takes two hands"),
        ({"a": {"shield_damage": 1}}, "shield_damage", "no shield to be damaged"),
        ({"a": {"conditions": ["shield-damaged"]}}, "conditions", "no shield to be damaged"),
        ({"a": {"mounted": True, "conditions": ["prone"]}}, "mounted", "unhorsed"),
        ({"a": {"conditions": ["stunned"]}}, "conditions", "no starting condition 'stunned'"),
        ({"a": {"conditions": ["dead", "critical"]}}, "conditions", "both dead and critical"),
        ({"b": {"conditions": ["pinned"]}}, "conditions", "nobody holds it"),
        ({"a": {"holds": "b"}, "b": {"conditions": ["pinned", "choking"]}}, "conditions", "both pinned and"),
        (
            {"a": {"holds": "b"}, "b": {"conditions": ["choking"], "armor": "fullmail"}},
            "conditions",
            "choked",
        ),
        ({"a": {"holds": "b"}, "b": {"holds": "a"}}, "holds", "nobody is in two"),
        ({"a": {"holds": "b"}, "a2": BEHIND_B | {"holds": "b"}}, "holds", "nobody is in two"),
        ({"a": {"holds": "b"}, "b": BEHIND_B}, "holds", "not adjacent"),
        ({"a": {"holds": "b"}, "b": {"conditions": ["dead"]}}, "holds", "out is in no hold"),
        ({"top": {"medics": ["bleu"]}}, "medics", "blue"),
        ({"rules": {"initiative": "sides"}}, "initiative", "cannot be 'sides'"),
        ({"rules": {"dice": {"advantage": "2d6"}}}, "advantage", "a single die"),
        ({"rules": {"dice": {"advantage": "3"}}}, "advantage", "a single die"),
        ({"rules": {"dice": {"melee": "two"}}}, "melee", "is not dice"),
        ({"rules": {"melee": {"loser_struck": 4}}}, "melee", "must rise"),
        ({"rules": {"shield": {"damaged": 21}}}, "shield", "must rise"),
        ({"rules": {"shooting": {"hit": 10}}}, "shooting", "must rise"),
        ({"rules": {"aftermath": {"dead": 10}}}, "aftermath", "must rise"),
        ({"rules": {"armor": {"halfmail": {"down": 5}}}}, "halfmail", "must rise"),
        ({"rules": {"weapons": {"flail": {"reach": 1}}}}, "flail", "`lethality` is missing"),
        ({"rules": {"grapple": {"rows": {"suplex": 3}}}}, "rows", "cannot be 'suplex'"),
    ],
)
def test_a_fault_names_its_place_and_its_cause(setup, place, cause):
    with pytest.raises(affray.ScenarioError) as raised:
        scenario("violence", **setup)
    assert place in str(raised.value).partition(cause)[0]
    assert cause in str(raised.value)


@pytest.mark.parametrize(
    ("block", "starts"),
    [
        ({"shield": True, "shield_damage": 2}, {"shield": True, "conditions": ["shield-damaged"]}),
        ({"shield": True, "conditions": ["shield-damaged"]}, {"shield_damage": 1}),
        (
            {"shield": True, "shield_damage": 2, "conditions": ["shield-broken"]},
            {"shield": False, "shield_damage": 0, "conditions": ["shield-broken"]},
        ),
        ({"conditions": ["fallen"]}, {"out": True, "conditions": ["fallen"]}),
        ({"conditions": ["critical"]}, {"out": True, "conditions": ["critical", "down"]}),
    ],
)
def test_a_fight_may_start_in_the_middle(block, starts):
    state = violence(b=block).state()["b"]
    assert {key: state[key] for key in starts} == starts


def test_a_fate_that_is_given_is_not_rolled_again_and_is_counted():
    assert Fight(b={"conditions": ["unconscious"]}).battle.outcome.casualties["blue"] == {"unconscious": 1}


def test_a_choke_that_a_fight_starts_in_downs_when_round_one_ends():
    fight = Fight(a={"holds": "b"}, b={"conditions": ["choking"]}, b2={})
    assert "down" not in conditions(fight, "b")
    fight.wait(2)
    assert conditions(fight, "b") == ["down"]


def test_an_arm_that_starts_locked_with_nobody_holding_it_is_broken():
    drill = violence(b={"conditions": ["arm-locked"]})
    drill.do("a: attack b", script({"a": 12, "b": 2}, grapple={"a": 4}), ["grapple", "joint-lock"])
    drill.do("a: release")
    assert conditions(drill, "b") == ["arm-locked"]
