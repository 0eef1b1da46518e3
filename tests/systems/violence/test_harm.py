"""Section 4: Injury Checks, Shield Checks and the weapons."""

import pytest

from tests.support import of_type, violence

from .fights import conditions, injuries, rout, script, totals

SHIELD = {"shield": True}
DAGGER, MACE = {"weapon": "dagger"}, {"weapon": "mace"}


@pytest.mark.parametrize(
    ("armor", "total", "hurt", "down"),
    [
        ("none", 1, 1, False),
        ("none", 11, 1, False),
        ("none", 12, 0, True),
        ("halfmail", 5, 0, False),
        ("halfmail", 6, 1, False),
        ("halfmail", 15, 1, False),
        ("halfmail", 16, 0, True),
        ("fullmail", 10, 0, False),
        ("fullmail", 11, 1, False),
        ("fullmail", 19, 1, False),
        ("fullmail", 20, 0, True),
    ],
)
def test_armour_decides_what_an_injury_check_does_and_going_down_adds_no_injury(armor, total, hurt, down):
    drill = violence(a=DAGGER, b={"armor": armor})
    drill.do("a: attack b", rout(injury={"b": total}), "injure")
    assert (injuries(drill, "b"), conditions(drill, "b"), drill.state()["b"]["out"]) == (
        hurt,
        ["down"] * down,
        down,
    )


def test_the_unarmoured_are_injured_even_by_a_total_below_zero():
    drill = violence()
    assert totals(drill.do("a: attack b", rout(injury={"b": 1}), "injure"), "injury") == {"b": -3}
    assert injuries(drill, "b") == 1


@pytest.mark.parametrize(("face", "after"), [(7, (3, [])), (8, (2, ["down"]))])
def test_each_injury_adds_two_to_the_next_check(face, after):
    drill = violence(a=DAGGER, b={"injuries": 2})
    drill.do("a: attack b", rout(injury={"b": face}), "injure")
    assert (injuries(drill, "b"), conditions(drill, "b")) == after


@pytest.mark.parametrize(
    ("total", "after"),
    [
        (10, (True, 0, [])),
        (11, (True, 1, ["shield-damaged"])),
        (19, (True, 1, ["shield-damaged"])),
        (20, (False, 0, ["shield-broken"])),
    ],
)
def test_a_shield_holds_is_damaged_or_is_gone(total, after):
    drill = violence(a=MACE, b=SHIELD | {"injuries": 3})
    drill.do("a: attack b", script({"a": 8, "b": 7}, shield={"b": total - 1}))
    bearer = drill.state()["b"]
    assert (bearer["shield"], bearer["shield_damage"], bearer["conditions"]) == after


@pytest.mark.parametrize(("face", "after"), [(14, (3, ["shield-damaged"])), (15, (0, ["shield-broken"]))])
def test_each_damage_adds_two_to_the_next_shield_check(face, after):
    drill = violence(a=MACE, b=SHIELD | {"shield_damage": 2})
    drill.do("a: attack b", script({"a": 7, "b": 7}, shield={"b": face}))
    assert (drill.state()["b"]["shield_damage"], conditions(drill, "b")) == after


@pytest.mark.parametrize("step", ["a: attack b", "b: attack a"])
def test_a_damaged_shield_gives_its_bearers_foe_one_advantage_whoever_attacks(step):
    drill = violence(b=SHIELD | {"shield_damage": 3})
    assert totals(drill.do(step, script({"a": 6, "b": 7})), "melee") == {"a": 7, "b": 7}


def test_a_broken_shield_gives_no_advantage_stops_no_blow_and_frees_a_hand():
    drill = violence(a=MACE, b=SHIELD | {"weapon": "longsword", "shield_damage": 1})
    drill.do("a: attack b", script({"a": 8, "b": 7}, shield={"b": 20}))
    events = drill.do("a: attack b", script({"a": 10, "b": 7}, injury={"b": 1}), "injure")
    assert (totals(events, "melee"), injuries(drill, "b")) == ({"a": 11, "b": 9}, 1)


def test_a_counter_blow_is_struck_with_the_grip_held_before_the_shield_broke():
    drill = violence(a=MACE, b=SHIELD | {"weapon": "longsword"})
    events = drill.do("a: attack b", script({"a": 8, "b": 7}, shield={"b": 20}, injury={"a": 5}))
    assert totals(events, "injury") == {"a": 7}


WEAPONS = [
    ("unarmed", 0, -4, False),
    ("dagger", 0, 0, False),
    ("club", 1, -1, False),
    ("mace", 1, 1, True),
    ("axe", 1, 2, True),
    ("sword", 1, 2, True),
    ("longsword", 2, 3, True),
    ("spear", 3, 2, True),
    ("staff", 2, -1, False),
    ("dane-axe", 2, 4, True),
    ("polearm", 3, 3, True),
    ("tankard", 0, -2, False),
    ("stool", 1, -2, False),
]


@pytest.mark.parametrize(("weapon", "reach", "lethality", "harms_shields"), WEAPONS)
def test_a_weapon_has_its_reach_and_lethality_and_may_not_harm_a_shield(
    weapon, reach, lethality, harms_shields
):
    drill = violence(a={"weapon": weapon}, b=SHIELD)
    dice = script({"a": 9 - reach, "b": 7}, shield={"b": 1} if harms_shields else {})
    assert bool(of_type(drill.do("a: attack b", dice), "blocked")) != harms_shields
    events = drill.do("a: attack b", rout(injury={"b": 10}), "injure")
    assert (totals(events, "melee")["a"], totals(events, "injury")["b"]) == (12 + reach, 10 + lethality)


@pytest.mark.parametrize(("weapon", "reach", "lethality"), [("longsword", 1, 2), ("spear", 2, 1)])
def test_a_split_weapon_has_its_first_values_beside_a_shield(weapon, reach, lethality):
    events = violence(a=SHIELD | {"weapon": weapon}).do("a: attack b", rout(injury={"b": 10}), "injure")
    assert (totals(events, "melee")["a"], totals(events, "injury")["b"]) == (12 + reach, 10 + lethality)
