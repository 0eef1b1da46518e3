"""A replay as one HTML page that needs no network. See docs/viewer.md."""

from .pages import page

__all__ = ["page"]
