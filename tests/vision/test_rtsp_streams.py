"""What comes out of a real RTSP server, and what is said when nothing does."""

import itertools
import queue
import random
import socket
import subprocess
import threading
import time
from contextlib import closing, contextmanager

import pytest

from croupier_sim.camera import Felt, SimCamera
from croupier_sim.network.ports import HOST, free_port
from croupier_vision import video
from croupier_vision.camera import Camera
from croupier_vision.frame import SourceError
from croupier_vision.sources import frames
from tests.programs import program
from tests.vision.gates import rtsp_gate
from tests.vision.rtsp_server import H264, RtspServer, filming

COUNT, GOP = 200, 10
ENCODERS = {
    "h264": H264,
    "h264-b-frames-audio": "-f lavfi -i sine -c:a aac -shortest -c:v libx264 -bf 2",
    "h265": "-c:v libx265 -preset ultrafast -x265-params log-level=none:open-gop=0",
}


@pytest.fixture
def server():
    with RtspServer() as server:
        yield server


@pytest.fixture
def play(server, tmp_path):
    """Streams a moving pattern. Gives the number of each picture, by its exact pixels."""

    def play(encoder=H264):
        path = tmp_path / "film.mp4"
        film = f"-f lavfi -i testsrc2=size=320x240:rate=50 {encoder} -frames:v {COUNT} -g {GOP}"
        subprocess.run([program("ffmpeg"), "-v", "error", *film.split(), path], check=True)
        numbers = {shown(frame): n for n, (frame, _) in enumerate(video.recorded(str(path)))}
        assert len(numbers) == COUNT
        server.publish(f"-re -stream_loop -1 -i {path} -c copy")
        return numbers

    return play


def shown(frame):
    return hash(frame.pixels.tobytes())


def ends_a_picture(packet):
    return packet[1] >> 7


def begins_a_key_frame(packet):
    """H.264's parameter sets come first, alone or gathered in one packet."""
    return packet[12] & 31 == 7 or (packet[12] & 31 == 24 and packet[15] & 31 == 7)


def cause(url):
    with closing(frames(url)) as stream, pytest.raises(SourceError) as failure:
        next(stream)
    return failure.value.phrase.code


@contextmanager
def watching(url, felt):
    reports = queue.Queue()
    camera = Camera(url, felt.zones, reports.put, reports.put, index_px=felt.index_range)
    camera.start()
    try:
        yield lambda: reports.get(timeout=60)
    finally:
        camera.stop()


@pytest.mark.slow
@pytest.mark.parametrize("name", ENCODERS)
def test_no_picture_is_damaged_by_a_late_join_or_by_lost_packets(server, play, name):
    numbers, dice, lost = play(ENCODERS[name]), random.Random(0), []

    def passes(packet):
        if drops := dice.random() < 0.02:
            lost.append(packet)
        return not drops

    seen = []
    with (
        rtsp_gate(server.port, passes=passes) as address,
        closing(frames(f"rtsp://{address}/felt")) as stream,
    ):
        while len(lost) < 12 or len(seen) < 30:
            seen.append(shown(next(stream)))
    assert sum(each not in numbers for each in seen) == 0


@pytest.mark.slow
def test_a_picture_is_handed_over_as_soon_as_the_next_begins(server, play, monkeypatch):
    """The gate lets one picture through for each that is taken, so any that is held back hangs."""
    monkeypatch.setattr(video, "TIMEOUT_SECONDS", 600)
    numbers, allowed, started = play(), threading.Semaphore(2), []

    def passes(packet):
        if not started and not begins_a_key_frame(packet):
            return False
        if not started or ends_a_picture(started[-1]):
            allowed.acquire()
        started.append(packet)
        return True

    with (
        rtsp_gate(server.port, passes=passes) as address,
        closing(frames(f"rtsp://{address}/felt")) as stream,
    ):
        seen = []
        for frame in itertools.islice(stream, 2 * GOP):
            seen.append(numbers[shown(frame)])
            allowed.release()
        allowed.release(100_000)
    assert seen == [(seen[0] + n) % COUNT for n in range(2 * GOP)]


