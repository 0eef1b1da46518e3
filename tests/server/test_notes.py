"""A note on a choice is for the chooser's side, the referee and the replay."""

import json

import pytest

import affray
from tests.server.support import PEOPLE, Game, duel
from tests.server.test_feed import feed, heard

# `violence` hides no event, and `force` hides Intentions.
RULESETS = ["force", "violence"]


def notes(events):
    return {event.note for event in events if event.type == "chose"} - {""}


class Thinker:
    def choose(self, view, decision, rng):
        return "fight" if decision.kind == "intention" else "pass", f"{decision.chooser} thinks"


@pytest.mark.parametrize("ruleset", RULESETS)
def test_a_view_has_the_notes_of_its_own_side_and_the_referee_has_all(ruleset):
    battle = affray.Battle(affray.load(duel(ruleset, max_rounds=2)), 1)
    battle.add({"id": "c", "side": "blue"})
    battle.run(Thinker)
    assert notes(battle.observe("red").events) == {"a thinks"}
    assert notes(battle.observe("blue").events) == {"b thinks", "c thinks"}
    assert notes(battle.events) == {"a thinks", "b thinks", "c thinks"}


def told(game, who):
    """What each of the three ways of following a battle gives."""
    with feed(game, who) as socket:
        return [
            json.dumps(each) for each in (game.get("/events", who), game.get("/story", who), heard(socket))
        ]


def red_has_noted(client, ruleset, **more):
    game = Game.start(client, duel(ruleset, max_rounds=1), PEOPLE, **more)
    game.play(lambda decision: (decision["side"], decision["kind"]) == ("red", "move"), pick=wait)
    game.choose("pass", note="a ruse")
    return game


def wait(decision):
    return "fight" if decision["kind"] == "intention" else decision["options"][-1]


@pytest.mark.parametrize("ruleset", RULESETS)
def test_the_server_gives_a_note_to_its_side_and_to_the_replay(client, ruleset):
    game = red_has_noted(client, ruleset)
    for who in ("red", "blue", "owner", None):
        assert ["a ruse" in each for each in told(game, who)] == [who == "red"] * 3, who
    assert notes(affray.Replay(game.play().get("/replay")).events) == {"a ruse"}


def test_the_referees_note_is_for_all(client):
    game = Game.start(client, referee=True)
    game.post("/edits", "owner", who="a", add=["prone"], note="a rockfall")
    for who in ("red", None):
        assert ["a rockfall" in each for each in told(game, who)] == [True] * 3


@pytest.mark.parametrize("ruleset", RULESETS)
def test_the_enemys_token_in_a_fork_opens_only_the_notes_written_there(client, ruleset):
    game = red_has_noted(client, ruleset)
    assert "a ruse" in told(game.fork("red"), "red")[0]
    fork = game.fork("blue")
    fork.choose("pass", note="what if")
    for each in (*told(fork, "red"), *told(fork, "blue")):
        assert "a ruse" not in each
    assert "what if" in told(fork, "red")[0]


def test_nor_does_an_undo_in_the_fork_open_the_note_that_it_logs_again(client):
    game = Game.start(client, sides=PEOPLE, undo=True)
    game.play(lambda decision: (decision["side"], decision["kind"]) == ("red", "move"), pick=wait)
    game.choose("move 0,0", note="a ruse")
    assert game.decision["topic"] == "parting-blow"
    fork = game.fork("blue")
    fork.choose("decline")
    fork.post("/undo", "blue", decision=fork.decision["id"])
    events = fork.get("/events", "red")["events"]
    assert [event.get("note") for event in events if event.get("action") == "move 0,0"] == [None, None]
