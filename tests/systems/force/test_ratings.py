"""Sections 1 and 2: rolls and ratings."""

import pytest

from tests.support import scenario
from tests.systems.force.ring import STANCE, Ring


def rated(rules=None, **block):
    return scenario("force", rules=rules, a={"at": [0, 0], **block})._setup.entrants[0].fields


@pytest.mark.parametrize(("face", "hp"), [(9, 6), (8, 8)])
def test_a_roll_succeeds_when_its_total_meets_the_target(face, hp):
    damage = {"a_damage": 2} if hp < 8 else {}
    assert Ring(a={"hr": 2}).do("a: attack b", a_attack=face, **damage).b.hp == hp


def test_a_natural_1_misses_and_a_2_does_not():
    ring = Ring(a={"hr": 30})
    assert ring.do("a: attack b", a_attack=1).b.hp == 8
    assert ring.do("a: attack b", a_attack=2, a_damage=1).b.hp == 7


def test_a_natural_20_hits_for_normal_damage_and_a_19_does_not():
    ring = Ring(b={"ac": 40})
    assert ring.do("a: attack b", a_attack=19).b.hp == 8
    assert ring.do("a: attack b", a_attack=20, a_damage=2).b.hp == 6


def test_a_force_roll_has_no_automatic_result():
    assert Ring(b={"fd": 21}).do("a: trip b", a_trip=20).b.conditions == []
    assert Ring(a={"fr": 9}).do("a: trip b", a_trip=1).b.conditions == ["prone"]


@pytest.mark.parametrize(("face", "conditions"), [(12, []), (11, ["prone"])])
def test_a_stand_roll_is_fd_less_ten_against_ten_and_fr(face, conditions):
    ring = Ring(a={"fr": 5, "traits": ["club-smash"]}, b={"fd": 13})
    assert ring.do("a: attack b", a_attack=11, a_damage=1, b_stand=face).b.conditions == conditions


SAVES = {
    "death": [14, 12, 10, 8, 6, 6, 5, 5, 4, 4, 3, 3, 2],
    "paralysis": [16, 14, 12, 10, 8, 7, 6, 6, 5, 5, 4, 3, 2],
    "breath": [17, 15, 13, 11, 9, 8, 7, 6, 5, 4, 3, 2, 2],
    "spells": [17, 16, 14, 12, 10, 9, 8, 7, 6, 5, 4, 3, 2],
}


