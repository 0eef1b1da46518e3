"""Section 4: walking, pushes, hazards and drops."""

import pytest

from tests.support import of_type
from tests.systems.force.ring import CLIFF, Bout, Ring, columns, marked

AWAY = {"at": [15, 11]}


def walked(ring):
    return [at for event in of_type(ring.events, "moved") for at in event.path]


def test_a_diagonal_step_is_five_feet():
    ring = Ring(b=AWAY).refuses("a: move 12,11", "no path of 30 ft")
    assert ring.do("a: move 11,11").a.at == [11, 11]


def test_distance_is_between_the_nearest_squares_of_two_footprints():
    Ring(a={"size": "huge", "at": [2, 2]}).refuses("a: attack b", "10 ft away")
    assert Ring(a={"size": "huge", "at": [3, 2]}).do("a: attack b", a_attack=11, a_damage=1).b.hp == 7


def test_nobody_moves_or_reaches_past_the_corner_of_a_wall():
    corner = marked({"#": [(6, 5)]})
    Ring(map=corner, b={"at": [6, 6]}).refuses("a: attack b", "corner")
    Ring(map=corner, a={"speed": 5}, b=AWAY).refuses("a: move 6,6", "no path")


def test_rough_ground_costs_double():
    ring = Ring(map=columns("~", 6, 7), b=AWAY).refuses("a: move 10,5", "no path")
    assert ring.do("a: move 9,5").a.at == [9, 5]


def test_a_walker_passes_allies_but_not_enemies_and_ends_on_a_free_square():
    door = marked({"#": [(6, y) for y in range(12) if y != 5]})
    Ring(map=door).refuses("a: move 7,5", "no path")
    ring = Ring(map=door, a2={"at": [6, 5]}, b=AWAY).refuses("a: move 6,5", "a2 stands there")
    assert ring.do("a: move 7,5").a.at == [7, 5]


def test_a_walker_never_enters_a_drop():
    Ring(map=columns("_", 4)).refuses("a: move 4,5", "drop").refuses("a: move 3,5", "no path")


def test_leaving_an_enemy_gives_it_a_parting_blow_and_the_walk_goes_on():
    ring = Ring().do("a: move 3,5", "attack a", b_attack=11, b_damage=2)
    assert (ring.a.hp, ring.a.at) == (6, [3, 5])


def test_a_parting_blow_comes_once_a_round():
    bout = Bout(a2={"at": [5, 6]}, a3={"at": [7, 5]})
    bout.round("a: move 3,5", "b: attack a", "a2: move 3,7", b_attack=2)
    assert sum(each.topic == "parting-blow" for each in bout.asked) == 1
    assert bout.round("a3: move 9,5", "b: attack a3", b_attack=11, b_damage=1)["a3"].hp == 7


def test_a_parting_blow_that_floors_the_walker_ends_the_walk():
    ring = Ring(b={"traits": ["club-smash"]}).do(
        "a: move 3,5", "attack a", b_attack=11, b_damage=1, a_stand=9
    )
    assert (ring.a.at, ring.a.conditions) == ([5, 5], ["prone"])


def test_a_walker_stopped_in_the_square_of_an_ally_ends_on_its_last_free_square():
    lane = marked({"#": [(x, 4) for x in range(16)]})
    ring = Ring(
        map=lane,
        a={"at": [3, 5], "speed": 15, "hp": 1},
        a2={"at": [5, 5]},
        b={"at": [4, 6]},
        a3={"at": [5, 6]},
    )
    assert ring.do("a: move 6,5", "attack a", b_attack=20, b_damage=1).a.at == [4, 5]


def test_neither_end_of_a_hold_strikes_a_parting_blow():
    assert Ring(b={"holds": "a2"}, a2={"at": [7, 5]}).do("a: move 3,5").a.at == [3, 5]


def test_a_misstep_costs_two_ac_until_the_walkers_next_turn_starts():
    bout = Bout()
    assert bout.round("a: move 5,4", "b: attack a", b_attack=2).targets("attack") == [9]
    assert bout.round("b: attack a", order="b", b_attack=2).targets("attack") == [9]
    assert bout.round("b: attack a", order="b", b_attack=2).targets("attack") == [11]


def test_walking_up_to_an_enemy_is_no_misstep():
    bout = Bout(a={"at": [2, 5]}).round("a: move 5,5", "b: attack a", b_attack=2)
    assert bout.targets("attack") == [11]


