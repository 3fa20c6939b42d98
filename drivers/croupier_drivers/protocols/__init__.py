"""One module for each shoe protocol. Its `PROTOCOL` is all that the rest of Croupier needs."""

from importlib import import_module
from pkgutil import iter_modules

from croupier_drivers.frames import ShoeProtocol

_DECLARED = (import_module(f"{__name__}.{each.name}").PROTOCOL for each in iter_modules(__path__))

PROTOCOLS: dict[str, ShoeProtocol] = {protocol.name: protocol for protocol in _DECLARED}
