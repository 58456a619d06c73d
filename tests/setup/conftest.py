import shutil
import subprocess
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from playwright.sync_api import sync_playwright

from edge_tracker.scenes import lobby
from tests.rigs.processes import COMMAND, running
from tests.rigs.videos import film
from tests.setup.hands import DESKTOP


@pytest.fixture
def start_setup(tmp_path):
    """Runs the real command on a config with the given text, or on none."""
    with ExitStack() as stack:

        def start(text=None, *options, command=COMMAND):
            config, log = tmp_path / "config.toml", tmp_path / "setup.log"
            if text is not None:
                config.write_text(text)
            arguments, errors = ("setup", "--config", config, "--port", 0, *options), stack.enter_context(log.open("w"))
            process = stack.enter_context(running(*command, *arguments, stdout=subprocess.PIPE, stderr=errors))
            address = stack.enter_context(process.stdout).readline().decode().strip()
            assert address, log.read_text()
            return SimpleNamespace(address=address, config=config, log=log, process=process)

        yield start


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium")
    assert program, "chromium is not installed; `make test` installs it"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser):
    """Any script error, or any request to another address, fails the test."""
    faults = []

    def open_page(setup, device=DESKTOP):
        page = browser.new_page(**device)
        page.on("pageerror", faults.append)
        page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
        page.on("request", lambda sent: sent.url.startswith((setup.address, "blob:")) or faults.append(sent.url))
        page.goto(setup.address)
        return page

    yield open_page
    for context in browser.contexts:
        context.close()
    assert faults == []


@pytest.fixture
def camera(walk_video):
    return f'[camera]\nsource = "{walk_video}"\n'


@pytest.fixture(scope="session")
def still_camera(tmp_path_factory):
    """It costs far less than a walk."""
    video = film(tmp_path_factory.mktemp("videos") / "still.mp4", [lobby().shot(0).image] * 9, fps=3)
    return f'[camera]\nsource = "{video}"\n'
