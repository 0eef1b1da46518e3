"""Section 2: initiative, turns and endings."""

import pytest

import affray
from tests.support import of_type, rolls, scenario, violence

from .fights import Fight, conditions, marked, rout, script, totals

INDIVIDUAL, GROUP = {"initiative": "individual"}, {"initiative": "group"}
HEAVY = {"armor": "fullmail"}


def orders(fight):
    return [event.order for event in of_type(fight.battle.events, "order-set")]


def initiative_dice(fight):
    return {roll.who: roll.dice for roll in rolls(fight.battle.events, "initiative")}


def test_initiative_is_individual_unless_switched():
    assert scenario("violence").to_dict()["rules"]["initiative"] == "individual"


def test_everyone_rolls_initiative_anew_each_round_and_the_highest_acts_first():
    fight = Fight(script(initiative={"a": [10, 20], "b": [11, 19]}), INDIVIDUAL)
    assert fight.battle.decision.chooser == "b"
    assert fight.wait(2).chooser == "a"
    assert orders(fight) == [("b", "a"), ("a", "b")]


def test_only_heavy_armour_rolls_the_smaller_die():
    fight = Fight(script(initiative={"a": 1, "b": 2}), INDIVIDUAL, a=HEAVY, b={"armor": "halfmail"})
    assert initiative_dice(fight) == {"a": "d10", "b": "d20"}


@pytest.mark.parametrize(("lots", "order"), [({"a": 2, "b": 1}, ("a", "b")), ({"a": 1, "b": 2}, ("b", "a"))])
def test_a_tie_for_initiative_falls_by_lot(lots, order):
    assert orders(Fight(script(initiative={"a": 7, "b": 7}, lot=lots), INDIVIDUAL)) == [order]


def test_a_side_rolls_once_as_a_group_and_acts_in_scenario_order():
    fight = Fight(script(initiative={"a": 5, "b": 6}), GROUP, a2={}, b2={})
    assert orders(fight) == [("b", "b2", "a", "a2")]


def test_a_named_group_rolls_apart_from_its_side():
    scouts = {"group": "scouts"}
    fight = Fight(script(initiative={"a": 5, "b": 6, "a2": 7}), GROUP, a2=scouts, a3={}, a4=scouts)
    assert orders(fight) == [("a2", "a4", "b", "a", "a3")]


@pytest.mark.parametrize(
    ("others", "die"),
    [
        ({"a2": HEAVY, "a3": HEAVY}, "d10"),
        ({"a2": HEAVY}, "d20"),
        ({"a2": HEAVY, "a3": HEAVY | {"conditions": ["down"]}}, "d20"),
    ],
)
def test_a_group_rolls_the_smaller_die_when_more_than_half_of_those_standing_are_heavy(others, die):
    assert initiative_dice(Fight(script(initiative={"a": 5, "b": 6}), GROUP, **others))["a"] == die


def test_the_first_of_a_group_still_standing_rolls_with_its_own_factors():
    quick = {"advantages": [{"name": "quick", "rolls": ["initiative"]}]}
    dice = script(initiative={"a2": 5, "b": 6}, advantage={"a2": 2})
    fight = Fight(dice, GROUP, a={"conditions": ["down"]}, a2=quick, a3=quick, b2=quick)
    assert totals(fight.battle.events, "initiative") == {"a2": 7, "b": 6}
    assert orders(fight) == [("a2", "a3", "b", "b2")]


def test_a_group_may_span_sides():
    scouts = {"group": "scouts"}
    fight = Fight(script(initiative={"a": 5, "b": 6, "a2": 7}), GROUP, a2=scouts, b2=scouts)
    assert orders(fight) == [("a2", "b2", "b", "a")]


def test_fixed_initiative_is_scenario_order_and_rolls_nothing():
    fight = Fight(a2={})
    fight.wait(2)
    assert orders(fight) == [("a", "b", "a2")] * 2
    assert not of_type(fight.battle.events, "rolled")


def test_a_turn_is_a_move_and_then_an_action():
    fight = Fight(b={"at": [9, 5]})
    assert fight.battle.decision.kind == "move"
    fight.play(1, "a: move 8,5")
    assert fight.battle.decision.options == ("attack b", "pass")
    fight.battle.choose("pass")
    assert (fight.battle.decision.chooser, fight.battle.decision.kind) == ("b", "move")


@pytest.mark.parametrize(
    ("block", "furthest"),
    [({}, 6), ({"mounted": True}, 12), ({"speed": 15}, 3), ({"speed": 15, "mounted": True}, 12)],
)
def test_a_move_is_30_feet_on_foot_and_60_mounted(block, furthest):
    drill = violence(a=block | {"at": [0, 0]})
    with pytest.raises(affray.IllegalAction, match="no path"):
        drill.do(f"a: move {furthest + 1},0")
    drill.do(f"a: move {furthest},0")
    assert drill.state()["a"]["at"] == [furthest, 0]


