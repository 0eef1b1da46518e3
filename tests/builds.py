"""Prints a digest of a replay of each bundled scenario, for CI to compare between builds and Pythons."""

from hashlib import sha256

import affray
from affray.scenarios.bestiary import bundled

if __name__ == "__main__":
    for name in bundled():
        for agent in ("tactician", "brawler", "random"):
            battle = affray.Battle(affray.load(name), 1)
            battle.run(agent)
            print(name, agent, sha256(battle._encoded()).hexdigest())
