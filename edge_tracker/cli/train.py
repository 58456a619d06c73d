"""`edge-tracker train`: videos and silhouettes in, a shape model and its report out."""

from __future__ import annotations

import argparse
import gc
import sys
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from edge_tracker.errors import InputError
from edge_tracker.files import replacing

if TYPE_CHECKING:
    from edge_tracker.training.harvest import Harvest


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", type=Path, nargs="+", metavar="INPUT", help="a video, or a folder of silhouettes")
    parser.add_argument("--output", type=Path, required=True, metavar="FILE", help="the model, such as hall.npz")
    parser.add_argument("--poses", type=int, default=4, metavar="N", help="how many poses to learn (default: 4)")
    parser.add_argument(
        "--kind",
        choices=("upright", "overhead", "vehicle"),
        help="how the objects behave (default: upright or overhead, judged from their pictures)",
    )
    parser.add_argument(
        "--people",
        action=argparse.BooleanOptionalAction,
        help="whether the objects are people (default: judged from their pictures)",
    )
    parser.add_argument(
        "--review", type=Path, metavar="DIR", help="save the silhouettes here, and wait while you delete or crop any"
    )
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="for sampling and K-means (default: 0)")


def run(args: argparse.Namespace) -> None:
    _check(args)
    gc.disable()  # collecting while scikit-learn loads finds nothing, and takes a fifth of that time
    from edge_tracker.training import report
    from edge_tracker.training.fit import train
    from edge_tracker.training.harvest import Harvest

    gc.freeze()
    gc.enable()
    page = args.output.with_suffix(".report.html")
    with replacing(args.output) as model_draft, replacing(page) as page_draft:
        may_be_people = args.people is not False and args.kind != "vehicle"
        found = Harvest.joined([_read(path, args.seed, may_be_people) for path in args.inputs])
        found.require_enough(args.poses)
        if args.review:
            found = _review(found, args.review)
            found.require_enough(args.poses)
        model, fit = train(found.silhouettes, kind=args.kind, people=args.people, poses=args.poses, seed=args.seed)
        page_draft.write_text(report.render(args.output.name, model, found, fit), "utf-8", "replace")
        model_draft.write_bytes(model.to_bytes())
    subject = "People: yes" if model.people else "People: no, so it is tracked without the network (see --people)"
    print(report.summary(model, found), fit.verdict, subject, f"Model:  {args.output}", f"Report: {page}", sep="\n")


def _check(args: argparse.Namespace) -> None:
    """Refuse now what would otherwise fail after the long work."""
    from edge_tracker.tracking.layers.shapes import MOST_POSES

    if not find_spec("sklearn"):
        raise InputError("training needs scikit-learn: in a clone, run make demo, or pip install '.[train]'")
    if not 1 <= args.poses <= MOST_POSES:
        raise InputError(f"--poses must be 1 to {MOST_POSES}, not {args.poses}")
    if not 0 <= args.seed < 2**32:
        raise InputError(f"--seed must be 0 to {2**32 - 1}, not {args.seed}")
    if args.output.suffix != ".npz":
        raise InputError(f"--output {args.output}: a model's name must end in .npz")
    if args.review and args.review.exists() and (not args.review.is_dir() or any(args.review.iterdir())):
        raise InputError(f"--review {args.review}: name a new or empty folder; to use a reviewed one, give it as INPUT")
    for path in args.inputs:
        if not path.exists():
            raise InputError(f"{path}: no such video or folder")
    # A repeated input would put the same walks in training and in the test of it.
    args.inputs = list({path.resolve(): path for path in args.inputs}.values())


def _read(path: Path, seed: int, may_be_people: bool) -> Harvest:
    from tqdm import tqdm

    from edge_tracker.sources.video import VideoFile
    from edge_tracker.training.folders import read_folder
    from edge_tracker.training.harvest import Harvest, harvest

    if path.is_dir():
        return Harvest(read_folder(path))
    with VideoFile(path) as video, tqdm(video, path.name, video.length, unit=" frames", disable=None) as frames:
        return harvest(frames, f"video {path}", seed, may_be_people=may_be_people)


def _review(found: Harvest, folder: Path) -> Harvest:
    from edge_tracker.training.folders import read_folder, write_folder
    from edge_tracker.training.harvest import Harvest

    write_folder(found.silhouettes, folder)
    print(
        f"{len(found.silhouettes)} silhouettes are in {folder}. Open it with thumbnails on.",
        "Delete any that is not one whole object, or crop or erase what does not belong. Then press Enter.",
        sep="\n",
        file=sys.stderr,
    )
    with suppress(EOFError):
        input()
    return Harvest(read_folder(folder), found.rejected)
