"""Drives headless Chromium through its WebDriver, for the tests of pages."""

import json
import os
import re
import subprocess
import tempfile
from base64 import b64decode
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path

from tests.support import program

FLAGS = [
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update", "--disable-dev-shm-usage"),
]
KEYS = {"Left": "\ue012", "Right": "\ue014", "Home": "\ue011", "End": "\ue010"}
UNTIL = """
const done = arguments[arguments.length - 1];
(function look() { (%s) ? done(performance.now()) : setTimeout(look, 2); })();
"""


class Browser:
    def __init__(self, port, profile):
        self._port, self._session = port, ""
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0
        flags = [*FLAGS, f"--user-data-dir={profile}", *["--no-sandbox"] * is_root]
        options = {
            "goog:chromeOptions": {"binary": program("chromium"), "args": flags},
            "goog:loggingPrefs": {"browser": "ALL"},
        }
        opened = self.call("", capabilities={"alwaysMatch": options})
        self._session = f"/{opened['sessionId']}"

    def call(self, path, method="POST", **values):
        connection = HTTPConnection("127.0.0.1", self._port, timeout=300)
        body = json.dumps(values) if method == "POST" else None
        connection.request(method, f"/session{self._session}{path}", body)
        answer = connection.getresponse()
        value = json.load(answer)["value"]
        connection.close()
        assert answer.status == 200, value
        return value

    def open(self, path, width=1200, height=900):
        """Load a report, and return the milliseconds until its first game was on the board."""
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": width < 600}
        self.call("/goog/cdp/execute", cmd="Emulation.setDeviceMetricsOverride", params=size)
        self.call("/url", url="about:blank")
        self.call("/url", url=Path(path).absolute().as_uri())
        return self.until("!window.viewer || viewer.dataset.game")

    def value(self, expression):
        return self.call("/execute/sync", script=f"return {expression}", args=[])

    def until(self, condition):
        return self.call("/execute/async", script=UNTIL % condition, args=[])

    def press(self, *keys):
        strokes = [
            {"type": kind, "value": KEYS.get(key, key)}
            for key in keys
            for kind in ("keyDown", "keyUp")
        ]
        self.call("/actions", actions=[{"type": "key", "id": "keys", "actions": strokes}])

    def click(self, selector):
        [element] = self.call("/element", using="css selector", value=selector).values()
        self.call(f"/element/{element}/click")

    def errors(self):
        """List what went wrong since the last call: a script's error, or a refused request."""
        return [each["message"] for each in self.call("/se/log", type="browser")]

    def save_picture(self, path):
        height = self.value("document.documentElement.scrollHeight")
        clip = {"x": 0, "y": 0, "width": self.value("innerWidth"), "height": height, "scale": 1}
        params = {"captureBeyondViewport": True, "clip": clip}
        taken = self.call("/goog/cdp/execute", cmd="Page.captureScreenshot", params=params)
        Path(path).write_bytes(b64decode(taken["data"]))


@contextmanager
def chromium():
    """Start a browser, or skip the test where there is none."""
    command = [program("chromedriver"), "--port=0"]
    program("chromium")
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile,
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as driver,
    ):
        try:
            ports = (re.search(r"successfully on port (\d+)", line) for line in driver.stdout)
            browser = Browser(int(next(filter(None, ports))[1]), profile)
            try:
                yield browser
            finally:
                browser.call("", "DELETE")
        finally:
            driver.terminate()