@pytest.mark.parametrize("save", SAVES)
def test_a_save_follows_the_table_at_every_level(save):
    victims = {f"b{level}": {"level": level, "at": [8 + level % 6, level // 6]} for level in range(38)}
    ring = Ring(
        rules={"spells": {"zap": {"damage": 2, "range": 50, "radius": 20, "save": save}}},
        a={"spells": ["zap"]},
        b={"at": [0, 0]},
        **victims,
    )
    ring.do("a: cast zap 11,3", **{f"{who}_save": 1 for who in victims})
    assert ring.targets("save") == [SAVES[save][min(12, (level + 2) // 3)] for level in range(38)]


def test_hr_and_fr_are_slots_strength_and_magic_but_missiles_use_dex():
    fields = rated(hr_slots=3, fr_slots=5, str=2, dex=-1, magic=1)
    assert (fields["hr"], fields["fr"], fields["hr_missile"]) == (6, 8, 3)


def test_ac_is_eleven_shield_dex_and_magic_and_armour_adds_nothing():
    assert rated(shield=True, dex=2, magic_ac=3, armor="plate")["ac"] == 17


@pytest.mark.parametrize("stated", [{}, {"ac": 11}])
def test_a_hide_comes_on_top_of_ac_against_everything_but_a_shove(stated):
    ring = Ring(b={"armor_ac": 3, **stated})
    assert ring.do("a: attack b", a_attack=13).targets("attack") == [14]
    assert ring.do("a: wrestle b", a_gap=13).targets("gap") == [14]
    assert ring.do("a: shove b", a_contact=10).targets("contact") == [11]


def test_fd_takes_the_better_of_str_and_con_but_a_monster_takes_str():
    block = {"str": 1, "con": 3, "armor": "chain", "shield": True, "fd_bonus": 5}
    assert (rated(**block)["fd"], rated(**block, monster=True)["fd"]) == (22, 20)


def test_insight_is_ten_wisdom_and_level():
    assert rated(wis=2, level=7)["insight"] == 19


@pytest.mark.parametrize(
    ("formula", "level", "resist"), [("printed", 5, 13), ("printed", 6, 14), ("without-fr", 5, 8)]
)
def test_resist_is_size_half_level_and_str_with_fr_as_the_switch_says(formula, level, resist):
    assert rated({"resist_formula": formula}, level=level, str=2, fr_slots=3)["resist"] == resist


def test_a_listed_monster_keeps_its_resist_under_either_formula():
    assert rated({"resist_formula": "without-fr"}, base="ogre")["resist"] == 10


def test_resist_is_at_least_one_after_all_modifiers():
    ring = Ring(a={"mastery": {"feint": "basic"}, "fr": -4}, b={"resist": 2})
    ring.do("a: feint b", a_feint=11).do("a: shove b", a_contact=11, a_shove=2)
    assert (ring.totals("shove"), ring.targets("shove"), ring.b.at) == ([0], [1], [6, 5])


@pytest.mark.parametrize(("shifts", "resist"), [(True, 5), (False, 4)])
def test_a_change_to_fd_shifts_resist_as_the_switch_says(shifts, resist):
    ring = Ring(
        rules={"fd_shifts_resist": shifts}, b={"conditions": STANCE, "mastery": {"force_defense": "basic"}}
    )
    assert ring.do("a: shove b", a_contact=11, a_shove=1).targets("shove") == [resist]
    assert ring.do("a: trip b", a_trip=1).targets("trip") == [11]


def test_a_stated_rating_replaces_its_formula():
    stated = {"hr": 1, "fr": 2, "ac": 3, "fd": 4, "resist": 5, "insight": 6, "av": 7, "av_missile": 8}
    assert rated(str=3, dex=3, wis=3, armor="plate", **stated).items() >= stated.items()


def test_a_stated_av_counts_against_missiles_too():
    assert rated(armor="chain", av=7)["av_missile"] == 7


@pytest.mark.parametrize(
    ("size", "fd", "resist", "die", "span"),
    [
        ("tiny", 8, 2, "d4", 1),
        ("small", 9, 3, "d4", 1),
        ("medium", 10, 4, "d6", 1),
        ("large", 12, 6, "d8", 2),
        ("huge", 14, 8, "d10", 3),
        ("gargantuan", 18, 12, "d12", 4),
    ],
)
def test_each_size_has_its_row(size, fd, resist, die, span):
    assert rated(size=size).items() >= {"fd": fd, "resist": resist, "span": span}.items()
    assert Ring(b={"size": size}).do("b: shove a", b_contact=11, b_shove=1).events[-1].dice == die


@pytest.mark.parametrize(
    ("armor", "row"),
    {
        "none": (0, 0, 0),
        "leather": (1, 1, 1),
        "scale": (1, 2, 1),
        "thyatian": (1, 2, 2),
        "chain": (2, 3, 2),
        "banded": (2, 3, 3),
        "plate": (4, 4, 4),
        "suit": (4, 5, 5),
        "dwarven-plate": (5, 5, 5),
    }.items(),
)
def test_each_armour_has_its_row(armor, row):
    fields = rated(armor=armor)
    assert (fields["fd"] - 10, fields["av"], fields["av_missile"]) == row


def test_a_scenario_can_define_armour():
    fields = rated({"armor": {"bark": {"fd": 3, "av": 2}}}, armor="bark")
    assert (fields["fd"], fields["av"], fields["av_missile"]) == (13, 2, 2)


@pytest.mark.parametrize(
    ("rank", "bonus"),
    {"none": 0, "basic": 0, "skilled": 2, "expert": 4, "master": 6, "grand-master": 8}.items(),
)
def test_weapon_mastery_adds_to_hit_and_to_damage(rank, bonus):
    ring = Ring(a={"mastery": {"weapon": rank}}, b={"hp": 20})
    assert ring.do("a: attack b", a_attack=10 - bonus).b.hp == 20
    assert ring.do("a: attack b", a_attack=11 - bonus, a_damage=1).b.hp == 19 - bonus


def test_hit_points_that_are_dice_are_rolled_at_set_up_and_are_at_least_one():
    ring = Ring({"a_hp": [3, 4], "b_hp": 1}, a={"hp": "2d8"}, b={"hp": "1d4-3"})
    assert (ring.a.hp, ring.a.max_hp, ring.b.hp) == (7, 7, 1)
