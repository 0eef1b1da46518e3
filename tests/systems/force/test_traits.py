"""Section 11: monsters' traits. Flying Snatch is with flight."""

import pytest

from tests.support import rolls
from tests.systems.force.ring import AIRBORNE, CLIFF, PRONE, Bout, Ring, columns

CLAW = {"name": "claw", "damage": "1d4", "grab": True}
GRABBER = {"traits": ["improved-grab"], "routine": [CLAW]}
SIZES = {
    "medium": {},
    "large": {"size": "large", "at": [4, 5]},
    "huge": {"size": "huge", "at": [3, 5]},
    "gargantuan": {"size": "gargantuan", "at": [2, 5]},
}
"""Each beside `b`."""
OOZE = {"traits": ["adhesive-grip"], "fr": 2, "resist": 5}
SWORD = {"weapon": "sword", "sidearm": "dagger"}


@pytest.mark.parametrize("trait", ["improved-grab", "constrictor"])
@pytest.mark.parametrize(("face", "holds"), [(16, "b"), (15, None)])
def test_a_grabbing_hit_offers_a_free_grip_with_the_size_penalty(trait, face, holds):
    ring = Ring(a=GRABBER | {"traits": [trait]}, b={"size": "large"})
    assert ring.do("a: attack b", "grip b", a_attack=11, a_damage=1, a_grip=face).a.holds == holds


@pytest.mark.parametrize("block", [{"routine": [CLAW | {"grab": False}]}, {"traits": []}, {"holds": "b"}])
def test_a_free_grip_needs_the_trait_a_grabbing_attack_and_no_hold(block):
    assert Ring(a=GRABBER | block).do("a: attack b", a_attack=11, a_damage=1).offers == []


def test_two_grab_hits_must_land_on_one_target_in_one_turn():
    ring = Ring(a=GRABBER | {"routine": [CLAW, CLAW], "grab_hits": 2}, b2={"at": [4, 5]})
    both = {"a_attack": [11, 11], "a_damage": [1, 1]}
    assert ring.do("a: attack b", "attack b2", **both).a.holds is None
    assert ring.do("a: attack b", "attack b", a_attack=[11, 10], a_damage=1).a.holds is None
    assert ring.do("a: attack b", "attack b", "grip b", a_grip=10, **both).a.holds == "b"


def test_a_parting_blow_that_grabs_stops_the_walker():
    ring = Ring(a=GRABBER).do("b: move 9,5", "attack b", "grip b", a_attack=11, a_damage=1, a_grip=10)
    assert (ring.b.at, ring.b.conditions) == ([6, 5], ["grappled"])


@pytest.mark.parametrize(
    ("traits", "size", "av", "hp"),
    [
        (["constrictor"], "medium", 2, 5),
        (["constrictor"], "medium", 9, 7),
        (["crushing-weight"], "huge", 2, 5),
        (["crushing-weight"], "large", 2, 8),
        (["constrictor", "crushing-weight"], "huge", 2, 5),
    ],
)
def test_at_upkeep_a_constrictor_or_a_huge_crusher_deals_its_fr_less_armour_once(traits, size, av, hp):
    ring = Ring(a={"traits": traits, "fr": 5, "holds": "b", **SIZES[size]}, b={"av": av})
    assert ring.do("upkeep").b.hp == hp


@pytest.mark.parametrize(
    ("size", "conditions"), [("gargantuan", ["grappled", "restrained"]), ("huge", ["grappled"])]
)
def test_the_immense_restrains_from_the_grip_for_as_long_as_the_hold_lasts(size, conditions):
    ring = Ring(a={"traits": ["immense"], **SIZES[size]})
    assert ring.do("a: wrestle b", a_gap=11, a_grip=10).b.conditions == conditions
    assert ring.do("a: grind", a_grind=1).b.conditions == conditions
    assert ring.do("a: release").b.conditions == []


def gulper(a=None, b=None, **setup):
    monster = {"traits": ["swallow-whole"], "holds": "b", "con": 3, "av": 5, **SIZES["huge"]}
    return Ring(a=monster | (a or {}), b={"conditions": ["restrained"], **SWORD, **(b or {})}, **setup)


