"""A watcher over a simulated felt, in simulated time."""

from croupier_sim.camera import Felt
from croupier_vision.watcher import Watcher

INDEX_PX = (42, 52)


def blind(image, index_px):
    return []


class Rig:
    def __init__(self, read, zones=None, fps=10, index_px=INDEX_PX, felt=None, **setup):
        self.felt, self.fps, self.frame = felt or Felt(), fps, 0
        self.searches = []  # the width of the picture and the range of indices, for each look
        self.lens = lambda picture: picture

        def counted(image, index_px):
            self.searches.append((image.shape[1], index_px))
            return read(image, index_px)

        self.watcher = Watcher(zones or self.felt.zones, counted, index_px=index_px, **setup)

    @property
    def looks(self):
        return len(self.searches)

    @property
    def state(self):
        return self.watcher.health.state

    def draw(self):
        self.watcher.expect_change(self.frame / self.fps)

    def wait(self, seconds, each_frame=lambda frame: None):
        """The layouts reported meanwhile, written as "player's cards | banker's cards"."""
        layouts = []
        for _ in range(round(seconds * self.fps)):
            self.frame += 1
            each_frame(self.frame)
            picture = self.lens(self.felt.picture(self.frame))
            if layout := self.watcher.see(picture, self.frame / self.fps):
                layouts.append("|".join(" ".join(cards) for cards in layout.values()))
        return layouts
