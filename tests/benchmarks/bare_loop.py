"""The least that any controller must do for a card: read it, commit it, publish it."""

import socket
import sqlite3
import sys

import paho.mqtt.client as paho
import serial

FRAME_BYTES = 8

if __name__ == "__main__":
    port, database, broker_port = sys.argv[1:]
    db = sqlite3.connect(database, isolation_level=None)
    db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE t (raw)")
    client = paho.Client(paho.CallbackAPIVersion.VERSION2)
    client.connect("127.0.0.1", int(broker_port))
    client.socket().setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    client.loop_start()
    line = serial.Serial(port)
    client.publish("bare", "ready", qos=1)
    while frame := line.read(FRAME_BYTES):
        db.execute("INSERT INTO t VALUES (?)", (frame,))
        client.publish("bare", frame.hex(), qos=1)
