"""F10.4: the five ranks of Force Defense."""

import pytest

from tests.systems.force.ring import PRONE, STANCE, Bout, Ring, columns

ALWAYS = {"fd_mastery": "always"}
HUGE = {"size": "huge", "at": [3, 4]}


def ranked(rank, **block):
    return {"mastery": {"force_defense": rank}, **block}


def against(rank, b=None, **setup):
    """The ranks work without the stance, so its bonus stays out of the sums."""
    return Ring(rules=ALWAYS, b=ranked(rank, **(b or {})), **setup)


@pytest.mark.parametrize(
    ("switch", "conditions", "x"), [("in-stance", [], 7), ("in-stance", STANCE, 6), ("always", [], 6)]
)
def test_the_ranks_work_in_a_stance_or_always_as_the_switch_says(switch, conditions, x):
    ring = Ring(rules={"fd_mastery": switch}, b=ranked("skilled", conditions=conditions))
    assert ring.do("a: shove b", a_contact=11, a_shove=6).b.at == [x, 5]


@pytest.mark.parametrize(("face", "conditions"), [(16, PRONE), (15, [])])
def test_brace_adds_the_better_of_str_and_con(face, conditions):
    ring = against("basic", {"str": 1, "con": 3}).do("a: trip b", "brace", a_trip=face)
    assert ring.b.conditions == conditions


def test_brace_comes_after_contact_and_counts_for_resist_and_for_stand_rolls():
    ring = against("basic", {"con": 3}).do("a: shove b", a_contact=10)
    assert ring.do("a: shove b", "brace", a_contact=11, a_shove=6).targets("shove") == [7]
    ring = against("basic", {"con": 3}, a={"traits": ["stomp"]})
    assert ring.do("a: stomp", "brace", b_stand=4).totals("stand") == [10]


def test_brace_is_once_a_round_and_for_one_roll():
    bout = Bout(rules=ALWAYS, b=ranked("basic", con=1), a2={"at": [7, 5]})
    for _ in range(2):
        bout.round("a: trip b", "b: brace", "a2: trip b", a_trip=1, a2_trip=1)
        assert (bout.targets("trip"), sum(each.topic == "brace" for each in bout.asked)) == ([12, 11], 1)


def test_brace_is_not_offered_where_it_would_add_nothing_or_to_one_not_able():
    assert against("basic").do("a: trip b", a_trip=1).offers == []
    assert against("basic", {"con": 1, "conditions": ["restrained"]}).do("a: trip b", a_trip=1).offers == []
    ring = Ring(rules=ALWAYS | {"fd_shifts_resist": False}, b=ranked("basic", con=1))
    assert ring.do("a: shove b", a_contact=11, a_shove=1).offers == []


@pytest.mark.parametrize(
    ("rank", "shover", "contact", "x"),
    [
        ("skilled", {}, 19, 6),
        ("skilled", {}, 20, 7),
        ("skilled", {"size": "large", "at": [4, 5]}, 19, 7),
        ("basic", {}, 19, 7),
    ],
)
def test_the_rooted_is_moved_only_by_the_larger_or_by_a_natural_20(rank, shover, contact, x):
    assert against(rank, a=shover).do("a: shove b", a_contact=contact, a_shove=4).b.at == [x, 5]


def test_the_rooted_is_still_floored_but_meets_no_wall():
    ring = against("skilled", {"resist": 1}, map=columns("#", 7)).do("a: shove b", a_contact=11, a_shove=4)
    assert (ring.b.conditions, ring.b.hp) == (PRONE, 8)


@pytest.mark.parametrize(("face", "x"), [(19, 6), (20, 7)])
def test_a_throw_floors_and_hurts_the_rooted_where_it_stands_short_of_a_natural_20(face, x):
    ring = against("skilled", a={"holds": "b", "fr": 1}).do("a: grind", "hip-throw", a_grind=face, a_damage=3)
    assert (ring.b.at, ring.b.hp, ring.b.conditions) == ([x, 5], 5, PRONE)


def test_a_push_out_has_no_d20_and_so_never_moves_the_rooted():
    assert against("skilled", a={"holds": "b"}).do("a: push-out east", a_shove=6).b.at == [6, 5]


@pytest.mark.parametrize(("stomper", "x"), [({}, 6), (HUGE, 7)])
def test_rooted_holds_against_the_stomp_of_an_equal_but_not_of_a_giant_and_the_save_follows(stomper, x):
    ring = against("skilled", a={"traits": ["stomp"], **stomper}).do("a: stomp", b_stand=9, b_save=13)
    assert (ring.b.at, ring.b.conditions) == ([x, 5], PRONE)


@pytest.mark.parametrize(("face", "conditions"), [(10, PRONE), (9, [])])
def test_counter_leverage_answers_a_failed_maneuver_with_a_trip(face, conditions):
    assert against("expert").do("a: trip b", "trip a", a_trip=9, b_trip=face).a.conditions == conditions