@pytest.mark.slow
def test_a_decoder_that_has_fallen_behind_skips_to_the_newest_picture(server, play):
    numbers, sent = play(), threading.Semaphore(0)

    def passes(packet):
        if ends_a_picture(packet):
            sent.release()
        return True

    with (
        rtsp_gate(server.port, passes=passes) as address,
        closing(frames(f"rtsp://{address}/felt")) as stream,
    ):
        before = numbers[shown(next(stream))]
        for _ in range(8 * GOP):
            assert sent.acquire(timeout=30)
        assert (numbers[shown(next(stream))] - before) % COUNT > 2 * GOP


@pytest.mark.slow
def test_a_computer_that_cannot_keep_up_is_named(server, play, monkeypatch):
    play()
    monkeypatch.setattr(video, "STALE_SECONDS", 0.01)
    monkeypatch.setattr(video, "OVERLOADED_SECONDS", 0.1)
    decode = video._Decoder.decode
    monkeypatch.setattr(video._Decoder, "decode", lambda *args: time.sleep(0.04) or decode(*args))
    assert cause(server.url) == "camera-overloaded"


@pytest.mark.slow
def test_a_stream_without_key_frames_is_named(server, play, monkeypatch):
    play()
    monkeypatch.setattr(video, "KEY_FRAME_SECONDS", 0.5)

    def passes(packet):
        return (packet[13] if packet[12] & 31 == 28 else packet[12]) & 31 == 1

    with rtsp_gate(server.port, passes=passes) as address:
        assert cause(f"rtsp://{address}/felt") == "camera-no-key-frame"


def test_each_reason_for_having_no_stream_is_told_apart(server):
    assert cause(server.url.replace("felt", "idle")) == "camera-no-such-stream"
    assert cause(server.url.replace("felt", "wrong")) == "camera-request-failed"
    for scheme in "rtsp", "http":
        assert cause(f"{scheme}://{HOST}:{free_port()}/felt") == "camera-port-closed"
        assert cause(f"{scheme}://{HOST}:port/felt") == "camera-bad-url"


@pytest.mark.slow
def test_over_tls_the_certificate_must_be_trusted(tmp_path, monkeypatch):
    pem = tmp_path / "camera.pem"
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout - -out -"
    pem.write_bytes(subprocess.check_output([program("openssl"), *request.split()]))
    with RtspServer(certificate=pem) as server:
        server.publish(f"-re -f lavfi -i testsrc=size=64x48 {H264} -g 2")
        assert cause(server.tls_url) == "camera-unreachable"
        monkeypatch.setenv("SSL_CERT_FILE", str(pem))
        with closing(frames(server.tls_url)) as stream:
            assert next(stream).pixels.shape == (48, 64, 3)


@pytest.mark.slow
def test_a_path_with_only_sound_is_named(server):
    server.publish("-re -f lavfi -i sine -c:a aac")
    assert cause(server.url) == "camera-codec"


@pytest.mark.slow
def test_an_unknown_codec_is_named(server, play):
    play()
    with rtsp_gate(server.port, codec=b"SVAC") as address:
        assert cause(f"rtsp://{address}/felt") == "camera-codec"


@pytest.mark.slow
@pytest.mark.parametrize("scheme", ["rtsp", "http"])
def test_a_silent_server_is_reported_before_the_connection_is_given_up(scheme):
    with socket.create_server((HOST, 0)) as silent:
        url = f"{scheme}://{HOST}:{silent.getsockname()[1]}/felt"
        with watching(url, Felt()) as report, silent.accept()[0] as connection:
            assert report().fault.code == "camera-stalled"
            assert connection.recv(65536)
            with pytest.raises(BlockingIOError):
                connection.recv(1, socket.MSG_DONTWAIT)


@pytest.mark.slow
def test_the_wait_for_a_first_key_frame_is_no_fault_but_a_later_silence_is(server):
    felt, first, flowing = Felt(), [], threading.Event()
    felt.place("banker", "9H")
    flowing.set()

    def passes(packet):
        first.append(time.monotonic())
        key = (packet[13] if packet[12] & 31 == 28 else packet[12]) & 31 != 1
        return flowing.is_set() and not (key and time.monotonic() < first[0] + 4)

    with SimCamera(felt, fps=5) as camera, rtsp_gate(server.port, passes=passes) as address:
        server.publish(f"{filming(camera)} {H264} -g 5")
        with watching(f"rtsp://{address}/felt", felt) as report:
            assert report().state == "ok"
            assert report().cards == {"player": (), "banker": ("9H",)}
            flowing.clear()
            assert report().fault.code == "camera-stalled"
