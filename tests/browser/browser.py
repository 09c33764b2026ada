"""Drives headless Chromium as a person would. Every step waits until it can be taken."""

from __future__ import annotations

import os
import shutil
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from selenium import webdriver
from selenium.common import exceptions
from selenium.webdriver import ActionChains
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.remote.webelement import WebElement
from selenium.webdriver.support.select import Select

PATIENCE = 240  # seconds; only a failing test waits this long
DESKTOP, PHONE = (1360, 900), (390, 844)
SWITCHES = ["--headless=new", "--disable-background-networking", "--disable-component-update",
            "--disable-sync", "--disable-quic", "--no-first-run", "--disable-gpu",
            "--disable-dev-shm-usage", "--no-proxy-server", "--hide-scrollbars"]
REDRAWN = (exceptions.StaleElementReferenceException, exceptions.ElementClickInterceptedException,
           exceptions.ElementNotInteractableException, exceptions.NoSuchElementException)
T = TypeVar("T")

# What a person can reach: the visible part of the topmost dialog, or else of the page.
REACHABLE = """
    const scope = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document;
    const found = [...scope.querySelectorAll(arguments[0])].filter((e) => e.checkVisibility());
"""


class Browser:
    def __init__(self) -> None:
        chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
        assert chromium and driver, "install chromium and chromium-driver"
        options = webdriver.ChromeOptions()
        options.binary_location = chromium
        for switch in SWITCHES + ["--no-sandbox"] * (os.geteuid() == 0):
            options.add_argument(switch)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        self.driver = webdriver.Chrome(service=Service(driver), options=options)
        self.reset()

    def __enter__(self) -> Browser:
        return self

    def __exit__(self, *_: object) -> None:
        self.driver.quit()

    def reset(self) -> None:
        if self.driver.current_url.startswith("http://127."):
            self.run("localStorage.clear(); sessionStorage.clear()")
        self.driver.get("about:blank")
        self.resize(*DESKTOP)
        self.prefer("light")

    def command(self, name: str, **parameters: Any) -> Any:
        return self.driver.execute_cdp_cmd(name, parameters)

    def resize(self, width: int, height: int) -> None:
        self.command("Emulation.setDeviceMetricsOverride", width=width, height=height,
                     deviceScaleFactor=1, mobile=False)

    def prefer(self, theme: str) -> None:
        """Sets the system's theme."""
        self.command("Emulation.setEmulatedMedia",
                     features=[{"name": "prefers-color-scheme", "value": theme}])

    def run(self, script: str, *arguments: Any) -> Any:
        return self.driver.execute_script(script, *arguments)

    def errors(self) -> list[str]:
        """The console's errors and warnings since the last call."""
        return [entry["message"] for entry in self.driver.get_log("browser")
                if entry["level"] in ("SEVERE", "WARNING")]

    def expect_refusal(self, text: str) -> None:
        """Chromium logs each failed request. Insists that those, with this text, are all it has."""
        errors = self.until(self.errors, "a failed request")
        assert all(text in error and "Failed to load resource" in error for error in errors), errors

    def until(self, condition: Callable[[], T], what: str = "the condition") -> T:
        deadline = time.monotonic() + PATIENCE
        while True:
            try:
                if result := condition():
                    return result
            except REDRAWN:
                pass
            assert time.monotonic() < deadline, \
                f"gave up waiting for {what}; the page says:\n{self.texts('body')}"
            time.sleep(0.02)

    def open(self, url: str) -> None:
        """Loads the page afresh, as a shared link does."""
        self.driver.get("about:blank")
        self.driver.get(url)
        self.settle()

    def settle(self) -> None:
        self.until(lambda: self.run("return document.querySelector('main').ariaBusy === 'false'"),
                   "the view to load")

    @property
    def address(self) -> str:
        return self.run("return location.hash")

    def all(self, selector: str) -> list[WebElement]:
        return self.run(REACHABLE + "return found", selector)

    def find(self, selector: str) -> WebElement:
        return self.until(lambda: self.all(selector), selector)[0]

    def texts(self, selector: str) -> list[str]:
        """The text of each element, with single spaces."""
        texts = self.run("return [...document.querySelectorAll(arguments[0])]"
                         ".filter((e) => e.checkVisibility()).map((e) => e.innerText)", selector)
        return [" ".join(text.split()) for text in texts]

    def see(self, text: str, selector: str = "body") -> str:
        """Waits for an element that has this text, and gives the whole of its text."""
        return self.until(lambda: [whole for whole in self.texts(selector) if text in whole],
                          f"{text!r} in {selector}")[0]

    def count(self, selector: str, number: int) -> None:
        self.until(lambda: len(self.all(selector)) == number, f"{number} of {selector}")

    def _click(self, find: Callable[[], WebElement | None], what: str) -> None:
        def attempt() -> bool:
            if element := find():
                self.run("arguments[0].scrollIntoView({block: 'center'})", element)
                element.click()
            return bool(element)
        self.until(attempt, what)

    def click(self, selector: str) -> None:
        self._click(lambda: self.run(REACHABLE + "return found[0]", selector), selector)

    def press(self, name: str) -> None:
        """Clicks the button or link that a screen reader would call so."""
        script = REACHABLE + """return found.find((e) =>
            !e.disabled && (e.ariaLabel ?? e.textContent.trim()) === arguments[1])"""
        self._click(lambda: self.run(script, "a, button", name), f"the control {name!r}")

    def type(self, selector: str, text: str) -> None:
        field = self.find(selector)
        field.clear()
        field.send_keys(text)

    def keys(self, *keys: str) -> None:
        ActionChains(self.driver).send_keys(*keys).perform()

    def choose(self, selector: str, value: str) -> None:
        self.until(lambda: Select(self.find(selector)).select_by_value(value) or True, value)

    def upload(self, input_id: str, *paths: Path) -> None:
        """Answers a file chooser."""
        self.driver.find_element("id", input_id).send_keys("\n".join(map(str, paths)))

    def drop(self, *paths: Path) -> None:
        """Drags files or folders from the disk on to the drop zone."""
        box = self.find(".dropzone").rect
        data = {"items": [], "files": [str(path) for path in paths], "dragOperationsMask": 1}
        for kind in ("dragEnter", "dragOver", "drop"):
            self.command("Input.dispatchDragEvent", type=kind, x=box["x"] + 10, y=box["y"] + 10,
                         data=data)

    def chart(self, title: str) -> dict[str, list[Any]]:
        """The data that a chart has drawn, by series."""
        return dict(self.run("return Chart.getChart(arguments[0]).data.datasets"
                             ".map(({label, data}) => [label, data])", self.canvas(title)))

    def canvas(self, title: str) -> WebElement:
        return self.find(f'canvas[aria-label*="{title}"]')

    def pick(self, title: str, series: int, index: int) -> None:
        """Clicks a chart's point or bar."""
        x, y = self.run("""
            const [canvas, series, index] = arguments;
            canvas.scrollIntoView({block: "center"});
            const box = canvas.getBoundingClientRect();
            const mark = Chart.getChart(canvas).getDatasetMeta(series).data[index];
            const {x, y} = mark.getCenterPoint();
            return [box.x + x, box.y + y]""", self.canvas(title), series, index)
        for kind in ("mousePressed", "mouseReleased"):
            self.command("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left",
                         clickCount=1)
