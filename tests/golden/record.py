"""Records the golden replays, or with --check verifies them. It needs only an installed affray."""

import sys
from pathlib import Path

import affray

HERE = Path(__file__).parent
FIGHTS = {"force": ("ogre-bridge", 5), "violence": ("tavern-brawl", 2)}


def difference(ruleset):
    return affray.Replay.open(HERE / f"{ruleset}.jsonl").verify()


if __name__ == "__main__":
    for ruleset, (name, seed) in FIGHTS.items():
        if "--check" not in sys.argv:
            battle = affray.Battle(affray.load(name), seed)
            battle.run()
            battle.save(HERE / f"{ruleset}.jsonl")
        elif found := difference(ruleset):
            sys.exit(f"{ruleset}: {found}")
