"""Real Firefox, driven by Marionette: JSON messages, each after its length and a colon."""

import json
import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager

PATIENCE = 300  # Seconds. Only compiling on first use ever comes near it.
# Without these, Firefox calls its maker's servers at every start.
QUIET = {
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "datareporting.policy.dataSubmissionEnabled": False,
    "browser.region.network.url": "",
    "dom.push.connection.enabled": False,
}


def find_firefox():
    """The program that KNIGHTSTOUR_FIREFOX names, else `firefox-esr` on the PATH, else None."""
    return shutil.which(os.environ.get("KNIGHTSTOUR_FIREFOX") or "firefox-esr")


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return result


class Firefox:
    def __init__(self, stream):
        self._stream = stream
        self._receive()  # Its greeting.
        self._call("NewSession", timeouts={"implicit": PATIENCE * 1000})

    def _receive(self):
        length = b"".join(iter(lambda: self._stream.read(1).strip(b":"), b""))
        return json.loads(self._stream.read(int(length)))

    def _call(self, command, **parameters):
        message = json.dumps([0, 0, f"WebDriver:{command}", parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._receive()
        assert error is None, error
        return result

    def go_to(self, address):
        self._call("Navigate", url=address)

    def find(self, xpath):
        """The element, once it is there."""
        [element] = self._call("FindElement", using="xpath", value=xpath)["value"].values()
        return element

    def click(self, xpath):
        self._call("ElementClick", id=self.find(xpath))

    def press(self, name):
        self.click(f'//button[normalize-space()="{name}" or @aria-label="{name}"][not(@disabled)]')

    def click_square(self, name):
        self.click(f'//*[@role="gridcell"][starts-with(@aria-label, "{name}")]')

    def says(self, words):
        self.find(f'//*[@role="status"][contains(., "{words}")]')


@contextmanager
def firefox(folder):
    """The folder takes the profile and the downloads."""
    own = {"marionette.port": 0, "browser.download.folderList": 2, "browser.download.dir": str(folder)}
    lines = [
        f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in (QUIET | own).items()
    ]
    (folder / "user.js").write_text("".join(lines))
    command = [find_firefox(), "--headless", "--marionette", "--no-remote", "--profile", folder]
    environment = os.environ | {"HOME": str(folder), "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        try:
            announced = folder / "MarionetteActivePort"
            port = int(eventually(lambda: announced.exists() and announced.read_text()))
            with (
                socket.create_connection(("127.0.0.1", port), 2 * PATIENCE) as link,
                link.makefile("rwb") as stream,
            ):
                yield Firefox(stream)
        finally:
            process.terminate()
