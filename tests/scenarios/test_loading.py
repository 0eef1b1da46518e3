import json
import pickle
import tomllib

import numpy as np
import pytest

import affray
from affray.scenarios.bestiary import bundled
from affray.scenarios.overrides import parse_override

CLEAN = '''\
ruleset = "force"
map = """
.......
...#...
.......
"""

[rules]
chain_cost = "rising"

[[combatants]]
id = "brand"
side = "heroes"
at = [0, 1]
str = 2
hp = "1d8+2"
armor = "plate"
mastery = { weapon = "grand-master" }
traits = ["improved-grab"]

[[combatants]]
id = "kobold"
side = "monsters"
base = "kobold"
count = 3
'''


@pytest.fixture
def load(tmp_path):
    def load(text=CLEAN, set=None, name="my fight.toml", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return affray.load(tmp_path / name, set)

    return load


def combatants(scenario):
    return {entry["id"]: entry for entry in scenario.to_dict()["combatants"]}


@pytest.mark.parametrize("name", bundled())
def test_a_resolved_scenario_loads_again_as_itself(name):
    scenario = affray.load(name)
    assert affray.load(scenario.to_dict()) == pickle.loads(pickle.dumps(scenario)) == scenario


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ("\n", "  \r\n"),
        ("\n.", "\n\n    ."),
        ('"plate"', '"Plate"'),
        ("armor =", "Armour ="),
        ('"grand-master"', '"Grand Master"'),
        ('["improved-grab"]', '"improved_grab"'),
        ('"1d8+2"', '"1D8 + 2"'),
        ("str = 2", 'STR = "+2"'),
        ("[0, 1]", '"0, 1"'),
    ],
)
def test_a_file_as_people_type_it_means_the_same(load, clean, typed):
    assert load(CLEAN.replace(clean, typed)) == load()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_a_file_as_windows_saves_it_means_the_same(load, encoding):
    assert load(encoding=encoding) == load()


def test_json_has_the_same_keys_and_its_faults_have_lines_too(load):
    text = json.dumps({"$schema": "scenario.json"} | tomllib.loads(CLEAN), indent=1)
    assert load(text, name="fight.json") == load()
    line = text.splitlines().index('   "count": 3') + 1
    with pytest.raises(affray.ScenarioError, match=f"line {line}, combatants.kobold.cuont"):
        load(text.replace("count", "cuont"), name="fight.json")


