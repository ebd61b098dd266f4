"""Drives a headless Chromium through its DevTools protocol, over a pipe, with real keys and clicks."""

import atexit
import base64
import contextlib
import functools
import json
import os
import select
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = [
    "--headless",
    "--remote-debugging-pipe",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-dev-shm-usage",
    "--disable-features=BackForwardCache",  # So Back always loads a page anew, which is the harder case.
    *(["--no-sandbox"] if os.geteuid() == 0 else []),  # It does not start as root otherwise.
]
PATIENCE = 120  # Seconds. Only a failure waits this long.
KEY_CODES = {"Backspace": 8, "Tab": 9, "Enter": 13, "End": 35, "ArrowUp": 38, "ArrowDown": 40}


class Browser:
    def __init__(self):
        self.home = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.downloads = Path(self.home.name, "downloads")
        # Chromium reads commands from descriptor 3 and answers on 4.
        redirect = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh"]
        self.process = subprocess.Popen(
            [*redirect, CHROMIUM, *FLAGS, f"--user-data-dir={self.home.name}/profile", "about:blank"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self.unread, self.messages, self.last_id, self.session = b"", [], 0, {}
        self.errors = []  # What the pages' scripts have thrown, and what their policies have forbidden.
        self.requests = []  # The addresses that the pages and their frames have asked for.
        self.call(
            "Browser.setDownloadBehavior",
            behavior="allowAndName",
            downloadPath=str(self.downloads),
            eventsEnabled=True,
        )
        tab = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **tab)
        # A sandboxed frame has a process and a session of its own. It waits until it is being watched.
        self.call("Target.setAutoAttach", autoAttach=True, waitForDebuggerOnStart=True, flatten=True)

    def close(self):
        try:
            self.process.communicate(timeout=PATIENCE)  # Chromium quits when the pipe closes.
        finally:
            self.process.kill()
            self.home.cleanup()

    def receive(self, is_wanted):
        """Takes the first wanted answer or event, and keeps the others."""
        while not (message := next(filter(is_wanted, self.messages), None)):
            is_ready = select.select([self.process.stdout], [], [], PATIENCE)[0]
            data = os.read(self.process.stdout.fileno(), 1 << 20) if is_ready else b""
            if not data:
                raise RuntimeError("Chromium does not answer")
            *whole, self.unread = (self.unread + data).split(b"\0")
            for arrived in map(json.loads, whole):
                self.take_note(arrived)
        self.messages.remove(message)
        return message

    def take_note(self, message):
        match message.get("method"), message.get("params"):
            case ("Runtime.exceptionThrown", _) | ("Log.entryAdded", {"entry": {"source": "security"}}):
                self.errors.append(message)
            case "Network.requestWillBeSent", {"request": {"url": url}}:
                self.requests.append(url)
            case "Target.attachedToTarget", {"sessionId": session_id}:
                session = {"sessionId": session_id}
                for domain in ("Page", "Runtime", "Log", "Network"):
                    self.send(session, f"{domain}.enable")
                self.send(session, "Emulation.setFocusEmulationEnabled", enabled=True)
                self.send(session, "Runtime.runIfWaitingForDebugger")
                self.messages.append(message)
            case _:
                self.messages.append(message)

    def send(self, session, method, **parameters):
        """Returns the number that the answer will have."""
        self.last_id += 1
        command = {"id": self.last_id, "method": method, "params": parameters, **session}
        self.process.stdin.write(json.dumps(command).encode() + b"\0")
        self.process.stdin.flush()
        return self.last_id

    def call(self, method, **parameters):
        number = self.send(self.session, method, **parameters)
        answer = self.receive(lambda message: message.get("id") == number)
        if "error" in answer:
            raise RuntimeError(f"{method}: {answer['error']}")
        return answer["result"]

    def event(self, name):
        return self.receive(lambda message: message.get("method") == name)["params"]

    @contextlib.contextmanager
    def inside(self, kind, url):
        """Drives the "iframe", or the other "page", that has this address. Such a page is then closed."""
        deadline = time.monotonic() + PATIENCE
        while not (
            found := [
                target["targetId"]
                for target in self.call("Target.getTargets")["targetInfos"]
                if (target["type"], target["url"].partition("#")[0]) == (kind, url)
            ]
        ):
            assert time.monotonic() < deadline, f"no {kind} has {url}"
            time.sleep(0.02)
        outer, self.session = (
            self.session,
            self.call("Target.attachToTarget", targetId=found[0], flatten=True),
        )
        try:
            self.wait_until(
                f"location.href.startsWith({json.dumps(url)}) && document.readyState == 'complete'"
            )
            self.evaluate("new Promise(requestAnimationFrame)")
            yield
        finally:
            self.session = outer
            if kind == "page":
                self.call("Target.closeTarget", targetId=found[0])

    def evaluate(self, expression):
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        if "exceptionDetails" in answer:
            raise AssertionError(f"{expression}: {answer['result'].get('description')}")
        return answer["result"].get("value")

    def wait_until(self, expression):
        deadline = time.monotonic() + PATIENCE
        while not self.evaluate(expression):
            if time.monotonic() > deadline:
                raise AssertionError(f"never true: {expression}")
            time.sleep(0.02)

    def load(self, method, **parameters):
        """Calls a method that loads a document, and waits until that is whole."""
        self.messages.clear()
        self.call(method, **parameters)
        own_load = {"method": "Page.loadEventFired", **self.session}  # Not that of a frame.
        self.receive(lambda message: own_load.items() <= message.items())
        self.evaluate("new Promise(requestAnimationFrame)")  # A page takes no input before it is drawn.

    def open(self, path, fragment="", width=1400):
        self.resize(width)
        # An address that differed only in its fragment would not load the page anew.
        self.load("Page.navigate", url=f"{path.as_uri()}?{self.last_id}{fragment}")

    def leave_and_come_back(self):
        history = self.call("Page.getNavigationHistory")
        self.load("Page.navigate", url="about:blank")
        self.load("Page.navigateToHistoryEntry", entryId=history["entries"][history["currentIndex"]]["id"])

    def follow(self, statement):
        """Runs a statement that changes the address's fragment, and waits until the page has seen that."""
        self.evaluate(
            f"new Promise((done) => {{ addEventListener('hashchange', () => done()); {statement} }})"
        )

    def resize(self, width):
        self.call(
            "Emulation.setDeviceMetricsOverride", width=width, height=900, deviceScaleFactor=1, mobile=False
        )
        # Pages hear of a new size just before they draw a frame.
        self.wait_until(f"new Promise(requestAnimationFrame).then(() => innerWidth == {width})")

    def each(self, selector, expression):
        """Returns the value of an expression in `node` for each element that is laid out."""
        nodes = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.evaluate(f"{nodes}.filter((n) => n.checkVisibility()).map((node) => {expression})")

    def texts(self, selector):
        return self.each(selector, "node.textContent")

    def first(self, selector, expression):
        node = f"document.querySelector({json.dumps(selector)})"
        return self.evaluate(f"((node) => {expression})({node})")

    def drag(self, selector, start, end):
        """Moves the pressed mouse between two shares of an element's width."""
        box = self.first(
            selector, "(node.scrollIntoView({block: 'center'}), node.getBoundingClientRect().toJSON())"
        )
        for kind, share in [("mousePressed", start), ("mouseMoved", end), ("mouseReleased", end)]:
            place = {"x": box["x"] + share * box["width"], "y": box["y"] + box["height"] / 2}
            if kind != "mouseMoved" or start != end:
                self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **place)

    def click(self, selector):
        self.drag(selector, 0.5, 0.5)

    def press(self, key):
        fields = {"key": key, "windowsVirtualKeyCode": KEY_CODES[key]}
        self.call("Input.dispatchKeyEvent", type="keyDown", text="\r" if key == "Enter" else "", **fields)
        self.call("Input.dispatchKeyEvent", type="keyUp", **fields)

    def type(self, selector, text):
        """Replaces what is in a box."""
        self.first(selector, "(node.focus(), node.select())")
        if text:
            self.call("Input.insertText", text=text)
        else:
            self.press("Backspace")

    def download(self, selector):
        """Clicks a button, and returns the name and the text of the file that it gives."""
        self.click(selector)
        file = self.event("Browser.downloadWillBegin")
        while (state := self.event("Browser.downloadProgress")["state"]) == "inProgress":
            pass
        if state != "completed":
            raise AssertionError(f"the download was {state}")
        return file["suggestedFilename"], (self.downloads / file["guid"]).read_bytes().decode()

    def pdf(self, landscape):
        return base64.b64decode(self.call("Page.printToPDF", landscape=landscape)["data"])


@functools.cache
def shared_browser():
    browser = Browser()
    atexit.register(browser.close)
    return browser
