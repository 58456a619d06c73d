from types import SimpleNamespace

import pytest

from edge_tracker.tracking.neighbours import is_limb


@pytest.mark.parametrize(("usual_size", "score", "limb"), [(True, 4, False), (False, 4, True), (True, 1, True)])
def test_beside_a_near_person_only_a_good_figure_of_the_usual_size_is_someone_else(usual_size, score, limb):
    near = SimpleNamespace(box=(100, 20, 160, 200), score=4, body=SimpleNamespace(height=180))
    far = SimpleNamespace(box=(165, 60, 185, 120), score=score, usual_size=usual_size)
    assert is_limb(far, [near]) == limb
