"""F4.6 and Flying Snatch."""

import pytest

from tests.systems.force.ring import AIRBORNE, CLIFF, PRONE, STANCE, Bout, Ring, columns

FLYER = {"fly": 40, "conditions": AIRBORNE}
SNATCHER = {**FLYER, "traits": ["flying-snatch"], "fr": 2}


def lifting(a=None, **setup):
    return Ring(a=SNATCHER | (a or {}), **setup).do("a: snatch b", a_snatch=11, a_grip=20)


def test_a_flyer_takes_off_flies_and_lands_in_one_move_and_provokes_nothing():
    bout = Bout(a={"fly": 40}).round("a: take-off", "a: move 13,5", "a: land")
    assert (bout.a.at, bout.a.conditions, bout.words("b", "parting-blow")) == ([13, 5], [], set())


def test_only_one_that_can_fly_and_is_on_its_feet_takes_off():
    Ring().refuses("a: take-off", "not on offer")
    Ring(a={"fly": 40, "conditions": PRONE}).refuses("a: take-off", "prone")


@pytest.mark.parametrize("mark", "~^_")
def test_a_flyer_crosses_any_ground(mark):
    ring = Ring(map=columns(mark, 7, 8, 9), a=FLYER).refuses("a: move 14,5", "no path of 40 ft")
    assert (ring.do("a: move 13,5", "pass").a.at, ring.a.hp) == ([13, 5], 8)


def test_a_flyer_does_not_cross_a_wall():
    Ring(map=columns("#", 8), a=FLYER).refuses("a: move 9,5", "no path")


def test_a_flyer_cannot_land_on_a_drop():
    Ring(map=CLIFF, a={**FLYER, "at": [9, 5]}).refuses("a: land", "drop below")


def test_a_flyer_is_in_reach_only_if_it_attacked_on_its_latest_turn():
    bout = Bout(a=FLYER)
    assert "attack" not in bout.round().words("b", "action")
    assert bout.round("a: attack b", "b: attack a", a_attack=2, b_attack=11, b_damage=1).a.hp == 7
    assert "attack" not in bout.round().words("b", "action")


def test_missiles_and_other_flyers_reach_a_flyer():
    assert Ring(a=FLYER, b=FLYER).do("b: attack a", b_attack=11, b_damage=1).a.hp == 7
    assert Ring(a=FLYER, b={"weapon": "sling"}).do("b: shoot a", b_shot=10, b_damage=1).a.hp == 7


def test_the_third_turn_without_an_attack_grounds_a_flyer():
    bout = Bout(a=FLYER).round().round().round("a: attack b", a_attack=2)
    assert bout.round().round().a.conditions == AIRBORNE
    assert bout.round().a.conditions == []


def test_being_prone_or_held_grounds_a_flyer():
    assert Ring(a=FLYER, b=FLYER).do("a: trip b", a_trip=10).b.conditions == PRONE
    assert Ring(a=FLYER, b=FLYER).do("a: wrestle b", a_gap=11, a_grip=10).b.conditions == ["grappled"]


def test_a_flyer_pushed_over_a_drop_takes_wing():
    ring = Ring(map=CLIFF, b={"fly": 40}).do("a: shove b", a_contact=11, a_shove=4)
    assert (ring.b.at, ring.b.conditions) == ([7, 5], AIRBORNE)


def test_a_flyer_grounded_over_a_drop_gains_the_nearest_ground():
    ring = Ring(map=CLIFF, b={"fly": 40, "resist": 1}).do("a: shove b", a_contact=11, a_shove=4)
    assert (ring.b.at, ring.b.conditions, ring.b.hp) == ([6, 5], PRONE, 8)


def test_a_snatch_is_an_attack_roll_without_damage_and_then_a_grip():
    Ring(a={**SNATCHER, "conditions": []}).refuses("a: snatch b", "not airborne")
    ring = Ring(a=SNATCHER)
    assert ring.do("a: snatch b", a_snatch=10).a.holds is None
    assert ring.do("a: snatch b", a_snatch=11, a_grip=7).a.holds is None
    assert (ring.do("a: snatch b", a_snatch=11, a_grip=8).a.holds, ring.b.hp) == ("b", 8)


