"""Section 7: the Shove, Takedown, Defensive Shove, Push-Out and Trip."""

import pytest

from tests.support import rolls
from tests.systems.force.ring import CLIFF, PRONE, Bout, Ring, columns, marked

STRONG = {"fr": 6}
"""Its Shove Die is a d10."""


def test_a_shove_needs_contact_which_takes_no_weapon_mastery():
    ring = Ring(a={"hr": 1, "mastery": {"weapon": "master"}})
    assert ring.do("a: shove b", a_contact=9).b.at == [6, 5]
    assert ring.do("a: shove b", a_contact=10, a_shove=4).b.at == [7, 5]


def test_a_shove_and_a_trip_need_an_adjacent_target():
    Ring(b={"at": [7, 5]}).refuses("a: shove b", "not adjacent").refuses("a: trip b", "not adjacent")


@pytest.mark.parametrize(
    ("fr", "die"),
    [
        (-3, "d6"),
        (2, "d6"),
        (3, "d8"),
        (5, "d8"),
        (6, "d10"),
        (9, "d12"),
        (11, "d12"),
        (12, "d20"),
        (30, "d20"),
    ],
)
def test_each_three_points_of_fr_raise_the_die_a_step(fr, die):
    ring = Ring(a={"fr": fr}, b={"resist": 99}).do("a: shove b", a_contact=11, a_shove=1)
    assert rolls(ring.events, "shove")[0].dice == die


def test_passing_modifiers_leave_the_die_alone():
    ring = Ring(a={"fr": 2, "mastery": {"feint": "basic"}}, b={"resist": 99}).do("a: feint b", a_feint=11)
    assert rolls(ring.do("a: shove b", a_contact=11, a_shove=1).events, "shove")[0].dice == "d6"
    ring = Ring(a={"fr": 3, "cb": 0}).do("a: shove b", a_contact=13, a_shove=1)
    assert rolls(ring.events, "shove")[0].dice == "d8"


@pytest.mark.parametrize(
    ("resist", "face", "save", "x", "conditions"),
    [
        (8, 1, [], 6, []),
        (8, 2, [], 7, []),
        (4, 1, [], 7, []),
        (4, 2, 16, 8, []),
        (4, 2, 15, 8, PRONE),
        (4, 9, 16, 8, []),
        (4, 10, [], 9, PRONE),
    ],
)
def test_resist_met_doubled_and_quadrupled_push_five_ten_and_fifteen_feet(resist, face, save, x, conditions):
    ring = Ring(a=STRONG, b={"resist": resist}).do("a: shove b", a_contact=11, a_shove=face, b_save=save)
    assert (ring.b.at, ring.b.conditions) == ([x, 5], conditions)


@pytest.mark.parametrize(("wall", "faces", "hp"), [(7, [2, 2, 2], 3), (9, [4], 5), (10, [], 8)])
def test_a_wall_that_stops_a_quadruple_deals_a_d6_for_each_square_lost_less_armour(wall, faces, hp):
    ring = Ring(map=columns("#", wall), a=STRONG, b={"armor": "leather"})
    assert ring.do("a: shove b", a_contact=11, a_shove=10, a_damage=faces).b.hp == hp


def test_the_edge_of_the_map_is_a_wall_but_a_double_does_no_damage():
    ring = Ring(a={**STRONG, "at": [1, 5]}, b={"at": [0, 5]})
    assert ring.do("a: shove b", a_contact=11, a_shove=9, b_save=16).b.hp == 8
    assert ring.do("a: shove b", a_contact=11, a_shove=10, a_damage=[1, 1, 1]).b.hp == 5


@pytest.mark.parametrize(("grip", "conditions"), [(2, ["grappled", "prone"]), (1, PRONE)])
def test_a_takedown_follows_a_floored_target_and_grips_it_at_two_less_fd(grip, conditions):
    ring = Ring(a=STRONG).do("a: takedown b", a_contact=11, a_shove=2, b_save=15, a_gap=7, a_grip=grip)
    assert (ring.a.at, ring.b.at, ring.b.conditions) == ([7, 5], [8, 5], conditions)


def test_a_takedown_stops_if_the_target_keeps_its_feet_or_resist_is_only_met():
    assert Ring(a=STRONG).do("a: takedown b", a_contact=11, a_shove=2, b_save=16).a.at == [5, 5]
    assert Ring(a=STRONG, b={"conditions": PRONE}).do("a: takedown b", a_contact=11, a_shove=1).a.at == [5, 5]


def test_a_takedown_does_not_follow_over_a_drop():
    ring = Ring(map=CLIFF, a=STRONG).do("a: takedown b", a_contact=11, a_shove=10, b_damage=[1, 1])
    assert (ring.a.at, ring.b.out) == ([5, 5], True)


