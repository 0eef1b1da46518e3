"""Compares affray with public.txt. Run as a module, it writes additions into that file."""

import sys
from pathlib import Path

from tests.compatibility import interfaces, names
from tests.compatibility.listing import UNKNOWN, differences, lines_in, wrapped

FILE = Path(__file__).with_name("public.txt")
UPDATE = "uv run python -m tests.compatibility.public"
HEAD = f"""\
# What programs may rely on in every later release; see docs/compatibility.md.
# A line is name(parameters), name {{members}} or a bare name. Parameters after * go by name.
# To record additions: {UPDATE}
"""


def present():
    sections = [*names.sections(), *interfaces.sections()]
    return HEAD + "".join(
        f"\n# {title}\n" + "\n".join(map(wrapped, lines)) + "\n" for title, lines in sections
    )


def complaints(promised, text):
    """What to say of breaks, and of additions. Each is empty if there is none."""
    broken, added = differences(lines_in(promised), lines_in(text))
    breaks = "This breaks the promise that a program written for one release works in every later one:"
    adds = f"These are new, and will be promised for good. If they are meant to be public, run `{UPDATE}`:"
    return "\n".join([breaks, *broken]) * bool(broken), "\n".join([adds, *added]) * bool(added)


if __name__ == "__main__":
    text = present()
    if f"({UNKNOWN})" in text:
        sys.exit(f"{FILE.name}: a compiled build hides signatures; update it from the plain one")
    if breaks := complaints(FILE.read_text("utf-8"), text)[0]:
        sys.exit(breaks)
    FILE.write_text(text, "utf-8", newline="\n")