def swallowed(**setup):
    return gulper(**setup).do("a: swallow", a_swallow=10)


def test_only_the_restrained_and_two_sizes_smaller_can_be_swallowed():
    gulper(a=SIZES["large"]).refuses("a: swallow", "too large")
    gulper(b={"conditions": []}).refuses("a: swallow", "not restrained")
    assert gulper().do("a: swallow", a_swallow=9).b.conditions == ["grappled", "restrained"]


def test_swallowing_ends_every_hold_and_takes_the_victim_off_the_grid():
    ring = swallowed(a2={"at": [7, 5], "holds": "b"}).refuses("a2: attack b", "not on the grid")
    assert (ring.b.conditions, ring.b.inside, ring.a.holds, ring["a2"].holds) == (
        ["swallowed"],
        "a",
        None,
        None,
    )
    assert ring.refuses("b: attack a", "swallowed").do("a2: move 6,5")["a2"].at == [6, 5]


@pytest.mark.parametrize(("block", "faces"), [({}, 5), ({"digest": "2d4"}, [2, 3])])
def test_digestion_ignores_armour(block, faces):
    assert swallowed(a=block, b={"av": 4}).do("upkeep", a_damage=faces).b.hp == 3


def test_cutting_free_is_hr_and_mastery_against_ten_and_con_and_ignores_armour():
    ring = swallowed(b={"hr": 1, "mastery": {"weapon": "skilled"}})
    assert ring.do("b: cut-free", b_cut_free=9).b.inside == "a"
    ring.do("b: cut-free", b_cut_free=10, b_damage=4)
    assert (ring.a.hp, ring.b.conditions, ring.b.at) == (2, PRONE, [4, 4])


def test_cutting_free_takes_a_light_or_natural_weapon():
    swallowed(b={"sidearm": "mace"}).refuses("b: cut-free", "no light or natural")
    ring = swallowed(b={"weapon": "unarmed", "routine": [CLAW]}).do("b: cut-free", b_cut_free=1)
    assert rolls(ring.events, "cut-free")[0].means == "claw"


def test_a_swallower_that_dies_spills_its_victim():
    ring = swallowed(a={"hp": 1}, b2={"at": [2, 5]}).do("b2: attack a", b2_attack=11, b2_damage=1)
    assert (ring.b.conditions, ring.b.inside, ring.b.at) == (PRONE, None, [4, 6])


def test_a_swallower_that_falls_takes_its_victim_along():
    ring = swallowed(map=CLIFF, a={"at": [6, 5], "resist": 1}, b={"at": [5, 6]}, b2={"at": [5, 5]})
    ring.do("b2: shove a", b2_contact=11, b2_shove=1, a_damage=[1, 1])
    assert (ring.a.out, ring.b.out, ring.b.hp) == (True, True, 8)


def test_the_swallowed_keeps_its_side_in_the_fight():
    monster = {"traits": ["swallow-whole"], "holds": "b", **SIZES["huge"]}
    bout = Bout(a=monster, b={"conditions": ["restrained"]}).round("a: swallow", a_swallow=10, a_damage=6)
    assert bout.game.outcome is None
    assert bout.round(a_damage=2).game.outcome.winner == "red"


SWARM = {"traits": ["swarm"]}


def test_each_swarming_ally_beside_the_target_adds_one_and_counts_for_the_shove_die():
    ring = Ring(a=SWARM | {"fr": 1}, b={"resist": 9}, a2=SWARM | {"at": [7, 5]}, a3=SWARM | {"at": [7, 6]})
    (roll,) = rolls(ring.do("a: shove b", a_contact=11, a_shove=1).events, "shove")
    assert (roll.dice, roll.total) == ("d8", 4)
    assert ring.do("a: trip b", a_trip=1).totals("trip") == [2]
    assert ring.do("a: wrestle b", a_gap=11, a_grip=7).do("a: grind", a_grind=1).totals("grind") == [4]