def test_a_miss_a_success_a_failed_escape_or_a_lower_rank_earns_no_counter():
    ring = against("expert")
    assert ring.do("a: shove b", a_contact=10).offers == ring.do("a: wrestle b", a_gap=10).offers == []
    assert ring.do("a: trip b", a_trip=10).offers == []
    assert against("expert", {"holds": "a"}).do("a: escape b", a_escape=1).offers == []
    assert against("skilled").do("a: trip b", a_trip=9).offers == []


@pytest.mark.parametrize(("x", "answers"), [(6, ["decline"]), (7, [])])
def test_a_stand_roll_that_succeeds_is_countered_only_from_beside(x, answers):
    ring = against("expert", {"at": [x, 5]}, a={"traits": ["stomp"]})
    assert ring.do("a: stomp", *answers, b_stand=10).offers == [("trip a", "decline")] * len(answers)


def test_of_two_with_counter_leverage_the_counter_is_not_countered():
    ring = against("expert", a=ranked("expert")).do("a: trip b", "trip a", a_trip=9, b_trip=9)
    assert [each.chooser for each in ring.game.asked] == ["b"]


def test_a_counter_that_kills_the_stomper_spares_the_rest():
    master = {"mastery": {"force_defense": "expert", "feint": "master"}}
    ring = Ring(
        rules=ALWAYS, a={"traits": ["stomp"], "hp": 1}, b=master, b2=ranked("basic", con=1, at=[4, 5])
    )
    ring.do("b: feint a", "decline", b_feint=11).do("a: stomp", "trip a", b_stand=10, b_trip=10, b_damage=1)
    assert (ring.a.conditions, ring["b2"].at) == (["dead"], [4, 5])


@pytest.mark.parametrize(
    ("rank", "attacker", "faces", "total"),
    [
        ("master", HUGE, [18, 10], 10),
        ("master", {"size": "large", "at": [4, 5]}, 18, 18),
        ("expert", HUGE, 18, 18),
    ],
)
def test_one_two_sizes_larger_keeps_the_worse_of_two_dice_against_the_unshakable(
    rank, attacker, faces, total
):
    assert against(rank, a=attacker).do("a: trip b", a_trip=faces).totals("trip") == [total]


def test_the_unshakable_doubles_the_shove_die_and_keeps_the_better_of_two_stand_rolls():
    ring = against("master", a={**HUGE, "traits": ["stomp"]})
    assert ring.do("a: stomp", "decline", b_stand=[2, 10]).totals("stand") == [10]
    assert ring.do("a: shove b", a_contact=11, a_shove=[10, 4]).b.at == [7, 5]


def test_shoves_and_throws_do_nothing_to_an_iron_mountain():
    ring = against("grand-master", {"resist": 1}).do("a: shove b", a_contact=20, a_shove=6)
    assert (ring.b.at, ring.b.conditions, ring.a.conditions) == ([6, 5], [], [])
    ring = against("grand-master", a={"holds": "b", "fr": 10}).do("a: grind", "suplex", a_grind=20)
    assert (ring.b.at, ring.b.hp, ring.b.conditions) == ([6, 5], 8, ["grappled"])
    ring = against("grand-master", a={"traits": ["tail-sweep"]}).do("a: tail-sweep east", b_stand=1)
    assert (ring.b.at, ring.b.conditions) == ([6, 5], [])


def test_an_iron_mountain_can_be_tripped_and_loses_its_hold_to_a_defensive_shove():
    assert against("grand-master").do("a: trip b", a_trip=10).b.conditions == PRONE
    ring = against("grand-master", {"holds": "a"}).do("a: defensive-shove b", a_contact=20, a_shove=4)
    assert (ring.b.holds, ring.b.at) == (None, [6, 5])


def test_whoever_fails_against_an_iron_mountain_is_prone_at_any_distance():
    assert against("grand-master").do("a: trip b", a_trip=9).a.conditions == PRONE
    ring = against("grand-master", {"at": [7, 5]}, a={"traits": ["stomp"]})
    assert ring.do("a: stomp", b_stand=10).a.conditions == PRONE
    assert against("master").do("a: trip b", "decline", a_trip=9).a.conditions == []


def test_an_iron_mountain_is_not_pushed_by_a_stomp_but_still_saves():
    ring = against("grand-master", a={"traits": ["stomp"]}).do("a: stomp", b_stand=9, b_save=13)
    assert (ring.b.at, ring.b.conditions) == ([6, 5], PRONE)


def test_a_counter_that_floors_a_sweeper_does_not_stop_the_sweep():
    ring = against("expert", a={"traits": ["tail-sweep"]}, b2={"at": [6, 6]})
    ring.do("a: tail-sweep east", "trip a", b_stand=10, b_trip=10, b2_stand=9)
    assert (ring.a.conditions, ring["b2"].conditions) == (PRONE, PRONE)
