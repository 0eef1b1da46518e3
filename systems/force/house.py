"""What a house rule can do in `force`."""

from affray.engine.decisions import Procedure
from affray.engine.dice import dice

from ..common.scene import Powers
from . import harm
from .fighter import Field, Fighter
from .posture import Act
from .pushes import push
from .rolls import swoop
from .vocabulary import VOCABULARY


def _damage(t: Field, by: Fighter, target: Fighter, text: str, rule: str) -> None:
    harm.roll_damage(t, by, target, dice(text), (), target.ratings.av, rule, rule)


def _push(t: Field, by: Fighter, target: Fighter, feet: int, rule: str) -> Procedure:
    yield from push(t, by, target, feet, rule)


POWERS = Powers(
    "force",
    VOCABULARY,
    ("dead", "fallen", "unconscious"),
    Act().barred,
    swoop,
    harm.knock_prone,
    _push,
    damage=_damage,
)
