"""One self-contained page that shows a trained model. It holds silhouettes, and no picture of anyone."""

from __future__ import annotations

import base64
import html
from collections.abc import Iterable, Sequence
from importlib.resources import files
from string import Template

import cv2
import numpy as np

from edge_tracker.tracking.layers.shapes import BODY_ROWS, PATCH_ROWS, ShapeModel
from edge_tracker.training.fit import Comparison, overlaps
from edge_tracker.training.harvest import Harvest
from edge_tracker.training.silhouettes import Patches, Silhouette

AMPLE_WALKS = 20
ZOOM = 2
EXAMPLES_WIDTH = 7.0
"""Body heights: as many examples are shown as fit in this."""
LARGEST_VARIANCE = 0.25


def summary(model: ShapeModel, found: Harvest) -> str:
    source = f" of {found.walks} walks" if found.walks else ""
    advice = f" Aim for {AMPLE_WALKS} walks or more." if 0 < found.walks < AMPLE_WALKS else ""
    subject = "" if model.people or model.kind == "vehicle" else " Not taken for people: if they are, add --people."
    return f"{len(model.means)} {model.kind} poses from {len(found.silhouettes)} silhouettes{source}.{advice}{subject}"


def render(name: str, model: ShapeModel, found: Harvest, fit: Comparison) -> str:
    scores = {"This model": fit.trained, f"Built-in {fit.kind}": fit.built_in}
    poses = [f"Pose {number + 1}" for number in range(len(model.means))]
    return Template((files("edge_tracker.training") / "report.html").read_text("utf-8")).substitute(
        name=html.escape(name),
        summary=summary(model, found),
        verdict=fit.verdict,
        fits=_rows((label, f'<progress value="{fit:.3f}"></progress>', f"{fit:.0%}") for label, fit in scores.items()),
        poses=_rows(_poses(model, found.silhouettes)),
        transitions=_rows(
            [("", *poses)]
            + [(pose, *(f"{chance:.0%}" for chance in row)) for pose, row in zip(poses, model.transitions, strict=True)]
        ),
        rejected=_rows(
            [(why.capitalize(), str(count)) for why, count in found.rejected.most_common()] or [("Nothing",)]
        ),
    )


def _poses(model: ShapeModel, silhouettes: Sequence[Silhouette]) -> Iterable[tuple[str, ...]]:
    fits = overlaps(model, silhouettes, model.patch_width)
    for pose, (mean, variance) in enumerate(zip(model.means, model.variances, strict=True)):
        members = [at for at in np.argsort(-fits[:, pose]) if fits[at].argmax() == pose]
        shown = np.linspace(0, len(members) - 1, min(len(members), max(int(EXAMPLES_WIDTH / model.patch_width), 1)))
        examples = (silhouettes[members[round(at)]].patch(model.patch_width) for at in shown)
        yield (
            f"Pose {pose + 1}<br>{len(members) / len(silhouettes):.0%}",
            _image(mean, model, "mean"),
            _image(variance / LARGEST_VARIANCE, model, "variance", cv2.COLORMAP_INFERNO),
            f'<div class="examples">{"".join(_image(patch, model, "example") for patch in examples)}</div>',
        )


def _image(patch: Patches, model: ShapeModel, label: str, colours: int = cv2.COLORMAP_BONE) -> str:
    size = round(ZOOM * BODY_ROWS * model.patch_width), ZOOM * PATCH_ROWS
    image = cv2.applyColorMap(cv2.resize(cv2.convertScaleAbs(patch, alpha=255), size), colours)
    data = base64.b64encode(cv2.imencode(".png", image)[1].tobytes()).decode()
    return f'<img alt="{label}" src="data:image/png;base64,{data}">'


def _rows(rows: Iterable[Sequence[str]]) -> str:
    return "\n".join("<tr><th>" + "<td>".join(row) for row in rows)
