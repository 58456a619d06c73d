"""What `make test-rigs` installs, and the examples in the docs."""

import re

from tests.rigs.processes import ROOT

RIGS = ROOT / ".rigs"


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)
