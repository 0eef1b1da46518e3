"""F10.1 to F10.3: Combat Breath, Chop 'til You Drop and the Defensive Stance."""

import pytest

from tests.systems.force.ring import STANCE, Bout, Ring

ROUND_ABOUT = [(6, 5), (6, 6), (5, 6), (4, 6), (4, 5), (4, 4), (5, 4)]
MOB = {f"b{number or ''}": {"at": list(at), "hp": 1} for number, at in enumerate(ROUND_ABOUT)}
CHOPPER = {"traits": ["chop-til-you-drop"], "level": 10, "weapon": "sword"}


def mow(kills, rules=None, **block):
    """So many kills in one action. The drill fails if one more attack is offered, or one fewer."""
    ring = Ring(rules=rules, a=CHOPPER | block, **MOB)
    answers = [f"attack b{number}" for number in range(1, kills)]
    return ring.do("a: attack b", *answers, a_attack=[11] * kills, a_damage=[1] * kills)


@pytest.mark.parametrize(
    ("block", "cb", "most"),
    [({"level": 0}, 1, 1), ({"level": 7}, 7, 7), ({"level": 7, "cb": 2}, 2, 7), ({"cb": 5}, 5, 5)],
)
def test_combat_breath_starts_at_level_and_is_at_least_one(block, cb, most):
    fighter = Ring(a=block).a
    assert (fighter.cb, fighter.max_cb) == (cb, most)


def test_each_chain_attack_costs_one_breath_and_the_last_is_spared_being_winded():
    ring = mow(4, cb=3)
    assert (ring.totals("attack"), ring.a.cb, ring.a.conditions) == ([11] * 4, 0, ["winded"])


@pytest.mark.parametrize(("cb", "kills", "left"), [(10, 5, 0), (9, 4, 3)])
def test_rising_prices_are_one_two_three_four_and_must_be_paid_in_full(cb, kills, left):
    assert mow(kills, {"chain_cost": "rising"}, cb=cb).a.cb == left


def test_a_chain_is_no_longer_than_the_level():
    assert mow(3, level=2, cb=9).a.cb == 7


def test_a_chain_attack_comes_at_once_and_is_free_while_normal_attacks_remain():
    ring = Ring(a=CHOPPER | {"attacks": 2}, **MOB)
    ring.do("a: attack b", "attack b1", "attack b1", "attack b2", a_attack=[11, 2, 11, 2], a_damage=[1, 1])
    assert [each.topic for each in ring.game.asked] == ["chain", "next-attack", "chain"]
    assert ring.a.cb == 9


def test_a_chain_needs_a_kill_breath_and_the_trait_and_may_be_declined():
    assert Ring(a=CHOPPER, b2={"at": [4, 5]}).do("a: attack b", a_attack=11, a_damage=7).offers == []
    assert mow(1, traits=[]).a.cb == 10
    assert mow(1, cb=0, hr=2).b.out
    assert Ring(a=CHOPPER, **MOB).do("a: attack b", "decline", a_attack=11, a_damage=1).a.cb == 10


def test_a_kill_on_anothers_turn_starts_no_chain():
    ring = Ring(a=CHOPPER, b={"hp": 1}, b2={"at": [4, 5]}).do(
        "b: move 8,5", "attack b", a_attack=11, a_damage=1
    )
    assert (ring.b.out, len(ring.offers)) == (True, 1)


def test_the_price_and_the_count_start_afresh_each_round():
    bout = Bout(
        rules={"chain_cost": "rising"}, a=CHOPPER | {"level": 1, "cb": 5}, **dict(list(MOB.items())[:4])
    )
    bout.round("a: attack b", "a: attack b1", a_attack=[11, 11], a_damage=[1, 1])
    assert bout.round("a: attack b2", "a: attack b3", a_attack=[11, 2], a_damage=1).a.cb == 3


@pytest.mark.parametrize(
    ("rank", "bonus"),
    {"none": 0, "basic": 1, "skilled": 2, "expert": 3, "master": 4, "grand-master": 6}.items(),
)
def test_a_stance_adds_to_fd_from_the_reveal_until_the_round_ends(rank, bonus):
    bout = Bout(b={"mastery": {"force_defense": rank}})
    assert bout.round("b: stance", "a: trip b", a_trip=20).targets("trip") == [10 + bonus]
    assert bout.round("b: stand", "a: trip b", order="b", a_trip=1).targets("trip") == [10]


def test_a_stance_leaves_a_move_reactions_and_catching_breath():
    bout = Bout(b={"hp": 1, "max_hp": 8}).round(
        "b: stance", "a: move 3,5", "b: attack a", "b: move 4,5", b_attack=2
    )
    assert bout.words("b", "action") == {"catch-breath", "pass"}


def test_a_holder_may_declare_a_stance_and_the_held_may_not():
    bout = Bout(a={"holds": "b"}).round()
    assert (bout.words("a", "intention"), bout.words("b", "intention")) == ({"fight", "stance"}, set())


def test_one_gripped_in_a_stance_has_no_action_until_the_next_round():
    bout = Bout(b={"hp": 1, "max_hp": 8}).round("b: stance", "a: wrestle b", a_gap=11, a_grip=10)
    assert bout.words("b", "action") == set()
    assert "escape" in bout.round().words("b", "action")


@pytest.mark.parametrize(("con", "face", "hp"), [(2, 3, 7), (2, 6, 8), (-3, 2, 3)])
def test_catching_breath_heals_a_d6_and_con_at_least_one_and_up_to_the_most(con, face, hp):
    ring = Ring(a={"hp": 2, "max_hp": 8, "con": con, "conditions": STANCE})
    assert ring.do("a: catch-breath", a_healing=face).a.hp == hp


def test_breath_is_caught_once_a_battle_in_a_stance_by_the_hurt():
    Ring(a={"hp": 2, "max_hp": 8}).refuses("a: catch-breath", "not in a stance")
    Ring(a={"conditions": STANCE}).refuses("a: catch-breath", "unhurt")
    bout = Bout(a={"hp": 2, "max_hp": 8}).round("a: stance", "a: catch-breath", a_healing=1)
    assert bout.round("a: stance").words("a", "action") == set()


def test_warding_costs_a_breath_for_two_ac_while_the_stance_lasts():
    bout = Bout().round("b: stance", "b: warding-wield", "a: attack b", a_attack=12)
    assert (bout.targets("attack"), bout.b.conditions) == ([13], ["winded"])
    bout.round("b: stance", "a: attack b", a_attack=2)
    assert (bout.targets("attack"), bout.words("b", "warding-wield")) == ([11], set())


def test_a_starting_stance_lasts_the_first_round_and_offers_no_warding():
    bout = Bout(a={"conditions": STANCE}).round()
    assert (bout.words("a", "intention", "warding-wield", "action"), bout.a.conditions) == (set(), [])


def test_the_soft_style_regains_a_breath_after_a_round_in_stance_up_to_the_most():
    bout = Bout(a={"traits": ["soft-style"], "cb": 0}, b={"cb": 0})
    assert bout.round().a.cb == 0
    bout.round("a: stance", "b: stance")
    assert (bout.a.cb, bout.a.conditions, bout.b.cb) == (1, [], 0)
    assert bout.round("a: stance").a.cb == 1


def test_a_kill_with_bare_hands_starts_a_chain_too():
    assert mow(2, weapon="unarmed", cb=1).a.cb == 0
