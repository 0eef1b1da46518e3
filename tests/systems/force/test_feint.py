"""Section 9: the Feint, Feint-to-Force and Feint-to-Strike."""

import pytest

from tests.systems.force.ring import PRONE, Bout, Ring


def feinter(rank, **block):
    return {"mastery": {"feint": rank}, **block}


def declines(rank):
    """The answers that turn down a free maneuver."""
    return ["decline"] * (rank not in ("basic", "skilled"))


def test_a_feint_needs_a_rank_and_an_adjacent_target():
    Ring().refuses("a: feint b", "not on offer")
    Ring(a=feinter("basic"), b={"at": [7, 5]}).refuses("a: feint b", "not adjacent")


@pytest.mark.parametrize(("face", "conditions"), [(6, ["misdirected"]), (5, [])])
def test_a_feint_is_hr_and_cha_against_insight(face, conditions):
    assert Ring(a=feinter("basic", hr=3, cha=2)).do("a: feint b", a_feint=face).b.conditions == conditions


@pytest.mark.parametrize(
    ("rank", "penalty"), {"basic": 2, "skilled": 4, "expert": 6, "master": 8, "grand-master": 10}.items()
)
def test_the_misdirected_loses_ac_fd_and_resist_against_everyone(rank, penalty):
    ring = Ring(a=feinter(rank), b={"ac": 20, "fd": 20, "resist": 20}, a2={"at": [7, 5]})
    ring.do("a: feint b", *declines(rank), a_feint=11).do("a2: shove b", a2_contact=20, a2_shove=1)
    assert ring.targets("contact") == ring.targets("shove") == [20 - penalty]
    assert ring.do("a2: trip b", a2_trip=1).targets("trip") == [20 - penalty]


def test_misdirected_lasts_to_the_end_of_the_feinters_next_turn():
    bout = Bout(a=feinter("basic"), a2={"at": [7, 5]}).round("a: feint b", a_feint=11)
    bout.round("a: attack b", "a2: attack b", a_attack=2, a2_attack=2)
    assert (bout.targets("attack"), bout.b.conditions) == ([9, 11], [])


def test_only_the_largest_penalty_counts_and_each_keeps_its_own_time():
    bout = Bout(a=feinter("skilled"), a2=feinter("basic", at=[7, 5]), a3={"at": [6, 6]})
    bout.round("a: feint b", "a2: feint b", "a3: attack b", a_feint=11, a2_feint=11, a3_attack=2)
    assert bout.targets("attack") == [7]
    assert bout.round("a3: attack b", order="a a3 a2", a3_attack=2).targets("attack") == [9]


def test_a_feint_whose_owner_dies_ends_with_that_round():
    bout = Bout(a=feinter("basic", hp=1), a2={"at": [7, 5]})
    bout.round("a: feint b", "b: attack a", "a2: attack b", a_feint=11, b_attack=11, b_damage=1, a2_attack=2)
    assert (bout.targets("attack"), bout.b.conditions) == ([11, 9], [])


def test_a_failed_feint_gives_two_against_the_feinter_until_the_targets_next_turn_ends():
    bout = Bout(a=feinter("basic"), b={"attacks": 2}, a2={"at": [7, 5]})
    bout.round("a: feint b", "b: attack a", "b: attack a2", a_feint=10, b_attack=[2, 2])
    assert bout.totals("attack") == [4, 2]
    assert bout.round("b: attack a", b_attack=2).totals("attack") == [2]


def test_a_natural_20_succeeds_and_strips_dex_for_as_long_and_a_19_does_neither():
    bout = Bout(a=feinter("basic"), b={"insight": 99, "dex": 3})
    first = {"a_initiative": 6, "b_initiative": 1}
    assert bout.round("a: feint b", a_feint=19, **first).b.conditions == []
    bout.round("a: feint b", a_feint=20, **first)
    assert bout.round("a: attack b", a_attack=2, **first).targets("attack") == [9]
    assert bout.round("a: attack b", a_attack=2, **first).targets("attack") == [14]


@pytest.mark.parametrize(
    ("switch", "rank", "bonus"),
    [
        ("by-rank", "basic", 2),
        ("by-rank", "skilled", 4),
        ("by-rank", "expert", 4),
        ("by-rank", "master", 6),
        ("flat", "basic", 4),
        ("flat", "grand-master", 4),
    ],
)
def test_a_natural_20_grants_an_attack_with_the_bonus_that_the_switch_says(switch, rank, bonus):
    ring = Ring(rules={"feint_follow_up": switch}, a=feinter(rank), b={"ac": 40})
    assert ring.do("a: feint b", "attack b", *declines(rank), a_feint=20, a_attack=2).totals("attack") == [
        2 + bonus
    ]


def test_a_grand_masters_follow_up_hits_unrolled_before_the_free_maneuver():
    ring = Ring(a=feinter("grand-master")).do("a: feint b", "attack b", "decline", a_feint=20, a_damage=2)
    assert (ring.b.hp, ring.offers[1][0]) == (6, "throw b")


