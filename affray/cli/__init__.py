"""The command line. Each command is a module, imported only when it is run."""

import os
import sys
import traceback
from collections.abc import Sequence
from importlib.util import find_spec

from cyclopts import App, CycloptsError, Parameter

from ..engine import VERSION
from ..engine.errors import AffrayError, AgentError
from .output import complain

COMMANDS = {
    "run": "battles:run",
    "replay": "battles:replay",
    "verify": "battles:verify",
    "odds": "odds:odds",
    "playtest": "playtest:playtest",
    "compare": "lab:compare",
    "sweep": "lab:sweep",
    "tune": "lab:tune",
    "weights": "lab:weights",
    "rulings": "lab:rulings",
    "day": "lab:day",
    "tournament": "tournament:tournament",
    "view": "view:view",
    "branch": "branch:branch",
    "check": "scenarios:check",
    "list": "scenarios:list_bundled",
}


def build() -> App:
    app = App(
        name="affray",
        help="Fight, replay and playtest tabletop battles.",
        version=VERSION,
        default_parameter=Parameter(negative=()),
        result_action="return_value",
    )
    for name, place in COMMANDS.items():
        if find_spec(f"{__name__}.{place.partition(':')[0]}"):
            app.command(f"{__name__}.{place}", name=name)
    return app


def main(arguments: Sequence[str] | None = None) -> int:
    """0 is done, 1 a check that failed, and 2 bad input."""
    try:
        status = build()(arguments, exit_on_error=False, print_error=False)
        sys.stdout.flush()
    except AgentError as error:
        # The fault is in somebody's own code, and they will want to see where.
        if error.__cause__ and os.environ.get("AFFRAY_LOG"):
            traceback.print_exception(error.__cause__)
        return complain(str(error))
    except (AffrayError, CycloptsError) as error:
        return complain(str(error))
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        return complain(f"{error.filename or 'output'}: {error.strerror or error}")
    except KeyboardInterrupt:
        return 130
    return int(status or 0)