def test_the_follow_through_is_a_walk_that_a_parting_blow_can_end():
    ring = Ring(a={**STRONG, "hp": 1}, b2={"at": [4, 5]})
    ring.do("a: takedown b", "attack a", a_contact=11, a_shove=10, b2_attack=11, b2_damage=1)
    assert (ring.a.conditions, ring.b.conditions) == (["dead"], PRONE)


def test_a_prone_shover_does_not_follow_through():
    assert Ring(a={**STRONG, "conditions": PRONE}).do("a: takedown b", a_contact=13, a_shove=10).a.at == [
        5,
        5,
    ]


@pytest.mark.parametrize(("fr", "face", "freed"), [(0, 4, True), (0, 3, False), (1, 1, True)])
def test_a_defensive_shove_gains_two_with_the_higher_fr_and_ends_the_hold(fr, face, freed):
    ring = Ring(a={"fr": fr, "conditions": ["restrained"]}, b={"holds": "a"})
    ring.do("a: defensive-shove b", a_contact=11, a_shove=face)
    assert (ring.b.holds, ring.b.at) == ((None, [7, 5]) if freed else ("a", [6, 5]))


def test_a_defensive_shove_needs_contact_and_never_pushes_more_than_five_feet():
    ring = Ring(a=STRONG, b={"holds": "a"})
    assert ring.do("a: defensive-shove b", a_contact=10).b.holds == "a"
    assert (ring.do("a: defensive-shove b", a_contact=11, a_shove=10).b.at, ring.b.conditions) == ([7, 5], [])


def test_a_defensive_shove_ends_the_hold_even_against_a_wall():
    ring = Ring(map=columns("#", 7), b={"holds": "a"}).do("a: defensive-shove b", a_contact=11, a_shove=4)
    assert (ring.b.holds, ring.b.at) == (None, [6, 5])


@pytest.mark.parametrize(("face", "y"), [(1, 5), (2, 4), (5, 4), (6, 3)])
def test_a_push_out_moves_both_five_feet_or_ten_and_keeps_the_hold_as_it_is(face, y):
    ring = Ring(a={"fr": 2, "holds": "b"}, b={"conditions": ["restrained"]}).do(
        "a: push-out north", a_shove=face
    )
    assert (ring.a.at, ring.b.at, ring.b.conditions) == ([5, y], [6, y], ["grappled", "restrained"])


def test_a_push_out_stops_when_either_is_blocked():
    ring = Ring(map=marked({"#": [(5, 3)]}), a={"fr": 2, "holds": "b"})
    assert ring.do("a: push-out north", a_shove=6).b.at == [6, 4]


def test_a_push_out_drags_the_held_into_a_hazard():
    ring = Ring(map=columns("^", 7), a={"holds": "b"}).do("a: push-out east", a_shove=4, b_damage=5)
    assert (ring.a.hp, ring.b.hp) == (8, 3)


@pytest.fixture
def dangling():
    ring = Ring(map=CLIFF, a={"fr": 2, "holds": "b", "hp": 1}, b2={"at": [5, 6]})
    return ring.do("a: push-out east", a_shove=6)


def test_at_a_drop_the_holder_stops_and_the_held_dangles(dangling):
    assert (dangling.a.at, dangling.b.at, dangling.b.conditions) == ([6, 5], [7, 5], ["grappled"])


def test_the_dangling_gains_the_nearest_square_if_it_escapes(dangling):
    assert (dangling.do("b: escape a", b_escape=10).b.at, dangling.b.conditions) == ([6, 4], [])


def test_the_dangling_gains_the_square_from_which_it_shoves_its_holder(dangling):
    assert dangling.do("b: defensive-shove a", b_contact=11, b_shove=6).b.at == [6, 5]


@pytest.mark.parametrize(
    ("step", "dice"),
    [
        ("a: release", {}),
        ("b2: attack a", {"b2_attack": 7, "b2_damage": 1}),
        ("b2: wrestle a", {"b2_gap": 7, "b2_grip": 10}),
    ],
)
def test_the_dangling_falls_if_the_hold_ends_otherwise(dangling, step, dice):
    assert dangling.do(step, b_damage=[1, 1], **dice).b.conditions == ["fallen"]


def test_a_push_out_and_a_release_put_a_foe_over_the_edge_in_three_rounds():
    bout = Bout(map=CLIFF).round("a: wrestle b", a_gap=11, a_grip=10).round("a: push-out east", a_shove=4)
    assert bout.round("a: release", b_damage=[1, 1]).game.outcome.winner == "red"


@pytest.mark.parametrize(("face", "conditions"), [(16, PRONE), (15, [])])
def test_a_trip_is_one_force_roll_with_the_size_penalty(face, conditions):
    assert Ring(b={"size": "large"}).do("a: trip b", a_trip=face).b.conditions == conditions


def test_the_prone_cannot_be_tripped():
    Ring(b={"conditions": PRONE}).refuses("a: trip b", "prone already")
