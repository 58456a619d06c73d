"""Silhouettes as a folder of images, which is also how the operator reviews them."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from edge_tracker.errors import InputError
from edge_tracker.frame import Plane
from edge_tracker.training.silhouettes import MOST_SILHOUETTES, SOLID, Silhouette

SUFFIXES = {".bmp", ".jpeg", ".jpg", ".pgm", ".png", ".tif", ".tiff", ".webp"}
MOST_GREY = 0.4
"""An image with a larger share of middle tones is a photograph."""
MARGIN = 8
NAME = re.compile(r"walk-(\d{1,9})-at-(\d{1,9}\.\d+)s")


def write_folder(silhouettes: Sequence[Silhouette], folder: Path) -> None:
    """Save each as a cut-out on a transparent ground, named so that a walk's images sort together."""
    folder.mkdir(parents=True, exist_ok=True)
    for index, one in enumerate(silhouettes):
        picture = np.full((*one.mask.shape, 3), 128, np.uint8) if one.picture is None else one.picture
        cutout = np.pad(np.dstack([picture, one.mask]), ((MARGIN, MARGIN), (MARGIN, MARGIN), (0, 0)))
        walk = "still" if one.walk is None else f"walk-{one.walk:04}-at-{one.seconds:08.2f}s"
        (folder / f"{walk}-{index:04}.png").write_bytes(cv2.imencode(".png", cutout)[1].tobytes())


def read_folder(folder: Path) -> list[Silhouette]:
    """The images in and below a folder: cut-outs, white on black or black on white. Blank ones are skipped."""
    paths = sorted(
        path
        for path in folder.rglob("*")
        if path.suffix.lower() in SUFFIXES and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    )
    if not paths:
        raise InputError(f"{folder} holds no silhouette images: give a folder of PNG files, or name each video")
    silhouettes = []
    for path in paths[:: math.ceil(len(paths) / MOST_SILHOUETTES)]:
        mask = _read_mask(path)
        if mask.max() >= SOLID:
            name = NAME.match(path.name)
            silhouettes.append(Silhouette.cut(mask, int(name[1]), float(name[2])) if name else Silhouette.cut(mask))
    return silhouettes


def _read_mask(path: Path) -> Plane:
    data = np.fromfile(path, np.uint8)
    image = cv2.imdecode(data, cv2.IMREAD_UNCHANGED) if data.size else None
    if image is None:
        raise InputError(f"{path} is not a readable image: delete it, or save it again as PNG")
    if image.shape[2:] == (4,) and 2 * int(image[..., 3].min()) <= image[..., 3].max():
        return _stretch(image[..., 3])
    # Decoded again because only this mode turns a picture as its EXIF tag says.
    mask = _stretch(cv2.imdecode(data, cv2.IMREAD_ANYDEPTH))
    if np.mean((mask > 32) & (mask < 224)) > MOST_GREY:
        raise InputError(f"{path} is not a silhouette: use white on black, or a PNG with a transparent background")
    white_corners = np.count_nonzero(mask[[0, 0, -1, -1], [0, -1, 0, -1]] >= SOLID)
    return ~mask if white_corners >= 3 else mask


def _stretch(image: cv2.typing.MatLike | None) -> Plane:
    values = np.asarray(image, np.float32)
    return np.asarray(np.rint(255 * values / (values.max() or 1)), np.uint8)