def test_a_follow_up_that_kills_leaves_no_maneuver():
    ring = Ring(a=feinter("grand-master"), b={"hp": 1}).do("a: feint b", "attack b", a_feint=20, a_damage=1)
    assert ring.b.conditions == ["dead"]


@pytest.mark.parametrize(("face", "answers", "ac"), [(11, ["decline"], 12), (10, [], 20)])
def test_feint_to_strike_leaves_a_master_the_other_attacks_win_or_lose(face, answers, ac):
    ring = Ring(a=feinter("master", attacks=3), b={"ac": 20})
    ring.do("a: feint b", *answers, "attack b", "attack b", a_feint=face, a_attack=[2, 3])
    assert (ring.totals("attack"), ring.targets("attack")) == ([2, 3], [ac, ac])


@pytest.mark.parametrize(
    "block",
    [
        feinter("expert", attacks=2),
        feinter("master"),
        feinter("master", off_hand="dagger"),
        feinter("master", off_hand="unarmed"),
    ],
)
def test_below_master_or_with_one_attack_a_feint_takes_the_action(block):
    assert Ring(a=block).do("a: feint b", a_feint=10).offers == []


def test_a_feint_gives_two_to_the_next_force_roll_against_that_target_alone():
    ring = Ring(a=feinter("basic"), b2={"at": [4, 5]}).do("a: feint b", a_feint=11)
    totals = [ring.do(f"a: trip {who}", a_trip=1).totals("trip") for who in ("b2", "b", "b")]
    assert totals == [[1], [3], [1]]


@pytest.mark.parametrize(("waits", "conditions"), [(0, ["grappled"]), (1, [])])
def test_feint_to_force_works_on_the_next_turn_and_no_later(waits, conditions):
    bout = Bout(a=feinter("basic")).round("a: feint b", a_feint=11)
    for _ in range(waits):
        bout.round()
    assert bout.round("a: wrestle b", a_gap=11, a_grip=6).b.conditions == conditions


def test_the_skilled_may_feint_for_free_after_a_shove_that_succeeds():
    ring = Ring(a=feinter("skilled")).do("a: shove b", a_contact=11, a_shove=3)
    ring.do("a: shove b", "feint b", a_contact=11, a_shove=4, a_feint=11)
    assert (ring.b.at, ring.b.conditions) == ([7, 5], ["misdirected"])


@pytest.mark.parametrize(("rank", "word"), [("basic", "shove"), ("skilled", "takedown")])
def test_a_lower_rank_or_a_takedown_earns_no_free_feint(rank, word):
    assert Ring(a=feinter(rank)).do(f"a: {word} b", a_contact=11, a_shove=4).offers == []


def test_a_free_feint_from_afar_brings_no_attack_and_no_maneuver():
    ring = Ring(a=feinter("grand-master")).do("a: shove b", "feint b", a_contact=11, a_shove=4, a_feint=20)
    assert ring.offers == [("feint b", "decline")]


@pytest.mark.parametrize(("face", "floored"), [(2, True), (1, False)])
def test_an_experts_feint_offers_a_free_trip(face, floored):
    ring = Ring(a=feinter("expert")).do("a: feint b", "trip b", a_feint=11, a_trip=face)
    assert (ring.offers, "prone" in ring.b.conditions) == ([("trip b", "decline")], floored)


@pytest.mark.parametrize(("face", "damage", "hp"), [(10, 4, 3), (9, [], 8)])
def test_a_masters_next_force_roll_deals_damage_if_it_succeeds(face, damage, hp):
    ring = Ring(a=feinter("master", str=2, fr=0), b={"fd": 20, "av": 1})
    assert ring.do("a: feint b", "trip b", a_feint=11, a_trip=face, a_damage=damage).b.hp == hp


def test_a_masters_damage_that_kills_ends_the_maneuver():
    ring = Ring(a=feinter("master"), b={"hp": 1}).do("a: feint b", "decline", a_feint=11)
    ring.do("a: wrestle b", a_gap=11, a_grip=10, a_damage=1)
    assert (ring.a.holds, ring.b.conditions) == (None, ["dead"])


@pytest.mark.parametrize(("word", "x", "gained"), [("throw", 8, PRONE), ("disarm", 6, ["disarmed"])])
def test_a_grand_master_may_throw_or_disarm_instead_with_the_size_penalty(word, x, gained):
    def attempt(**dice):
        ring = Ring(a=feinter("grand-master"), b={"size": "large", "fd": 20, "weapon": "sword"})
        return ring.do("a: feint b", f"{word} b", a_feint=11, **dice)

    assert attempt(**{f"a_{word}": 11}).b.conditions == ["misdirected"]
    ring = attempt(**{f"a_{word}": 12}, a_damage=1)
    assert ring.offers == [("throw b", "disarm b", "trip b", "decline")]
    assert (ring.b.at, set(ring.b.conditions)) == ([x, 5], {"misdirected", *gained})


def test_one_with_no_weapon_in_hand_cannot_be_disarmed():
    ring = Ring(a=feinter("grand-master"), b={"sidearm": "dagger"}).do("a: feint b", "decline", a_feint=11)
    assert ring.offers == [("throw b", "trip b", "decline")]
