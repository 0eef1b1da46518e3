import pytest

import affray

SCENARIO = """\
ruleset = "force"
include = ["my roster.csv"]
[[combatants]]
id = "hero"
side = "heroes"
base = "cave-bear"
"""

ROSTER = """\
id,side,base,count,hp,str,shield,traits,routine,mastery.feint,x,y
cave-bear,,,,3d8+2,3,,"improved-grab, stomp",claw 1d6 grab x2; bite 1d8+1,,,
орк,monsters,orc,2,7,-1,true,,,expert,9,3
"""


@pytest.fixture
def load(tmp_path):
    def load(roster=ROSTER, scenario=SCENARIO, encoding="utf-8", set=None):
        (tmp_path / "my roster.csv").write_bytes(roster.encode(encoding))
        (tmp_path / "fight.toml").write_text(scenario)
        return affray.load(tmp_path / "fight.toml", set)

    return load


def test_a_row_with_a_side_is_a_combatant_and_one_without_is_a_creature(load):
    hero, first, second = load().to_dict()["combatants"]
    assert (hero["hp"], hero["str"], hero["traits"]) == ("3d8+2", 3, ["improved-grab", "stomp"])
    assert [(each["name"], each["damage"], each["grab"]) for each in hero["routine"]] == [
        ("claw", "d6", True),
        ("claw", "d6", True),
        ("bite", "d8+1", False),
    ]
    assert (first["id"], first["at"], second["id"]) == ("орк-1", [9, 3], "орк-2")
    assert (second["hp"], second["str"], second["shield"], second["mastery"]["feint"]) == (
        7,
        -1,
        True,
        "expert",
    )


SEMICOLONS = """\
Monsters of the north;;;
;;;
ID;Side;Base;Count;HP;STR;Shield;Traits;Routine;Feint Mastery;X;Y;Notes;
Cave Bear;;;;3D8 + 2;+3;;Improved Grab, Stomp;"claw 1d6 (grab) ×2; bite 1d8 + 1";;;;smells;
;;;;;;;;;;;;;
 орк ; monsters ; Orc ;2,0;7.00;−1;TRUE;-;;Expert;9;3;;
"""


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_roster_as_a_spreadsheet_saves_it_means_the_same(load, encoding):
    assert load(SEMICOLONS.replace("\n", "\r\n"), encoding=encoding) == load()


def test_a_scenario_may_have_all_its_combatants_in_a_roster_and_overrides_reach_them(load):
    roster = "Name,Side,Count\nTown Guard,law,2\nThief,crime,\n"
    scenario = load(
        roster, 'ruleset = "violence"\ninclude = "my roster.csv"', set={"combatants.town-guard.count": 3}
    )
    assert [each["name"] for each in scenario.to_dict()["combatants"]] == [
        *(f"Town Guard {n}" for n in "123"),
        "Thief",
    ]


@pytest.mark.parametrize(
    ("clean", "wrong", "message"),
    [
        (",7,", ",-7,", "line 3, combatants.орк.hp: it must be from 1"),
        (",7,", ',"1,000",', "line 3, combatants.орк.hp: '1,000' is not dice"),
        ("stomp", "stmop", "line 2, creatures.cave-bear.traits: .* did you mean 'stomp'"),
        ("bite 1d8+1", "bite", "line 2, routine: 'bite' is not an attack"),
        (",shield,", ",sheild,", "line 1: there is no column 'sheild'; did you mean 'shield'"),
        (",shield,", ",HP,", "line 1: the column 'HP' is given twice"),
        ("9,3", "9,3,oops", "line 3: 'oops' stands under no heading"),
        ("орк", "", "line 3: the row has no id or name"),
        ("id,", "who,", "no row of headings was found"),
    ],
)
def test_a_fault_in_a_roster_names_its_line_and_column(load, clean, wrong, message):
    with pytest.raises(affray.ScenarioError, match=f"my roster.csv.*{message}"):
        load(ROSTER.replace(clean, wrong))
