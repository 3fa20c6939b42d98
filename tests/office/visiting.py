"""The office's staff, and its web server as a program uses it."""

import http.client
import json
from contextlib import closing
from urllib.parse import urlsplit

from websockets.sync.client import connect

from croupier.office.staff_file import OfficeStaffFile

PIN = "13572468"
PATIENCE_SECONDS = 30


def staff_of(office):
    return OfficeStaffFile(office.folder / "floor-staff.db")


class Visitor:
    def __init__(self, office, source="127.0.0.1"):
        self.office, self.source, self.headers = office, source, {}

    @classmethod
    def hired(cls, office, name, role="manager"):
        staff_of(office).add(name, role, PIN)
        visitor = cls(office)
        assert visitor.sign_in(name).status == 200
        return visitor

    @property
    def address(self):
        return urlsplit(self.office.addresses["office"]).netloc

    def ask(self, method, path, fields=None, **headers):
        options = {"timeout": PATIENCE_SECONDS, "source_address": (self.source, 0)}
        with closing(http.client.HTTPConnection(self.address, **options)) as connection:
            headers = {"Content-Type": "application/json", **self.headers, **headers}
            connection.request(method, path, fields and json.dumps(fields), headers)
            response = connection.getresponse()
            response.body = response.read()
        if response.body and "json" in response.headers.get("Content-Type", ""):
            response.json = json.loads(response.body)
        return response

    def get(self, path):
        response = self.ask("GET", path)
        assert response.status == 200, response.body
        return response.json

    def refusal(self, method, path, fields=None):
        response = self.ask(method, path, fields)
        return response.status, response.json["error"]["message"]

    def sign_in(self, name, pin=PIN):
        response = self.ask("POST", "/api/sign-in", {"staff": name, "pin": pin})
        if response.status == 200:
            self.headers["Cookie"] = response.headers["Set-Cookie"].partition(";")[0]
        return response

    def dial(self):
        url = f"ws://{self.address}/socket"
        return connect(url, additional_headers=self.headers, proxy=None, close_timeout=1)
