import pytest

from edge_tracker.kernels.body import Body
from edge_tracker.kernels.picture import Picture
from edge_tracker.tracking import existence
from edge_tracker.tracking.detection.matching import match
from edge_tracker.tracking.detection.network import Detection
from edge_tracker.tracking.existence import Verdict
from edge_tracker.tracking.identity import Identities
from edge_tracker.tracking.layers.fitting import Fitter
from edge_tracker.tracking.layers.perspective import Perspective
from edge_tracker.tracking.layers.shapes import ShapeModel

FITTER = Fitter(ShapeModel.load("upright"), Picture(216, 288), Perspective(216))
SEEN = Verdict(detected=True, person=1.5, other=-4, pixels=80, news=1, presumed=0, liveliness=0.5, part=0)
MISSED = SEEN._replace(detected=False, person=-4)


def after(*verdicts, layer=None):
    layer = layer or FITTER.start(Body(FITTER.poses[0], 140, 100, 80), [], 0)
    for verdict in verdicts:
        existence.hear(layer, verdict, FITTER.traits)
    return layer


def track():
    layer = after(*[SEEN] * 4)
    layer.id = 1
    return layer


def test_the_same_answer_about_an_unchanged_picture_adds_nothing():
    assert after(SEEN, *[SEEN._replace(news=0)] * 9).belief.log_odds == after(SEEN).belief.log_odds


def test_an_animal_counts_against():
    assert after(SEEN._replace(other=2)).belief.log_odds < 0


def test_misses_do_not_end_someone_who_was_seen_arriving_and_keeps_still():
    assert not existence.has_ended(after(*[MISSED] * 3000, layer=track()))


@pytest.mark.parametrize("cause", ["someone walked out of it", "it rolled away"])
def test_misses_end_what_a_person_has_left_behind(cause):
    layer = track()
    if cause == "it rolled away":
        layer.body.x, layer.pace = 280, 0.7
    else:
        existence.part(layer)
    assert existence.has_ended(after(*[MISSED] * 15, layer=layer))
    identities = Identities()
    identities.retire(layer, (0, 0, 288, 216))
    identities.forget(60)
    assert identities.ended == {1: "rejected"}


def test_many_lukewarm_answers_about_a_figure_in_the_background_confirm_nobody():
    figure = after()
    existence.presume(figure)
    lukewarm = SEEN._replace(person=-0.1, presumed=1, liveliness=0.2)
    assert 0 < after(*[lukewarm] * 50, layer=figure).belief.log_odds < existence.CONFIRMS


@pytest.mark.parametrize(("height", "ended"), [(80, True), (300, False)])
def test_a_tenth_of_a_very_large_layer_is_still_in_view(height, ended):
    layer = track()
    layer.body.height, layer.fit.in_view = height, 0.1
    assert existence.has_ended(layer) == ended


def test_a_detection_of_a_tracks_head_goes_to_no_other_layer():
    whole, head = track(), FITTER.start(Body(FITTER.poses[0], 140, 75, 30), [], 0)
    head.id, found = 2, Detection((*head.box[:2], head.box[2] + 6, head.box[3] - 4), 1, -4, -2)
    assert match({head: head.box}, [found]) == {head: found}
    assert head not in match({whole: whole.box, head: head.box}, [found])
