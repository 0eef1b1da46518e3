"""F5.5: spells and breath weapons."""

import pytest

from tests.systems.force.ring import Bout, Ring, columns

SPELLS = {
    "bolt": {"damage": "1d6", "range": 20, "uses": 2},
    "burst": {"damage": "1d8", "range": 30, "radius": 10, "save": "spells"},
    "flame": {"damage": "1d6", "cone": 15, "save": "breath", "breath": True},
}
FAR = {"at": [9, 5]}


def caster(kind, rules=None, **setup):
    return kind(rules={"spells": SPELLS, **(rules or {})}, a={"spells": list(SPELLS)}, **setup)


def test_a_spell_at_a_target_needs_range_and_sight_and_ignores_armour():
    ring = caster(Ring, b={**FAR, "armor": "plate"}, b2={"at": [10, 5]}).refuses("a: cast bolt b2", "beyond")
    assert ring.do("a: cast bolt b", a_spell=5).b.hp == 3
    caster(Ring, map=columns("#", 7), b=FAR).refuses("a: cast bolt b", "a wall hides")


@pytest.mark.parametrize(("save", "hp"), [(16, 5), (15, 1)])
def test_a_save_halves_the_damage_rounded_down(save, hp):
    assert caster(Ring, b=FAR).do("a: cast burst 9,5", a_spell=7, b_save=save).b.hp == hp


@pytest.mark.parametrize(("percent", "hp"), [(0, 2), (20, 1), (25, 0)])
def test_the_share_that_a_save_lets_through_is_a_rule(percent, hp):
    ring = caster(Ring, {"attacks": {"saved_percent": percent}}, b={**FAR, "hp": 2})
    assert ring.do("a: cast burst 9,5", a_spell=8, b_save=16).b.hp == hp


def test_a_burst_is_one_roll_for_friend_and_foe_within_its_radius():
    ring = caster(Ring, b=FAR, a2={"at": [11, 7]}, b2={"at": [12, 5]})
    ring.do("a: cast burst 9,5", a_spell=4, b_save=1, a2_save=1)
    assert [ring[who].hp for who in ("a", "b", "a2", "b2")] == [8, 4, 4, 8]


def test_a_wall_shields_from_a_burst():
    ring = caster(Ring, map=columns("#", 10), b=FAR, b2={"at": [11, 5]})
    assert ring.do("a: cast burst 9,5", a_spell=4, b_save=1)["b2"].hp == 8


def test_a_spell_must_catch_an_enemy():
    caster(Ring).refuses("a: cast flame west", "no enemy").refuses("a: cast burst 0,0", "no enemy")


def test_a_cone_is_a_quarter_circle_of_its_length():
    ring = caster(Ring, b={"at": [8, 8]}, b2=FAR, b3={"at": [6, 7]})
    ring.do("a: cast flame east", a_spell=4, b_save=14)
    assert [ring[who].hp for who in ("b", "b2", "b3")] == [4, 8, 8]


def test_a_declared_caster_does_not_move_and_can_only_cast_that_spell():
    bout = caster(Bout).round("a: cast bolt", "a: cast bolt b", a_spell=1)
    asked = [each.options for each in bout.asked if each.chooser == "a"]
    assert asked == [("fight", "stance", "cast bolt", "cast burst"), ("cast bolt b", "pass")]


def test_a_breath_needs_no_declaration_and_may_follow_a_move():
    bout = caster(Bout, b={"at": [10, 5]}).round("a: move 7,5", "a: cast flame east", a_spell=6, b_save=15)
    assert bout.b.hp == 5
    assert "cast" not in bout.round().words("a", "action")


def test_a_spell_has_its_uses_and_one_held_back_is_not_spent():
    bout = caster(Bout).round("a: cast bolt")
    for _ in range(2):
        bout.round("a: cast bolt", "a: cast bolt b", a_spell=1)
    assert "cast bolt" not in bout.game.decision.options


@pytest.mark.parametrize(
    ("step", "dice"),
    [("b: shove a", {"b_contact": 11, "b_shove": 4}), ("b: wrestle a", {"b_gap": 11, "b_grip": 10})],
)
def test_a_shove_or_a_hold_disrupts_a_spell_and_spends_it_but_leaves_the_turn(step, dice):
    bout = caster(Bout).round("a: cast burst", step, order="b", **dice)
    assert "a's burst is disrupted" in bout.game.narrate()
    assert bout.words("a", "action") & {"escape", "cast"}
    assert "cast burst" not in bout.round("b: release" if bout.b.holds else "a: fight").game.decision.options


@pytest.mark.parametrize(
    ("step", "dice"),
    [
        ("b: shove a", {"b_contact": 11, "b_shove": 3}),
        ("b: attack a", {"b_attack": 11, "b_damage": 1}),
        ("b: trip a", {"b_trip": 10}),
    ],
)
def test_a_failed_shove_a_wound_or_a_trip_does_not_disrupt(step, dice):
    assert caster(Bout).round("a: cast bolt", step, "a: cast bolt b", order="b", a_spell=3, **dice).b.hp == 5


def test_a_spell_that_is_listed_twice_has_twice_the_uses():
    ring = Ring(rules={"spells": SPELLS}, a={"spells": ["flame", "flame"]})
    for _ in range(2):
        ring.do("a: cast flame east", a_spell=1, b_save=1)
    assert ring.refuses("a: cast flame east", "no use").b.hp == 6


def test_a_burst_is_offered_on_every_square_in_range_from_which_it_catches_an_enemy():
    bout = caster(Bout, b={"at": [12, 5]}).round("a: cast burst")
    squares = [f"cast burst {x},{y}" for y in range(3, 8) for x in (10, 11)]
    assert [each.options for each in bout.asked if each.chooser == "a"][-1] == (*squares, "pass")
