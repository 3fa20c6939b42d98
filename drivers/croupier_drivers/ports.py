"""This computer's serial ports, by names that survive a restart."""

from dataclasses import dataclass
from pathlib import Path

from serial.tools.list_ports import comports

# By-id names follow the adapter. By-path names follow the socket, for adapters with no number.
_STABLE_FOLDERS = (Path("/dev/serial/by-id"), Path("/dev/serial/by-path"))


@dataclass(frozen=True, slots=True)
class SerialPort:
    name: str
    """The value for `shoe.port`: a stable name where the system has one."""

    device: str
    description: str


def list_ports() -> list[SerialPort]:
    """USB adapters first, as a shoe is most often on one."""
    ports = sorted(comports(), key=lambda port: (port.vid is None, port.device))
    return [
        SerialPort(
            stable_name(port.device),
            port.device,
            "" if port.description == "n/a" else port.description,
        )
        for port in ports
    ]


def stable_name(device: str, folders: tuple[Path, ...] = _STABLE_FOLDERS) -> str:
    target = Path(device).resolve()
    links = (link for folder in folders for link in sorted(folder.glob("*")))
    return next((str(link) for link in links if link.resolve() == target), device)
