"""A simulated overhead camera: a picture of the felt, served as an MJPEG stream."""

from croupier_sim.camera.felt import Felt
from croupier_sim.camera.stream import SimCamera

__all__ = ["Felt", "SimCamera"]
