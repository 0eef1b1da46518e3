"""F10.5: the Hafted Guard, the Bastion and the Flowing Deflection."""

import pytest

from tests.systems.force.ring import CLIFF, PRONE, Bout, Ring

SKILLED = {"mastery": {"weapon": "skilled"}}
HAFTED = {**SKILLED, "weapon": "spear", "specialization": "hafted-guard"}
BASTION = {**SKILLED, "weapon": "greatsword", "specialization": "bastion"}
GUARD = {**BASTION, "traits": ["shield-interpose"], "at": [6, 6], "fd": 15, "resist": 5}
FLOWING = {**SKILLED, "weapon": "rapier", "specialization": "flowing-deflection", "str": 1, "hr": 5}


@pytest.mark.parametrize(
    ("block", "fd"),
    [
        ({}, 12),
        ({"size": "huge"}, 18),
        ({"size": "gargantuan"}, 18),
        ({"shield": True, "fd": 10}, 10),
        ({"weapon": "sword"}, 10),
        ({"conditions": ["disarmed"]}, 10),
    ],
)
def test_leverage_gives_the_fd_of_the_next_size_with_a_haft_in_hand_and_no_shield(block, fd):
    assert Ring(b=HAFTED | block).do("a: trip b", a_trip=1).targets("trip") == [fd]


def test_leverage_gives_nothing_else_of_that_size():
    ring = Ring(b=HAFTED)
    assert ring.do("a: trip b", a_trip=1).totals("trip") == [1]
    assert ring.do("a: shove b", a_contact=11, a_shove=1).targets("shove") == [4]


def test_a_vault_lands_on_any_other_free_square_within_the_push():
    ring = Ring(map=CLIFF, b=HAFTED).do("a: shove b", "vault 5,4", a_contact=11, a_shove=4)
    assert ring.offers == [("vault 5,4", "vault 6,4", "vault 5,6", "vault 6,6", "decline")]
    assert (ring.b.at, ring.b.out) == ([5, 4], False)


def test_a_longer_push_allows_a_longer_vault_and_still_floors():
    ring = Ring(b=HAFTED | {"resist": 3}).do("a: shove b", "vault 4,5", a_contact=11, a_shove=6, b_save=1)
    assert (ring.b.at, ring.b.conditions) == ([4, 5], PRONE)
    assert "vault 3,5" not in ring.offers[0]


def test_a_vault_may_be_declined_and_answers_no_push_out():
    assert Ring(b=HAFTED).do("a: shove b", "decline", a_contact=11, a_shove=4).b.at == [7, 5]
    assert Ring(a={"holds": "b"}, b=HAFTED).do("a: push-out east", a_shove=4).b.at == [7, 5]


def test_a_takedown_goes_no_farther_than_the_push_after_a_target_that_vaults_aside():
    ring = Ring(b=HAFTED | {"resist": 3}).do("a: takedown b", "vault 6,3", a_contact=11, a_shove=6, b_save=1)
    assert (ring.a.at, ring.a.holds) == ([7, 5], None)


@pytest.mark.parametrize(("x", "face", "end"), [(7, 5, 8), (7, 4, 7), (6, 4, 7)])
def test_a_hafted_shove_reaches_ten_feet_at_one_more_resist(x, face, end):
    assert Ring(a=HAFTED, b={"at": [x, 5]}).do("a: shove b", a_contact=11, a_shove=face).b.at == [end, 5]


def test_only_a_shove_reaches_so_far_and_no_farther():
    ring = Ring(a=HAFTED, b={"at": [7, 5]}, b2={"at": [2, 5]})
    ring.refuses("a: attack b", "10 ft away").refuses("a: shove b2", "15 ft away")


def test_a_takedown_from_ten_feet_closes_the_whole_gap():
    ring = Ring(a=HAFTED, b={"at": [7, 5], "resist": 2})
    assert ring.do("a: takedown b", a_contact=11, a_shove=6, b_save=1, a_gap=7, a_grip=8).a.at == [8, 5]


@pytest.mark.parametrize(("weapon", "bonus"), [("greatsword", 10), ("shield-bash", 4), ("sword-shield", 4)])
def test_a_steel_wall_adds_the_size_of_the_weapons_die_to_fd_and_resist(weapon, bonus):
    ring = Ring(b=BASTION | {"weapon": weapon}).do("b: steel-wall")
    assert ring.do("a: trip b", a_trip=1).targets("trip") == [10 + bonus]
    assert ring.do("a: shove b", a_contact=11, a_shove=1).targets("shove") == [4 + bonus]