def test_the_lifted_is_in_reach_of_its_holder_alone_and_above_hazards():
    ring = lifting(map=columns("^", 6), a2={"at": [7, 5]}).refuses("a2: attack b", "overhead")
    assert ring.do("upkeep").do("b: attack a", b_attack=11, b_damage=1).a.hp == 7


def test_lifting_tears_the_victim_from_other_holders():
    assert lifting(a2={"at": [7, 5], "holds": "b"})["a2"].holds is None


def test_a_launch_needs_twice_resist_and_drops_the_victim_twenty_feet():
    ring = lifting()
    assert ring.do("a: launch", a_launch=5).a.holds == "b"
    ring.do("a: launch", a_launch=6, b_damage=[2, 3])
    assert (ring.a.holds, ring.b.hp, ring.b.conditions) == (None, 3, PRONE)


def test_a_plain_hold_launches_nobody():
    Ring(a={**SNATCHER, "holds": "b"}).refuses("a: launch", "lifted nobody")


@pytest.mark.parametrize(("step", "dice"), [("a: release", {}), ("b: escape a", {"b_escape": 10})])
def test_a_release_or_an_escape_sets_the_lifted_down_unhurt(step, dice):
    ring = lifting().do(step, **dice)
    assert (ring.b.hp, ring.b.conditions) == (8, [])


def test_a_holder_that_goes_out_drops_the_lifted():
    ring = lifting({"hp": 1}).do("b: attack a", b_attack=11, b_damage=[1, 2, 3])
    assert (ring.b.hp, ring.b.conditions) == (3, PRONE)


def test_one_carried_over_a_drop_and_launched_takes_both_falls():
    ring = lifting(map=CLIFF, b={"hp": 20}).do("a: push-out east", a_shove=6)
    assert (ring.a.at, ring.b.at) == ([7, 5], [8, 5])
    ring.do("a: launch", a_launch=6, b_damage=[1, 1, 2, 2])
    assert (ring.b.hp, ring.b.out, ring.a.conditions) == (14, True, AIRBORNE)


def test_the_rooted_is_held_but_not_lifted():
    rooted = {"conditions": STANCE, "mastery": {"force_defense": "skilled"}}
    ring = Ring(a=SNATCHER, b=rooted).do("a: snatch b", a_snatch=11, a_grip=19)
    assert ring.refuses("a: launch", "lifted nobody").a.holds == "b"


def test_a_holder_that_is_grounded_sets_the_lifted_down_and_keeps_the_hold():
    ring = lifting(b2={"at": [4, 5]}).do("b2: trip a", b2_trip=10).refuses("a: launch", "lifted nobody")
    assert (ring.a.holds, ring.b.hp) == ("b", 8)


def test_a_shot_brings_a_flyer_within_reach_and_a_breath_does_not():
    ring = Ring(a={**FLYER, "weapon": "sling", "spells": ["fire-breath"]}, b={"hp": 99})
    ring.do("a: cast fire-breath east", a_spell=[1] * 11, b_save=1).refuses("b: attack a", "overhead")
    assert ring.do("a: shoot b", a_shot=2).do("b: attack a", b_attack=11, b_damage=1).a.hp == 7


def test_a_flyer_follows_a_takedown_over_a_hazard_unburnt():
    ring = Ring(map=columns("^", 6), a={**FLYER, "fr": 6}).do(
        "a: takedown b", a_contact=11, a_shove=10, a_gap=2
    )
    assert (ring.a.at, ring.a.hp) == ([8, 5], 8)


def test_a_prone_flyer_pushed_over_a_drop_scrambles_back():
    ring = Ring(map=CLIFF, b={"fly": 40, "conditions": PRONE}).do("a: shove b", a_contact=7, a_shove=4)
    assert (ring.b.at, ring.b.conditions) == ([6, 5], PRONE)
