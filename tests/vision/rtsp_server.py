"""A network camera made of real programs on loopback: ffmpeg encodes, and mediamtx serves."""

import base64
import hashlib
import json
import socket
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path

from croupier_sim.network.ports import HOST, free_port
from croupier_sim.processes.children import Child, Reaper
from tests.end_to_end.floor import until
from tests.programs import program

H264 = "-c:v libx264 -preset ultrafast -tune zerolatency -pix_fmt yuv420p"
_OTHER_LISTENERS = ("rtmp", "hls", "webrtc", "srt", "api", "metrics", "pprof", "playback")


def filming(camera):
    """ffmpeg's input from a simulated camera."""
    return f"-f mpjpeg -probesize 32 -threads 1 -r {camera.fps} -i {camera.url}"


def _free_udp_pair():
    """RTP's port must be even, and RTCP's the next."""
    while True:
        rtp, rtcp = (socket.socket(type=socket.SOCK_DGRAM) for _ in range(2))
        with suppress(OSError), rtp, rtcp:
            rtp.bind((HOST, 0))
            if (port := rtp.getsockname()[1]) % 2 == 0:
                rtcp.bind((HOST, port + 1))
                return port


class RtspServer:
    """A context manager. With a `password`, only the user "pit" may watch."""

    def __init__(self, password=None, method="basic", udp=False, certificate=None):
        self.port = free_port()
        self.url = f"rtsp://{HOST}:{self.port}/felt"
        viewer = {"user": "any"}
        if password:
            hashed = base64.b64encode(hashlib.sha256(password.encode()).digest()).decode()
            viewer = {"user": "pit", "pass": f"sha256:{hashed}" if method == "basic" else password}
        self._settings = dict.fromkeys(_OTHER_LISTENERS, False) | {
            "rtspAddress": f"{HOST}:{self.port}",
            "rtspTransports": ["tcp"],
            "rtspAuthMethods": [method],
            "readTimeout": "60s",
            "authInternalUsers": [
                {"user": "any", "permissions": [{"action": "publish"}]},
                {**viewer, "permissions": [{"action": "read"}]},
            ],
            "paths": {"felt": {}, "idle": {}},
        }
        if certificate:  # a PEM file with its key
            port = free_port()
            self.tls_url = f"rtsps://localhost:{port}/felt"
            self._settings |= {
                "rtspEncryption": "optional",
                "rtspsAddress": f"{HOST}:{port}",
                "rtspServerCert": str(certificate),
                "rtspServerKey": str(certificate),
            }
        self._transport = "udp" if udp else "tcp"
        if udp:
            rtp = _free_udp_pair()
            self._settings |= {
                "rtspTransports": ["udp"],
                "rtpAddress": f"{HOST}:{rtp}",
                "rtcpAddress": f"{HOST}:{rtp + 1}",
            }
        self.server = self.encoder = None

    def __enter__(self):
        self._programs = program("mediamtx"), program("ffmpeg")
        self._folder = Path(tempfile.mkdtemp(prefix="croupier-rtsp-"))
        self._reaper = Reaper(scratch=self._folder)
        with ExitStack() as failing:
            failing.push(self)
            (self._folder / "mediamtx.yml").write_text(json.dumps(self._settings))
            self.start()
            failing.pop_all()
        return self

    def __exit__(self, *_):
        self.kill()
        self._reaper.close()

    @property
    def log(self):
        return (self._folder / "log").read_text()

    def start(self):
        command = [self._programs[0], self._folder / "mediamtx.yml"]
        self.server = Child(command, self._folder / "log", self._reaper)
        until(self._listens, "mediamtx to listen")

    def publish(self, arguments):
        """Takes ffmpeg's arguments for its input and its encoder."""
        before = self.log.count("is publishing")
        output = f"-f rtsp -rtsp_transport {self._transport} {self.url}"
        command = f"-v error {arguments} -threads 1 {output}".split()
        self.encoder = Child([self._programs[1], *command], self._folder / "log", self._reaper)

        def publishing():
            assert self.encoder.running, self.log
            return self.log.count("is publishing") > before

        until(publishing, "ffmpeg to publish")

    def kill(self):
        """kill -9."""
        for child in filter(None, (self.server, self.encoder)):
            child.kill()
        self.server = self.encoder = None

    def _listens(self):
        assert self.server.running, self.log
        with suppress(OSError), socket.create_connection((HOST, self.port)):
            return True
        return False