@pytest.mark.parametrize(
    "block",
    [
        {"traits": []},
        {"at": [8, 5]},
        {"conditions": PRONE},
        {"conditions": ["restrained"]},
        {"side": "green"},
        {"at": [7, 6]},
    ],
)
def test_an_ally_that_is_no_swarmer_far_prone_not_able_or_held_adds_nothing(block):
    holder = {"at": [8, 7], **({"holds": "a2"} if block == {"at": [7, 6]} else {})}
    ring = Ring(a=SWARM, a2=SWARM | {"at": [7, 5]} | block, b2=holder)
    assert ring.do("a: shove b", a_contact=11, a_shove=1).totals("shove") == [1]


@pytest.mark.parametrize(
    ("stand", "save", "x", "conditions"), [(13, [], 6, []), (12, 14, 7, []), (12, 13, 7, PRONE)]
)
def test_a_stomp_pushes_whoever_fails_to_stand_who_then_saves_or_is_prone(stand, save, x, conditions):
    ring = Ring(a={"traits": ["stomp"], "fr": 3}).do("a: stomp", b_stand=stand, b_save=save)
    assert (ring.b.at, ring.b.conditions) == ([x, 5], conditions)


def test_a_stomp_shakes_friend_and_foe_up_to_medium_on_the_ground_within_ten_feet_farthest_first():
    spared = {
        "b2": {"at": [2, 5]},
        "b3": {"at": [4, 6], "size": "large"},
        "b4": {"at": [5, 4], "fly": 9, "conditions": AIRBORNE},
    }
    ring = Ring(a={"traits": ["stomp"]}, a2={"at": [7, 5]}, **spared)
    ring.do("a: stomp", a2_stand=1, a2_save=20, b_stand=1, b_save=20)
    assert (ring.b.at, ring["a2"].at) == ([7, 5], [8, 5])


@pytest.mark.parametrize(("size", "x"), [("medium", 7), ("large", 7), ("huge", 8), ("gargantuan", 9)])
def test_a_tail_sweep_throws_whoever_fails_to_stand_by_the_sweepers_size(size, x):
    ring = Ring(a={"traits": ["tail-sweep"], **SIZES[size]})
    assert ring.do("a: tail-sweep east", b_stand=10).b.conditions == []
    assert (ring.do("a: tail-sweep east", b_stand=9).b.at, ring.b.conditions) == ([x, 5], PRONE)


def test_a_tail_sweep_reaches_friend_and_foe_in_twenty_feet_of_one_quarter():
    ring = Ring(a={"traits": ["tail-sweep"]}, a2={"at": [9, 9]}, b2={"at": [10, 5]}, b3={"at": [6, 7]})
    ring.refuses("a: tail-sweep west", "nobody").do("a: tail-sweep east", a2_stand=10, b_stand=10)
    assert [roll.who for roll in rolls(ring.events, "stand")] == ["a2", "b"]


def stuck(b=None, a=None, **setup):
    ring = Ring(a=SWORD | (a or {}), b=OOZE | (b or {}), **setup)
    return ring.do("a: attack b", a_attack=19, a_damage=3, a_stand=11)


def test_a_weapon_that_hits_the_adhesive_deals_damage_and_then_sticks_on_a_failed_stand_roll():
    assert Ring(a=SWORD, b=OOZE).do("a: attack b", a_attack=11, a_damage=3, a_stand=12).a.conditions == []
    ring = stuck()
    assert (ring.b.hp, ring.a.conditions) == (5, ["weapon-stuck"])
    assert rolls(ring.do("a: attack b", a_attack=2).events, "attack")[0].means == "dagger"


def test_the_adhesive_clings_even_when_restrained():
    assert stuck({"conditions": ["restrained"]}).a.conditions == ["weapon-stuck"]


@pytest.mark.parametrize("block", [{}, {"routine": [CLAW]}])
def test_fists_and_claws_do_not_stick(block):
    assert Ring(a=block, b=OOZE).do("a: attack b", a_attack=11, a_damage=1).a.conditions == []


def test_freeing_a_weapon_is_the_shove_die_against_resist_and_is_no_force_roll():
    ring = stuck(a={"fr": 1, "cb": 0})
    assert "weapon-stuck" in ring.do("a: free-weapon", a_free_weapon=3).a.conditions
    assert "weapon-stuck" not in ring.do("a: free-weapon", a_free_weapon=4).a.conditions


