"""A replay as one HTML page that needs no network. See docs/viewer.md."""

from .outlooks import outlook
from .pages import page

__all__ = ["outlook", "page"]
