from types import SimpleNamespace

import av
import numpy as np
import pytest

from edge_tracker import Frame, Track
from edge_tracker.counting import Counter, Layout, Line, Zone
from edge_tracker.drawing import Renderer, draw_layout
from edge_tracker.drawing.film import write_film
from edge_tracker.drawing.layout import LINE
from edge_tracker.drawing.tracks import Trails, colour_of
from edge_tracker.drawing.views import draw_view
from edge_tracker.sources.pictures import Converter
from edge_tracker.sources.video import VideoFile
from edge_tracker.tracking.inspection import Inspection, LayerPicture
from edge_tracker.tracking.track import Box

GREY = 100


def blank(width=640, height=480):
    return np.full((height, width, 3), GREY, np.uint8)


def frame_at(seconds, width=640, height=480):
    """From a source twice the size of its planes."""
    chroma = np.full((height // 2, width // 2), 128, np.uint8)
    return Frame(blank(width, height)[..., 0], chroma, chroma, seconds, (2 * width, 2 * height))


def sight(ellipse=None, heights=None):
    owners = np.zeros((120, 160), np.int32)
    owners[30:60, 100:110] = 7
    panes = [np.full((32, 16), level, np.uint8) for level in (250, 180, 20)]
    return Inspection(np.zeros((120, 160), np.uint8), owners, heights, {7: LayerPicture(*panes, ellipse)})


def renderer(seen, **layout):
    """A function from a frame and its tracks to the picture."""
    tracker = SimpleNamespace(shape=SimpleNamespace(anchor="feet"), view="ok", inspect=lambda: seen)
    images = []
    film = SimpleNamespace(canvas=Frame.to_bgr, add=lambda image, _: images.append(image))
    drawing = Renderer(tracker, Counter(Layout(**layout)), film)
    return lambda frame, tracks: drawing.add(frame, tracks) or images[-1]


def track(left=800):
    return Track(7, Box(left, 240, 80, 240), (0, 0))


def holds(image, x, y, colour):
    """Allowing for smoothed edges."""
    return np.abs(image[y - 1 : y + 2, x - 1 : x + 2].astype(int) - colour).max(axis=2).min() < 45


@pytest.mark.parametrize("points", [[(0.2, 0.5), (0.8, 0.5)], [(0.8, 0.5), (0.2, 0.5)], [(0.5, 0.8), (0.5, 0.2)]])
def test_the_arrow_points_the_way_that_is_counted_as_in(points):
    image = draw_layout(blank(), Layout(lines={"door": Line(points)}))
    [(dx, dy)] = [step for step in [(20, 0), (-20, 0), (0, 20), (0, -20)] if _is_arrow(image, *step)]
    counter = Counter(Layout(lines={"door": Line(points)}), "centre")
    for step in (-2, 2):
        counter.update([Track(1, Box(310 + step * dx, 230 + step * dy, 20, 20), (0, 0))], step + 2, (640, 480))
    assert counter.totals.of("door") == {"in": 1, "out": 0}


def _is_arrow(image, dx, dy):
    return holds(image, 320 + dx, 240 + dy, LINE) and not holds(image, 320 - dx, 240 - dy, LINE)


def test_zones_are_tinted_and_masks_darkened_and_the_rest_is_untouched():
    left, right = [(0, 0.2), (0.3, 0.2), (0.3, 0.8), (0, 0.8)], [(0.7, 0.2), (1, 0.2), (1, 0.8), (0.7, 0.8)]
    image = draw_layout(blank(), Layout({"sofa": Zone(left)}, masks={"tv": right}))
    assert image[240, 100, 0] > GREY > image[240, 540].max()
    assert (image[:, 250:400] == GREY).all()


def test_a_person_has_a_silhouette_a_box_a_fading_trail_and_an_inset_beside_the_picture():
    drawing = renderer(sight())
    for seconds, left in enumerate(range(0, 801, 160)):
        image = drawing(frame_at(seconds), [track(left)])
    assert image[180, 420].tolist() == pytest.approx(0.6 * GREY + 0.4 * np.array(colour_of(7)), abs=2)
    assert holds(image, 400, 180, colour_of(7))
    assert holds(image, 250, 240, colour_of(7))
    assert (image[240, 100] == GREY).all()
    assert image[50, [660, 692, 724], 0].tolist() == [250, 180, 20]
    assert (image[300:, :640] == GREY).all()


def test_a_vehicle_has_a_turned_ellipse():
    image = renderer(sight(ellipse=(400, 400, 200, 40, 45)))(frame_at(0), [track()])
    assert holds(image, 271, 271, colour_of(7))
    assert not holds(image, 271, 129, colour_of(7))


@pytest.mark.parametrize("size", [(32, 32), (32, 256), (256, 32), (1920, 1080)])
def test_long_names_and_boxes_out_of_view_fit_any_picture(size):
    name, whole = "Küche 台所 {0} " * 5, [(0, 0), (1, 0), (1, 1)]
    drawing = renderer(sight(), zones={name: Zone(whole)}, lines={name: Line(whole[::2])}, masks={name: whole})
    image = drawing(frame_at(0, *size), [track(-5000), track(5000)._replace(id=8, returning_of=3)])
    assert len(image) == size[1] and image.shape[1] > size[0] and image.shape[1] % 2 == 0
    assert (image[:, : size[0]] != GREY).any()


def test_the_heights_view_draws_figures_of_the_learned_height():
    def tallest(share):
        seen = sight(heights=np.full((120, 160), share, np.float32))
        rows = np.flatnonzero((draw_view("heights", frame_at(0), [], seen, Trails("feet"))[:, :45] > 200).any((1, 2)))
        return np.ptp(rows) / 540

    assert [tallest(0.1), tallest(0.25)] == pytest.approx([0.1, 0.25], abs=0.015)


def test_a_line_is_drawn_through_its_bends():
    image = draw_layout(blank(), Layout(lines={"door": Line([(0.25, 0.25), (0.25, 0.75), (0.75, 0.75)])}))
    assert holds(image, 160, 240, LINE) and holds(image, 400, 360, LINE) and not holds(image, 320, 240, LINE)


def test_drawing_on_a_canvas_leaves_the_sources_picture_alone(tmp_path):
    picture = av.VideoFrame.from_ndarray(blank(70, 48), "bgr24")  # a width that FFmpeg pads
    with write_film(tmp_path / "film.mp4", 10) as film:
        film.add(
            draw_layout(film.canvas(Converter().convert(picture, 0)), Layout(masks={"all": [(0, 0), (1, 0), (1, 1)]})),
            0,
        )
    assert (picture.to_ndarray() == GREY).all()


def test_a_large_fast_video_is_filmed_smaller_and_at_half_its_rate_in_its_own_colours(tmp_path):
    picture, converter = av.VideoFrame.from_ndarray(np.full((720, 1280, 3), LINE, np.uint8), "bgr24"), Converter(90)
    with write_film(tmp_path / "film.mp4", 30) as film:
        for number in range(6):
            if (image := film.canvas(converter.convert(picture, number / 30))) is not None:
                film.add(image, number / 30)
    with VideoFile(tmp_path / "film.mp4") as video:
        frames = list(video)
    assert [frame.seconds for frame in frames] == pytest.approx([0, 1 / 15, 2 / 15], abs=0.002)
    assert frames[0].size == (310, 554) and frames[0].to_bgr()[50, 50].tolist() == pytest.approx(LINE, abs=5)
