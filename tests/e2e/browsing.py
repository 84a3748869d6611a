"""Drives the page in Chromium, as a player would."""

import os
import shutil
from urllib.parse import parse_qsl

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By

from harness import PATIENCE

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-dev-shm-usage",
    "--hide-scrollbars",
]

# Polling inside the page costs far less than polling through the driver.
WAIT_FOR = """
const [selector, text, done] = arguments;
(function look() {
    const found = [...document.querySelectorAll(selector)].find(e => e.textContent.includes(text));
    if (found) done(found.textContent);
    else setTimeout(look, 20);
})();
"""


class Browser:
    def __init__(self, profile):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
        for flag in [*FLAGS, *as_root, f"--user-data-dir={profile}"]:
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        service = Service(shutil.which("chromedriver"))
        self.driver = webdriver.Chrome(service=service, options=options)
        self.driver.set_script_timeout(PATIENCE)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.driver.quit()

    def emulate(self, width=1100, height=800, scheme="light", motion="reduce"):
        metrics = dict(width=width, height=height, deviceScaleFactor=1, mobile=False)
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        wishes = {"prefers-color-scheme": scheme, "prefers-reduced-motion": motion}
        features = [dict(name=name, value=value) for name, value in wishes.items()]
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})

    def open(self, url):
        """Loads the page afresh, and waits for its game or its tables."""
        self.driver.get("about:blank")  # a page that is still running may rewrite its address
        self.driver.get(url)
        self.wait_for("main > section:not([hidden], [inert]) .headline p:not(:empty)")

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def each(self, selector, expression="e.textContent"):
        """Evaluates `expression` for each element `e` that matches."""
        script = f"return [...document.querySelectorAll(arguments[0])].map(e => {expression})"
        return self.run(script, selector)

    def text(self, selector):
        return " ".join(self.each(selector))

    def wait_for(self, selector, text=""):
        """Returns the text of what matches, once it includes `text`."""
        return self.driver.execute_async_script(WAIT_FOR, selector, text)

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def click(self, selector):
        self.find(selector).click()

    def press(self, *keys):
        webdriver.ActionChains(self.driver).send_keys(*keys).perform()

    def drag(self, source, target):
        actions = webdriver.ActionChains(self.driver, duration=0)
        actions.drag_and_drop(self.find(source), self.find(target)).perform()

    def choose(self, selector, label):
        path = f".//option[starts-with(., '{label}')]"
        self.find(selector).find_element(By.XPATH, path).click()

    def submit(self, **fields):
        """Fills in the open dialog, and sends it."""
        for name, value in fields.items():
            field = self.find(f"dialog[open] [name={name}]")
            self.run("arguments[0].value = arguments[1]", field, value)
        self.click("dialog[open] .primary")

    def address(self):
        """The parameters in the page's address."""
        return dict(parse_qsl(self.run("return location.hash").partition("?")[2]))

    def console(self):
        """What has been logged since the last call."""
        return [entry["message"] for entry in self.driver.get_log("browser")]