def test_a_steel_wall_is_free_once_a_battle_and_lasts_until_its_next_turn_starts():
    bout = Bout(a=BASTION).round("a: steel-wall", "a: move 5,4", "a: attack b", a_attack=2)
    assert bout.round("b: trip a", order="b", b_trip=1).targets("trip") == [20]
    assert "steel-wall" not in bout.words("a", "move")
    assert bout.round("b: trip a", order="b", b_trip=1).targets("trip") == [10]


def test_a_character_may_have_a_specialization_for_each_weapon():
    both = FLOWING | {"specialization": ["bastion", "flowing-deflection"], "sidearm": "shield-bash"}
    assert Ring(b=both).refuses("b: steel-wall", "no bastion").do("a: trip b", "decline", a_trip=1).targets(
        "trip"
    ) == [15]
    ring = Ring(b=both | {"conditions": ["disarmed"]}).do("b: steel-wall")
    assert ring.do("a: trip b", a_trip=1).targets("trip") == [11 + 4]


@pytest.mark.parametrize(
    ("answer", "face", "conditions"),
    [("interpose", 15, PRONE), ("interpose", 14, []), ("decline", 10, PRONE)],
)
def test_an_interposer_lends_its_fd_and_the_effects_land_on_the_ally(answer, face, conditions):
    ring = Ring(b2=GUARD).do("a: trip b", answer, a_trip=face)
    assert (ring.b.conditions, ring["b2"].conditions) == (conditions, [])


@pytest.mark.parametrize(
    "block", [{"at": [6, 7]}, {"traits": []}, {"conditions": ["disarmed"]}, {"conditions": ["restrained"]}]
)
def test_interposing_takes_the_trait_the_weapon_and_an_able_neighbour(block):
    assert Ring(b2=GUARD | block).do("a: trip b", a_trip=10).b.conditions == PRONE


def test_the_target_reacts_first_and_one_interposer_replaces_its_brace():
    braced = {"con": 3, "mastery": {"force_defense": "basic"}}
    ring = Ring(rules={"fd_mastery": "always"}, b2=GUARD, b=braced, b3=GUARD | {"at": [6, 4]})
    assert ring.do("a: trip b", "brace", "interpose", a_trip=1).targets("trip") == [15]


@pytest.mark.parametrize(("face", "answers", "at"), [(5, ["vault 6,4"], [6, 4]), (4, [], [6, 5])])
def test_after_an_interposers_resist_is_met_the_ally_still_vaults(face, answers, at):
    ring = Ring(b=HAFTED, b2=GUARD).do("a: shove b", "interpose", *answers, a_contact=11, a_shove=face)
    assert (ring.b.at, ring["b2"].at) == (at, [6, 6])


@pytest.mark.parametrize(("hr", "fd", "resist"), [(5, 15, 10), (2, 12, 7), (1, 11, 6)])
def test_redirection_puts_a_higher_hr_in_place_of_strength_in_fd_and_of_fr_in_resist(hr, fd, resist):
    assert Ring(b=FLOWING | {"hr": hr}).do("a: trip b", a_trip=20).targets("trip") == [fd]
    ring = Ring(a={"fr": 9}, b=FLOWING | {"hr": hr}).do("a: shove b", a_contact=11, a_shove=1)
    assert ring.targets("shove") == [resist]


def test_redirection_leaves_alone_a_resist_without_fr():
    ring = Ring(rules={"resist_formula": "without-fr"}, b=FLOWING)
    assert ring.do("a: shove b", a_contact=11, a_shove=1).targets("shove") == [5]


def test_a_maneuver_that_fails_against_a_redirected_rating_allows_a_slip():
    assert Ring(b=FLOWING).do("a: trip b", a_trip=15).offers == []
    assert Ring(b=FLOWING).do("a: trip b", "slip 7,5", a_trip=14).b.at == [7, 5]


def test_there_is_no_slip_without_redirection_or_inside_a_hold():
    assert Ring(b=FLOWING | {"hr": 1}).do("a: trip b", a_trip=1).offers == []
    assert Ring(a={"holds": "b"}, b=FLOWING).do("a: grind", a_grind=1).offers == []
