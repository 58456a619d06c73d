"""Pictures with boxes, from folders in COCO's format."""

from __future__ import annotations

import json
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from edge_tracker.errors import InputError
from edge_tracker.frame import Plane
from edge_tracker.tracking.detection.network import ANIMAL, PERSON, VEHICLE

CLASSES = {"person": PERSON, "animal": ANIMAL, "vehicle": VEHICLE}
CROWD = -1
"""The class of a region in which nothing is scored."""
OVERHEAD = "overhead"
"""A picture is taken from straight above if its name, or its folder's, starts with this."""


@dataclass(frozen=True, eq=False)
class Labelled:
    name: str
    encoded: bytes
    boxes: NDArray[np.float32]
    """Rows of left, top, right, bottom and class."""
    from_above: bool

    @property
    def has_people(self) -> bool:
        return bool(np.isin(self.boxes[:, 4], (PERSON, CROWD)).any())

    @property
    def has_a_whole_person(self) -> bool:
        """Fixed cameras mostly show people from head to foot, and photographs mostly do not."""
        left, top, right, bottom, kind = self.boxes.T
        return bool(((kind == PERSON) & (bottom - top > np.maximum(2.1 * (right - left), 40))).any())

    @cached_property
    def picture(self) -> Plane:
        picture = cv2.imdecode(np.frombuffer(self.encoded, np.uint8), cv2.IMREAD_COLOR)
        if picture is None:
            raise InputError(f"{self.name} is not a picture")
        return np.asarray(picture, np.uint8)


def read_folder(folder: Path) -> list[Labelled]:
    """The pictures that `folder`'s .json files list, wherever they lie beneath it."""
    paths = {path.name: path for path in folder.rglob("*")}
    pictures = []
    for index in sorted(folder.glob("*.json")):
        try:
            coco = json.loads(index.read_bytes())
            classes = {
                kind["id"]: CLASSES.get(kind["name"], CLASSES.get(kind.get("supercategory")))
                for kind in coco["categories"]
            }
            boxes = defaultdict(list)
            for note in coco["annotations"]:
                if (kind := classes[note["category_id"]]) is not None:
                    x, y, width, height = note["bbox"]
                    boxes[note["image_id"]].append(
                        (x, y, x + width, y + height, CROWD if note.get("iscrowd") else kind)
                    )
            for image in coco["images"]:
                name = Path(image["file_name"]).name
                from_above = name.startswith(OVERHEAD) or folder.name.startswith(OVERHEAD)
                rows = np.array(boxes[image["id"]], np.float32).reshape(-1, 5)
                pictures.append(Labelled(name, paths[name].read_bytes(), rows, from_above))
        except KeyError as error:
            raise InputError(f"{index}: {error} is missing") from None
        except (TypeError, ValueError) as error:
            raise InputError(f"{index} is not in COCO's format: {error}") from None
    if not pictures:
        raise InputError(f"{folder} has no .json file that lists pictures")
    return pictures
