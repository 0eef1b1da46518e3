"""What a package of house rules is written with. See docs/house-rules.md."""

from .systems.common.house import Trait
from .systems.common.scene import Combatant, Event, Scene

__all__ = ["Combatant", "Event", "Scene", "Trait"]
