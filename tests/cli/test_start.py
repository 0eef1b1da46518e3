"""What keeps the command line quick to start."""

import gc
import subprocess
import sys

RUN = """
import gc, sys
from affray.cli import main
frozen = gc.get_freeze_count()
assert main() == 0
assert gc.get_freeze_count() > frozen
print(*sys.modules, file=sys.stderr)
"""

NEEDLESS = {
    "affray.agents.mcts",
    "affray.envs",
    "affray.playtest",
    "affray.scenarios.spreadsheet",
    "affray.server",
    "affray.systems.violence",
    "affray.viewer",
    "asyncio",
    "difflib",
    "docstring_parser",
    "importlib.metadata",
    "jinja2",
    "logging",
    "multiprocessing",
    "numpy",
    "rich",
    "secrets",
    "structlog",
    "tempfile",
}


def test_run_imports_nothing_that_it_does_not_need():
    done = subprocess.run([sys.executable, "-c", RUN, "run"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    modules = set(done.stderr.split())
    assert "affray.systems.force" in modules
    assert modules & NEEDLESS == set()


def test_a_program_that_calls_main_keeps_its_objects_collectable(affray):
    frozen = gc.get_freeze_count()
    assert affray("check", "ogre-bridge").status == 0
    assert gc.get_freeze_count() <= frozen