def test_withdrawing_provokes_nothing_at_half_speed_and_spends_the_action():
    Ring().refuses("a: withdraw 1,5", "no path of 15 ft")
    bout = Bout().round("a: withdraw 5,4", "b: attack a", b_attack=2)
    assert (bout.words("a", "action"), bout.targets("attack")) == (set(), [11])
    assert bout.round("a: withdraw 2,4").words("b", "parting-blow") == set()


def test_a_path_goes_round_hazards_and_enemies_if_the_move_allows():
    ring = Ring(map=marked({"^": [(7, 5)]}), b={"at": [7, 3]}).do("a: move 9,5")
    assert (ring.a.hp, ring.a.at) == (8, [9, 5])
    assert (7, 6) in walked(ring)


def test_a_hazard_burns_once_a_move_whatever_the_armour_and_again_at_upkeep():
    ring = Ring(map=columns("^", 6, 7, 8), a={"armor": "plate"}, b=AWAY)
    assert ring.do("a: move 8,5", a_damage=3).a.hp == 5
    assert ring.do("upkeep", a_damage=2).a.hp == 3


def test_a_push_through_hazards_burns_once():
    ring = Ring(map=columns("^", 7, 8), b={"resist": 3})
    ring.do("a: shove b", a_contact=11, a_shove=6, b_damage=4, b_save=20)
    assert (ring.b.at, ring.b.hp) == ([8, 5], 4)


@pytest.mark.parametrize(
    ("at", "end"), [([5, 5], [6, 5]), ([5, 6], [6, 7]), ([4, 6], [4, 7]), ([2, 3], [1, 2])]
)
def test_a_push_goes_straight_away_from_the_pushers_footprint(at, end):
    ring = Ring(a={"size": "large", "at": [3, 4]}, b={"at": at})
    assert ring.do("a: shove b", a_contact=11, a_shove=4).b.at == end


def test_a_push_stops_short_at_a_creature_and_provokes_nothing():
    ring = Ring(b={"resist": 1}, a2={"at": [8, 5]}, a3={"at": [5, 6]}).do(
        "a: shove b", a_contact=11, a_shove=4
    )
    assert (ring.b.at, ring.b.hp, ring["a2"].at) == ([7, 5], 8, [8, 5])


@pytest.mark.parametrize(
    ("wall", "end"), [((8, 6), [6, 6]), ((6, 8), [6, 6]), ((8, 8), [6, 6]), ((9, 7), [7, 7])]
)
def test_a_large_creature_pushed_at_a_corner_stops_if_any_of_it_would_cut_the_corner(wall, end):
    ring = Ring(map=marked({"#": [wall]}), b={"size": "large", "at": [6, 6]})
    assert ring.do("a: shove b", a_contact=11, a_shove=6).b.at == end


@pytest.mark.parametrize(("holder", "holds"), [([7, 6], "b"), ([5, 6], None)])
def test_a_push_ends_a_hold_only_if_it_parts_the_two_ends(holder, holds):
    ring = Ring(a2={"at": holder, "holds": "b"}).do("a: shove b", a_contact=7, a_shove=4)
    assert (ring.b.at, ring["a2"].holds) == ([7, 5], holds)


@pytest.mark.parametrize(("feet", "faces"), [(19, [6]), (20, [3, 3])])
def test_one_pushed_onto_a_drop_stops_there_and_falls_for_a_d6_each_ten_feet(feet, faces):
    ring = Ring(map=CLIFF, top={"drop_feet": feet}, b={"resist": 1, "armor": "leather"})
    ring.do("a: shove b", a_contact=11, a_shove=4, b_damage=faces)
    assert (ring.b.at, ring.b.hp, ring.b.conditions) == ([7, 5], 3, ["fallen"])


def test_a_fall_can_kill():
    assert Ring(map=CLIFF).do("a: shove b", a_contact=11, a_shove=4, b_damage=[4, 4]).b.conditions == ["dead"]


def test_a_large_creature_falls_only_when_wholly_over_the_drop_and_may_walk_back():
    ring = Ring(map=columns("_", 8, 9), b={"size": "large"}).do("a: shove b", a_contact=11, a_shove=6)
    assert (ring.b.at, ring.b.out) == ([7, 5], False)
    assert ring.do("b: move 6,5").b.at == [6, 5]
    ring = Ring(map=columns("_", 7, 8), b={"size": "large"})
    assert ring.do("a: shove b", a_contact=11, a_shove=6, b_damage=[1, 1]).b.conditions == ["fallen"]