def test_rough_ground_costs_double():
    drill = violence(map=marked(rough=[(1, y) for y in range(12)]), a={"at": [0, 0]})
    with pytest.raises(affray.IllegalAction, match="no path"):
        drill.do("a: move 6,0")
    drill.do("a: move 5,0")


def test_walking_away_from_a_foe_and_onto_a_hazard_costs_nothing():
    drill = violence(map=marked(hazard=[(3, 5), (4, 5)]))
    assert not of_type(drill.do("a: move 3,5"), "rolled")


def test_nobody_walks_onto_a_drop():
    with pytest.raises(affray.IllegalAction, match="a drop"):
        violence(map=marked(drop=[(4, 5)])).do("a: move 4,5")


@pytest.mark.parametrize(("condition", "move"), [("prone", "stand"), ("disarmed", "pick-up")])
def test_standing_and_picking_up_take_the_move_and_leave_the_action(condition, move):
    fight = Fight(a={"weapon": "sword", "conditions": [condition]})
    fight.play(1, f"a: {move}")
    assert conditions(fight, "a") == []
    assert fight.battle.decision.options == ("attack b", "pass")
    with pytest.raises(affray.IllegalAction, match=f"not {condition}"):
        violence().do(f"a: {move}")


def test_a_dropped_weapon_can_be_picked_up_anywhere():
    drill = violence(a={"weapon": "sword", "conditions": ["disarmed"]})
    drill.do("a: move 0,0")
    drill.do("a: pick-up")
    assert conditions(drill, "a") == ["moving"]


def test_the_prone_cannot_walk_and_give_their_foe_one_in_melee():
    drill = violence(a={"conditions": ["prone"]})
    with pytest.raises(affray.IllegalAction, match="prone"):
        drill.do("a: move 4,5")
    assert totals(drill.do("a: attack b", script({"a": 7, "b": 6})), "melee") == {"a": 7, "b": 7}


def test_a_rider_who_goes_prone_is_unhorsed_for_good():
    drill = violence(b={"mounted": True})
    drill.do("a: attack b", rout(grapple={"a": 1}), ["grapple", "go-to-ground"])
    drill.do("b: stand")
    assert not drill.state()["b"]["mounted"]
    with pytest.raises(affray.IllegalAction, match="no path of 30 ft"):
        drill.do("b: move 13,5")


def test_one_who_is_down_blocks_no_square_and_takes_no_turn():
    fight = Fight(a={"weapon": "dagger"}, b2={"at": [9, 9]})
    fight.play(1, "a: attack b", rout(injury={"b": 12}), ["injure"])
    assert fight.battle.decision.chooser == "b2"
    fight.play(2, "a: move 6,5")
    assert orders(fight)[1] == ("a", "b2")


def test_a_side_has_lost_when_all_of_it_is_out_or_pinned():
    fight = Fight(b2={"conditions": ["fallen"]})
    fight.play(1, "a: attack b", rout(grapple={"a": 5}), ["grapple", "pin"])
    assert (fight.battle.outcome.winner, fight.battle.outcome.ending) == ("red", "victory")


def test_a_side_fights_on_while_one_of_it_is_free_or_only_choking():
    for row, others in (("pin", {"b2": {}}), ("choke", {})):
        fight = Fight(**others)
        fight.play(1, "a: attack b", rout(grapple={"a": 6}), ["grapple", row])
        assert fight.battle.outcome is None


def test_a_side_that_starts_out_pinned_loses_with_the_hold_in_the_log():
    fight = Fight(a={"holds": "b"}, b={"conditions": ["pinned"]})
    assert (fight.battle.outcome.winner, fight.battle.outcome.rounds) == ("red", 0)
    assert (fight.state()["a"]["holds"], conditions(fight, "b")) == ("b", ["disarmed", "grappled", "pinned"])


def test_the_ending_waits_for_the_whole_exchange_so_a_pin_can_be_broken_by_the_counter_blow():
    fight = Fight()
    fight.play(
        1, "a: attack b", script({"a": 8, "b": 7}, grapple={"a": 5}, injury={"a": 1}), ["grapple", "pin"]
    )
    assert fight.battle.outcome is None
    assert conditions(fight, "b") == ["disarmed"]


def test_going_down_removes_only_the_conditions_of_a_hold():
    victim = {"shield": True, "shield_damage": 1, "conditions": ["prone", "pinned", "arm-locked"]}
    drill = violence(a={"holds": "b"}, b=victim)
    drill.do("a: attack b", script(injury={"b": 16}), "injure")
    assert conditions(drill, "b") == ["disarmed", "down", "prone", "shield-damaged"]


def test_a_fight_that_outlasts_its_rounds_is_a_timeout_and_still_has_an_aftermath():
    fight = Fight(script(aftermath={"b2": 16}), top={"max_rounds": 2}, b2={"conditions": ["down"]})
    fight.wait(2, "nobody")
    assert (fight.battle.outcome.ending, fight.battle.outcome.casualties["blue"]) == ("timeout", {"dead": 1})
