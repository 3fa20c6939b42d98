"""What the tests of the players' screens share."""

import json
import subprocess
import sys
from contextlib import contextmanager

import cv2
import numpy as np

from tests.web.helpers import overflowing, resize, until

# Each line of text, card and badge is measured, as a box may hold more than it has room for.
COLLISIONS = """() => {
  const parts = [...document.querySelectorAll("main :is(.card, .winner, .countdown, .emblem)")]
    .map((node) => ({ node, box: node.getBoundingClientRect() }));
  const walker = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode.parentElement;
    // These end in an ellipsis.
    if (node.closest("svg, .brand, h2:has(small), .short-name h2")) continue;
    const range = document.createRange();
    range.selectNode(walker.currentNode);
    for (const { left, right, top, height } of range.getClientRects()) {
      const ink = 0.25 * height; // a font's box is much taller than its letters
      parts.push({ node, box: { left, right, top: top + ink, bottom: top + height - ink } });
    }
  }
  for (const node of document.querySelectorAll("main :is(.paper, .brand)")) {
    parts.push({ node, box: node.getBoundingClientRect() });
  }
  const cross = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
    && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
  const name = ({ node }) => `${node.getAttribute("class")} ${node.textContent.slice(0, 20)}`;
  return parts.flatMap((one, index) => parts.slice(index + 1)
    .filter((other) => !one.node.contains(other.node) && !other.node.contains(one.node))
    .filter((other) => cross(one.box, other.box))
    .map((other) => `${name(one)} / ${name(other)}`));
}"""


def faults_of_layout(page, width, height):
    resize(page, width, height)
    return overflowing(page) + page.evaluate(COLLISIONS)


def pixels(page):
    """Blue, green, red and alpha."""
    png = np.frombuffer(page.screenshot(omit_background=True), np.uint8)
    return cv2.cvtColor(cv2.imdecode(png, cv2.IMREAD_UNCHANGED), cv2.COLOR_BGR2BGRA)


@contextmanager
def running_display(folder, *options):
    """Gives its URL, with no slash at the end. Its output is in display.log."""
    ready = folder / "display.json"
    command = [sys.executable, "-m", "croupier", "display", "--listen", "127.0.0.1:0"]
    with (folder / "display.log").open("w") as log:
        process = subprocess.Popen(
            [*command, "--ready-file", ready, *options], stdout=log, stderr=log
        )
    try:
        until(ready.exists)
        yield json.loads(ready.read_text())["pit"].rstrip("/")
    finally:
        process.terminate()
        process.wait(30)
    assert "Traceback" not in (folder / "display.log").read_text()