@pytest.mark.parametrize(
    ("clean", "wrong", "message"),
    [
        (
            "str = 2",
            "shove_resit = 2",
            "line 15, combatants.brand.shove_resit: there is no such key; did you mean 'resist'",
        ),
        ("str = 2", "str = 17", "line 15, combatants.brand.str: .* a modifier, such as 2, not a score"),
        ("str = 2", "str = true", "line 15, .* a whole number, not true"),
        ("str = 2", "str = 2\nstr = 3", "line 16: the key is given twice"),
        ("str = 2", "str = 2\nStr = 3", "line 15, .* the key is given twice"),
        ('"1d8+2"', '"1d0"', "line 16, combatants.brand.hp: '1d0' must have 1 to 1000 sides"),
        ('"1d8+2"', "-3", "line 16, .* from 1 to 1,000,000, not -3"),
        ('"1d8+2"', "1d8", "line 16: .* text and dice go in quotes"),
        ("improved-grab", "improved-grap", "line 19, .* did you mean 'improved-grab'"),
        ('"rising"', '"falling"', "line 9, rules.chain_cost: it cannot be 'falling'"),
        ("...#...", "...#..", "line 4, map: the row at y = 1 has 6 squares, but the first has 7"),
        ("...#...", "...X...", "line 4, map: 'X' at 3,1 is not a map mark"),
        ("[0, 1]", '[2, 0]\nsize = "large"', "line 14, combatants.brand.at: .* 2 × 2 squares, is in a wall"),
        ("[0, 1]", "[7, 1]", "line 14, .* is off the map"),
        ("count = 3", "at = [0, 1]", "line 25, combatants.kobold.at: at 0,1 it overlaps brand"),
        ("count = 3", "count = 30", "line 21, combatants.kobold: the map has no room left"),
        ("count = 3", "count = 99999", "line 25, .* from 0 to 2,000"),
        ('"brand"', '"kobold-2"', "line 22, .* the id 'kobold-2' is taken"),
        ('"monsters"', '"Heroes"', "line 23, .* 'Heroes' would be another side than 'heroes'"),
        ('"monsters"', '"heroes"', "two sides or more, but has only 'heroes'"),
        ('side = "heroes"\n', "", "line 11, combatants.brand: the key `side` is missing"),
        ('base = "kobold"', 'base = "cobold"', "line 24, .* did you mean 'kobold'"),
        ("str = 2", 'agent = "os:system"', "line 15, .* there is no agent 'os:system'"),
        ("str = 2", 'name = "\\u001b[2J"', "line 15, .* printable text"),
        ("count = 3", 'at = [5, 1]\nholds = "brand"', "line 26, .* brand is not adjacent"),
        ('ruleset = "force"', 'ruleset = "force"\nformat = 2', "line 2, format: format 2 is newer"),
        ('ruleset = "force"', "", "the key `ruleset` is missing"),
        (
            "[rules]",
            '[[objectives]]\nside = "heroes"\nreach = [3, 1]\n[rules]',
            "line 10, .* nobody can stand at 3,1",
        ),
        (
            "[rules]",
            '[[objectives]]\nside = "heroes"\nkill = "brand"\n[rules]',
            "line 10, .* brand is on the side heroes",
        ),
        ("[rules]", '[[objectives]]\nside = "heroes"\n[rules]', "line 8, .* exactly one of"),
        (
            "[rules]",
            "[rules.weapons.flail]\nlight = true\n[rules]",
            "line 8, rules.weapons.flail: .* `damage` is missing",
        ),
    ],
)
def test_a_fault_gets_one_message_with_the_file_the_line_and_the_cause(load, clean, wrong, message):
    with pytest.raises(affray.ScenarioError, match=f"^[^\n]*my fight.toml[^\n]*{message}[^\n]*$"):
        load(CLEAN.replace(clean, wrong))


def test_all_of_a_files_faults_come_together(load):
    text = (
        CLEAN.replace("str = 2", "str = 17").replace("plate", "plait").replace("rising", "x").replace("#", "")
    )
    with pytest.raises(affray.ScenarioError, match=r"^4 faults") as caught:
        load(text)
    assert all(f"line {line}," in str(caught.value) for line in (4, 9, 15, 17))


def test_a_missing_file_and_a_misspelt_name_are_told_apart():
    with pytest.raises(affray.ScenarioError, match="did you mean 'ogre-bridge'"):
        affray.load("ogre-brige")
    with pytest.raises(affray.ScenarioError, match=r"nowhere\.toml: there is no such file$"):
        affray.load("nowhere.toml")


def test_overrides_reach_rules_groups_members_and_nested_keys(load):
    texts = [
        "rules.weapons.sword.damage=2d4",
        "rules.drop_feet=40",
        "combatants.kobold.count=5",
        "combatants.kobold-2.hp=9",
        "combatants.brand.mastery.feint=expert",
        "combatants.brand.at=[1, 1]",
    ]
    scenario = load("drop_feet = 10\n" + CLEAN, dict(map(parse_override, texts)))
    rules, cast = scenario.to_dict()["rules"], combatants(scenario)
    assert (rules["weapons"]["sword"]["damage"], rules["drop_feet"]) == ("2d4", 40)
    assert [entry["hp"] for who, entry in cast.items() if who != "brand"] == [3, 9, 3, 3, 3]
    brand = cast["brand"]
    assert (brand["mastery"]["weapon"], brand["mastery"]["feint"], brand["at"]) == (
        "grand-master",
        "expert",
        [1, 1],
    )


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("combatants.brand.hp", 0, "from 1 to"),
        ("combatants.brnd.hp", 5, "did you mean 'brand'"),
        ("combatants.kobold-9.hp", 5, "no such member"),
        ("combatants.brand", 5, "name one of its keys"),
        ("rules.chain_costs", "flat", "did you mean 'chain_cost'"),
        ("rules.chain_cost.x", 1, "is not a table"),
        ("max_round", 3, "did you mean 'max_rounds'"),
    ],
)
def test_an_override_is_checked_like_the_file_and_takes_the_blame(load, path, value, message):
    with pytest.raises(affray.ScenarioError, match=f"^override {path[:18]}.*{message}"):
        load(set={path: value})


