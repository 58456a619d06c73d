import cv2
import pytest

from edge_tracker.scenes import Person, Route, Scene

evaluate = pytest.importorskip("tools.evaluate", reason="`make test` installs TrackEval", exc_type=ModuleNotFoundError)


def sequence(folder, length, truth):
    (folder / "gt").mkdir(parents=True)
    (folder / "gt" / "gt.txt").write_text("".join(f"{row}\n" for row in truth))
    (folder / "seqinfo.ini").write_text(f"[Sequence]\nimDir=img1\nframeRate=10\nseqLength={length}\nimExt=.jpg\n")
    return folder


@pytest.mark.parametrize(
    ("person", "reflection", "mota"), [("1,1,1", "0,12,1", "90.0"), ("1,-1,-1,-1", "0,-1,-1,-1", "-10.0")]
)
def test_scores_follow_the_rules_of_each_benchmark(tmp_path, person, reflection, mota):
    frames = range(1, 11)
    truth = [row for n in frames for row in (f"{n},1,10,10,20,50,{person}", f"{n},2,90,10,20,50,{reflection}")]
    found = [row for n in frames for row in (f"{n},{1 + n // 6},10,10,20,50", f"{n},9,90,10,20,50")]
    (tmp_path / "hall.txt").write_text("".join(f"{row},1,-1,-1,-1\n" for row in found))
    scores = evaluate.score(sequence(tmp_path / "hall", 10, truth), tmp_path / "hall.txt")
    _, _, found_mota, _, switches = evaluate.row("hall", scores).split()
    assert (found_mota, switches) == (mota, "1")


def test_a_drawn_sequence_is_tracked_and_scored(tmp_path):
    shots = list(Scene([Person(Route((-5, 0), start=2).to((5, 0)))], seconds=10).shots())
    boxes = [(number, box) for number, shot in enumerate(shots, 1) for box in shot.boxes.values()]
    folder = sequence(tmp_path / "hall", len(shots), [f"{n},1,{','.join(map(str, box))},1,1,1" for n, box in boxes])
    (folder / "img1").mkdir()
    for number, shot in enumerate(shots, 1):
        cv2.imwrite(str(folder / "img1" / f"{number:06}.jpg"), shot.image)
    _, hall, combined = (line.split() for line in evaluate.evaluate(tmp_path, shape="upright", moving_camera=False))
    assert (hall[0], hall[1:]) == ("hall", combined[1:])
    assert float(hall[1]) > 30
