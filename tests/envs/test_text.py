import re

import pytest

import affray
from affray.envs import aec_env, read_choice, text_view
from tests.envs.play import RULESETS, skirmish
from tests.support import scenario


def menu(text):
    return {
        int(n): option
        for n, option in re.findall(r"(\d+)\. (\S+(?: \S+)*)", text.rpartition("Answer with")[2])
    }


@pytest.mark.parametrize("ruleset", RULESETS)
def test_a_player_who_reads_only_the_text_can_finish_a_battle(ruleset):
    class Reader:
        def choose(self, view, decision, rng):
            options = menu(text_view(view))
            assert tuple(options.values()) == decision.options
            number = next((n for n in options if options[n].startswith(("attack", "fight"))), len(options))
            return read_choice(decision, f"{number} - it seemed best")

    battle = affray.Battle(skirmish(ruleset), 1)
    battle.run({"red": Reader, "blue": "brawler"})
    assert {event.note for event in battle.events if event.type == "chose" and event.who[0] == "a"} == {
        "it seemed best"
    }
    assert text_view(battle.observe("red")).endswith("The battle is over.")


def test_the_text_has_the_map_the_goals_and_no_enemy_notes():
    goals = {"objectives": [{"side": "red", "reach": [[3, 0]], "who": "a"}]}
    battle = affray.Battle(
        scenario(
            "violence", "..#.\n~...", {"initiative": "fixed"}, goals, a={"at": [0, 0]}, b={"at": [3, 1]}
        ),
        1,
    )
    battle.choose("move 1,0", "A feint to the north.")
    text = text_view(battle.observe("blue"))
    assert "  0 . a # .\n  1 ~ . . A" in text
    assert "The side red also wins if a reaches 3,0." in text
    assert "feint" not in text
    assert "A feint to the north." in text_view(battle.observe("red"))


@pytest.mark.parametrize(
    ("reply", "note"),
    [
        ("2", ""),
        (" **2.** ", ""),
        ("2. stance", ""),
        ("Stance.", ""),
        ("(2) Wait.\nThen strike.", "Wait.\nThen strike."),
    ],
)
def test_a_reply_is_read_as_models_write_it(reply, note):
    assert read_choice(affray.Battle(skirmish("force"), 1).decision, reply) == ("stance", note)


@pytest.mark.parametrize(
    ("reply", "reason"),
    [("0", "from 1 to 2"), ("3", "from 1 to 2"), ("Hmm", "fight, stance"), ("", "fight, stance")],
)
def test_a_bad_reply_is_refused_with_a_reason(reply, reason):
    with pytest.raises(affray.IllegalAction, match=reason):
        read_choice(affray.Battle(skirmish("force"), 1).decision, reply)


def test_the_text_shows_gear_as_it_is_now():
    battle = affray.Battle(scenario("violence", a={"mounted": True}), 1)
    assert "also mounted" in text_view(battle.observe("red"))
    battle.edit("a", add="prone")
    assert "also mounted" not in text_view(battle.observe("red"))


def test_an_environment_renders_its_own_action_numbers():
    env = aec_env(skirmish("violence"), render_mode="ansi")
    env.reset(seed=1)
    assert menu(env.render()) == env.options()
