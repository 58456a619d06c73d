"""No change may make the drawn scenes worse than their stored scores."""

import json

import pytest

from tests.situations.scores import SCENES, STORED, score

SLACK = {"missed": 3, "false": 3, "id_switches": 2}
"""Another CPU or OpenCV rounds differently."""


@pytest.mark.parametrize("name", SCENES)
def test_a_drawn_scene_scores_as_well_as_before(name):
    stored, found = json.loads(STORED.read_text())[name], score(name)
    assert all(found[measure] <= stored[measure] + slack for measure, slack in SLACK.items()), f"{found}, was {stored}"
