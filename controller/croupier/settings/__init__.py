"""A table's settings file."""

from croupier.settings.loading import load_settings
from croupier.settings.model import Settings

__all__ = ["Settings", "load_settings"]
