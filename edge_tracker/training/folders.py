"""Silhouettes as a folder of images."""

from __future__ import annotations

from pathlib import Path

import cv2
import numpy as np

from edge_tracker.training.silhouettes import Silhouette, solid_part


def read_folder(folder: Path) -> list[Silhouette]:
    masks = (
        np.asarray(cv2.imread(str(path), cv2.IMREAD_GRAYSCALE), np.uint8) for path in sorted(folder.rglob("*.png"))
    )
    return [Silhouette(mask[solid_part(mask)]) for mask in masks]