def test_a_weapon_is_freed_from_beside_or_by_a_death():
    stuck().do("a: withdraw 3,5").refuses("a: free-weapon", "no adjacent enemy")
    assert stuck({"hp": 4}).do("a: attack b", a_attack=11, a_damage=1).a.conditions == []


@pytest.mark.parametrize("faces", [[1, 1], [6, 6]])
def test_a_weapon_goes_over_a_drop_with_the_creature_that_it_is_stuck_in(faces):
    ring = stuck(map=CLIFF).do("a: shove b", a_contact=11, a_shove=5, b_damage=faces)
    assert (ring.b.out, ring.a.conditions) == (True, ["weapon-stuck"])


@pytest.mark.parametrize(("face", "holds"), [(8, None), (7, "a")])
def test_the_hard_to_pin_escapes_at_plus_two(face, holds):
    assert (
        Ring(a={"traits": ["hard-to-pin"]}, b={"holds": "a"}).do("a: escape b", a_escape=face).b.holds
        == holds
    )


BRUTE = {"traits": ["brute-push"]}


@pytest.mark.parametrize(
    "steps", [("a: shove b", "a: attack b"), ("a: attack b", "a: shove b"), ("a: withdraw 5,4", "a: shove b")]
)
def test_one_shove_a_turn_comes_on_top_of_a_brutes_action_before_or_after_it(steps):
    bout = Bout(a=BRUTE).round(*steps, a_contact=2, a_attack=[2] * ("a: attack b" in steps))
    assert [each.topic for each in bout.asked if each.chooser == "a"].count("swift-shove") == (
        steps[0] != "a: shove b"
    )
    assert bout.round("a: shove b", "a: attack b", a_contact=2, a_attack=2).totals("attack") == [2]


def test_a_second_shove_takes_the_action():
    bout = Bout(a=BRUTE).round("a: shove b", "a: shove b", a_contact=[2, 2])
    assert [each.topic for each in bout.asked if each.chooser == "a"] == [
        "intention",
        "move",
        "action",
        "action",
    ]


def test_a_club_smash_calls_for_a_stand_roll_only_after_a_hit_on_one_still_standing():
    ring = Ring(a={"traits": ["club-smash"]}).do("a: attack b", a_attack=10)
    assert ring.do("a: attack b", a_attack=11, a_damage=1, b_stand=10).b.conditions == []
    assert ring.do("a: attack b", a_attack=11, a_damage=1, b_stand=9).b.conditions == PRONE
    assert ring.do("a: attack b", a_attack=11, a_damage=1).totals("stand") == []


def test_a_wall_is_no_shelter_from_a_stomp():
    ring = Ring(map=columns("#", 6), a={"traits": ["stomp"]}, b={"at": [7, 5]})
    assert ring.do("a: stomp", b_stand=9, b_save=14).b.at == [8, 5]


def test_one_who_cuts_free_with_nowhere_to_stand_passes_out():
    ring = swallowed(
        map=".....\n.....",
        rules={"traits": {"swallow_sizes": 0}},
        a={"size": "large", "at": [0, 0]},
        b={"size": "large", "at": [2, 0], "fd": 10},
        a2={"at": [4, 0]},
    )
    ring.do("a2: move 3,0").do("b: cut-free", b_cut_free=13, b_damage=1)
    assert ring.b.conditions == ["prone", "unconscious"]


def test_one_who_cuts_free_of_a_swallower_that_was_swallowed_lands_beside_the_outer_one():
    outer = {"traits": ["swallow-whole", "immense"], "size": "gargantuan", "at": [0, 4]}
    ring = swallowed(a={"size": "large", "at": [4, 5]}, b={"size": "small"}, b2=outer)
    ring.do("b2: wrestle a", b2_gap=11, b2_grip=20).do("b2: swallow", b2_swallow=20)
    ring.do("b: cut-free", b_cut_free=13, b_damage=1)
    assert (ring.a.inside, ring.b.inside, ring.b.at) == ("b2", None, [1, 3])


def test_a_parting_blow_is_no_part_of_two_grab_hits():
    ring = Ring(a=GRABBER | {"grab_hits": 2}).do("a: attack b", a_attack=11, a_damage=1)
    assert ring.do("b: move 9,5", "attack b", a_attack=11, a_damage=1).b.at == [9, 5]