def test_loading_leaves_the_callers_data_as_it_was():
    data = tomllib.loads(CLEAN)
    affray.load(data, set={"combatants.brand.mastery.feint": "basic", "rules.chain_cost": "flat"})
    assert data == tomllib.loads(CLEAN)


ARMOURY = """\
include = ["../my fight.toml"]
[rules.weapons.flail]
damage = "2d4"
[rules.armor.bone]
av = 2
[rules.spells.frost]
damage = "2d6"
cone = 15
[creatures.kobold]
base = "kobold"
weapon = "flail"
armor = "bone"
spells = ["frost"]
"""


def test_an_included_file_brings_weapons_armour_spells_and_creatures_into_the_replay(load, tmp_path):
    (tmp_path / "house").mkdir()
    (tmp_path / "house/armoury.toml").write_text(ARMOURY)
    scenario = load('include = "house/armoury.toml"\n' + CLEAN + "[rules.weapons.flail]\nlight = true")
    kobold = combatants(affray.load(scenario.to_dict()))["kobold-1"]
    assert (kobold["weapon"], kobold["size"], kobold["spells"]) == ("flail", "small", ["frost"])
    flail = scenario.to_dict()["rules"]["weapons"]["flail"]
    assert (flail["damage"], flail["light"]) == ("2d4", True)


def test_a_fault_in_an_included_file_is_reported_there(load, tmp_path):
    (tmp_path / "house").mkdir()
    (tmp_path / "house/armoury.toml").write_text(ARMOURY.replace('"flail"', '"flale"'))
    with pytest.raises(affray.ScenarioError, match=r"^[^\n]*armoury.toml, line 11, creatures.kobold.weapon"):
        load('include = "house/armoury.toml"\n' + CLEAN)


def test_plain_data_can_name_no_file():
    with pytest.raises(affray.ScenarioError, match="only a scenario that is itself a file"):
        affray.load(tomllib.loads(CLEAN) | {"include": ["armoury.toml"]})


@pytest.mark.parametrize("size", ["medium", "huge"])
def test_with_no_map_and_no_squares_equal_sides_face_each_other_as_in_a_mirror(size):
    army = [{"id": side, "side": side, "count": 7, "size": size} for side in ("west", "east")]
    scenario = affray.load({"ruleset": "force", "combatants": army})
    state, width = affray.Battle(scenario, 1).state(), len(scenario.to_dict()["map"].split()[0])
    for number in range(1, 8):
        (x, y), span = state[f"west-{number}"]["at"], state[f"west-{number}"]["span"]
        assert state[f"east-{number}"]["at"] == [width - span - x, y]
        assert x + span <= width // 2


def test_numpy_values_stand_for_plain_ones():
    plain = {
        "combatants.kobold.count": 3,
        "combatants.kobold-2.hp": 9,
        "combatants.ogre.at": [13, 3],
        "combatants.brand.shield": False,
        "rules.chain_cost": "rising",
        "drop_feet": 40.0,
        "objectives": [{"side": "heroes", "reach": [13, 3]}],
    }
    numpy = {
        "combatants.kobold.count": np.int64(3),
        "combatants.kobold-2.hp": np.uint8(9),
        "combatants.ogre.at": np.array([13, 3]),
        "combatants.brand.shield": np.False_,
        "rules.chain_cost": np.str_("rising"),
        "drop_feet": np.float32(40),
        "objectives": [{"side": "heroes", "reach": [np.int64(13), np.int64(3)]}],
    }
    assert affray.load("ogre-bridge", numpy) == affray.load("ogre-bridge", plain)
    with pytest.raises(affray.ScenarioError, match=r"count=2\.5.*a whole number, not 2\.5"):
        affray.load("ogre-bridge", {"combatants.kobold.count": np.float32(2.5)})
