import subprocess
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from tests.rigs.processes import COMMAND, running


@pytest.fixture
def start_setup(tmp_path):
    """Runs the real command on a config with the given text, or on none."""
    with ExitStack() as stack:

        def start(text=None):
            config, log = tmp_path / "config.toml", tmp_path / "setup.log"
            if text is not None:
                config.write_text(text)
            arguments, errors = ("setup", "--config", config, "--port", 0), stack.enter_context(log.open("w"))
            process = stack.enter_context(running(*COMMAND, *arguments, stdout=subprocess.PIPE, stderr=errors))
            address = stack.enter_context(process.stdout).readline().decode().strip()
            assert address, log.read_text()
            return SimpleNamespace(address=address, config=config, log=log, process=process)

        yield start
