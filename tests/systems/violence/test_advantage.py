"""Section 1: Advantage and Disadvantage."""

import pytest

from tests.support import of_type, rolls, violence

from .fights import Fight, conditions, injuries, rout, script, totals

FAR_AND_MOVING = {"at": [9, 5], "conditions": ["moving"]}


def factors(count, *names):
    return [{"name": f"omen {n}", "rolls": list(names)} if names else f"omen {n}" for n in range(count)]


@pytest.mark.parametrize(
    ("up", "down", "extra", "total"),
    [
        (1, 0, {"advantage": {"a": 4}}, 9),
        (3, 0, {"advantage": {"a": [2, 5, 3]}}, 10),
        (0, 1, {"disadvantage": {"a": 4}}, 1),
        (0, 2, {"disadvantage": {"a": [1, 3]}}, 2),
        (2, 2, {}, 5),
        (3, 1, {"advantage": {"a": [6, 1]}}, 11),
        (1, 2, {"disadvantage": {"a": 2}}, 3),
    ],
)
def test_factors_offset_in_pairs_and_the_highest_die_left_counts(up, down, extra, total):
    drill = violence(
        a={"missile": "bow", "advantages": factors(up), "disadvantages": factors(down)}, b=FAR_AND_MOVING
    )
    assert totals(drill.do("a: shoot b", script(shot={"a": 5}, **extra)), "shot") == {"a": total}


def test_in_melee_an_advantage_is_one_to_oneself_and_a_disadvantage_one_to_the_foe():
    drill = violence(a={"advantages": factors(2), "disadvantages": factors(3)})
    assert totals(drill.do("a: attack b", script({"a": 7, "b": 6})), "melee") == {"a": 9, "b": 9}


def test_a_plain_factor_counts_on_no_check_and_on_no_initiative():
    drill = violence(a={"weapon": "axe"}, b={"shield": True, "disadvantages": ["curse"]})
    events = drill.do("a: attack b", script({"a": 7, "b": 7}, shield={"b": 1}))
    assert totals(events, "shield") == {"b": 3}
    events = drill.do("a: attack b", rout(injury={"b": 10}), "injure")
    events += drill.do("aftermath", script(aftermath={"b": 16}))
    assert (totals(events, "injury"), totals(events, "aftermath")) == ({"b": 12}, {"b": 16})
    fight = Fight(
        script(initiative={"a": 3, "b": 4}), {"initiative": "individual"}, a={"advantages": ["luck"]}
    )
    assert totals(fight.battle.events, "initiative") == {"a": 3, "b": 4}


def test_a_factor_that_names_other_rolls_leaves_melee_and_missiles_alone():
    drill = violence(a={"advantages": factors(1, "injury")})
    assert totals(drill.do("a: attack b", script({"a": 7, "b": 7})), "melee") == {"a": 7, "b": 7}
    drill = violence(a={"missile": "bow", "advantages": factors(1, "melee")}, b=FAR_AND_MOVING)
    assert totals(drill.do("a: shoot b", script(shot={"a": 5})), "shot") == {"a": 5}


def test_a_factor_that_names_initiative_adds_to_it():
    dice = script(initiative={"a": 3, "b": 4}, advantage={"a": 2})
    fight = Fight(dice, {"initiative": "individual"}, a={"advantages": factors(1, "initiative")})
    assert of_type(fight.battle.events, "order-set")[0].order == ("a", "b")


@pytest.mark.parametrize(
    ("kind", "die", "total"), [("advantages", "disadvantage", 7), ("disadvantages", "advantage", 13)]
)
def test_a_factor_in_the_victims_favour_subtracts_from_its_checks(kind, die, total):
    victim = {"shield": True, "armor": "halfmail", kind: factors(1, "injury", "shield", "aftermath")}
    drill = violence(a={"weapon": "mace"}, b=victim)
    events = drill.do("a: attack b", rout(injury={"b": 9}, **{die: {"b": 3}}), "injure")
    events += drill.do("a: attack b", script({"a": 8, "b": 7}, shield={"b": 9}, **{die: {"b": 3}}))
    assert totals(events, "injury") == totals(events, "shield") == {"b": total}
    assert injuries(drill, "b") == 1

    drill = violence(b=victim | {"conditions": ["down"]})
    minutes = {"minutes": {"b": 1}} if total < 11 else {}
    events = drill.do("aftermath", script(aftermath={"b": 10}, **{die: {"b": 3}}, **minutes))
    assert totals(events, "aftermath") == {"b": total}


def test_the_attackers_factors_do_not_touch_its_victims_check():
    drill = violence(a={"weapon": "dagger", "advantages": factors(1, "injury")})
    [check] = rolls(drill.do("a: attack b", rout(injury={"b": 11}), "injure"), "injury")
    assert (check.total, conditions(drill, "b")) == (11, [])
