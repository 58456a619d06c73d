"""Shape models: the silhouettes that the tracker looks for, and their file format."""

from __future__ import annotations

import io
import zipfile
import zlib
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Literal, cast, get_args

import numpy as np
from numpy.typing import NDArray

from edge_tracker.errors import InputError

FORMAT_VERSION = 1
PATCH_ROWS, PATCH_COLUMNS = 64, 32
BODY_ROWS = 52
"""A silhouette's top to bottom spans this many rows, centred in the patch; its centroid is on the middle column."""
MOST_POSES = 16
MOST_BYTES = 1 << 20

Kind = Literal["upright", "overhead", "vehicle"]
BUILT_IN: tuple[Kind, ...] = get_args(Kind)


@dataclass(frozen=True, eq=False)
class ShapeModel:
    """K poses, each the mean of a cluster of normalised silhouettes."""

    kind: Kind
    """How such shapes behave: standing on the ground, seen from above, or rigid."""
    means: NDArray[np.float32]
    """(K, PATCH_ROWS, PATCH_COLUMNS), from 0 to 1."""
    variances: NDArray[np.float32]
    transitions: NDArray[np.float32]
    """(K, K): the chance of each pose (column) a tenth of a second after each pose (row)."""
    patch_width: float
    """How wide the whole patch is, in body heights."""
    people: bool = False
    """Whether it shows people. Only then is the network asked."""

    def __post_init__(self) -> None:
        poses = len(self.means) if self.means.ndim else 0
        if self.kind not in BUILT_IN:
            raise InputError(f"its kind must be one of {', '.join(BUILT_IN)}")
        if not 1 <= poses <= MOST_POSES:
            raise InputError(f"it must have 1 to {MOST_POSES} poses, not {poses}")
        patches = (poses, PATCH_ROWS, PATCH_COLUMNS)
        for name, shape in (("means", patches), ("variances", patches), ("transitions", (poses, poses))):
            values = getattr(self, name)
            if values.shape != shape or not ((values >= 0) & (values <= 1)).all():
                raise InputError(f"its {name} must have shape {shape} and values from 0 to 1")
        if (self.means.max(axis=(1, 2)) < 0.5).any():
            raise InputError("one of its poses is empty")
        if not 0.2 <= self.patch_width <= 10:
            raise InputError(f"its patch width must be 0.2 to 10 body heights, not {self.patch_width}")

    @property
    def anchor(self) -> Literal["feet", "centre"]:
        """The point that best stands for such an object in a zone or on a line."""
        return "feet" if self.kind == "upright" else "centre"

    def to_bytes(self) -> bytes:
        """The model as an .npz file. Equal models give equal bytes."""
        out = io.BytesIO()
        with zipfile.ZipFile(out, "w") as archive:
            for name, value in {"version": FORMAT_VERSION, **vars(self)}.items():
                member = io.BytesIO()
                np.save(member, value)
                archive.writestr(zipfile.ZipInfo(f"{name}.npy"), member.getvalue(), zipfile.ZIP_DEFLATED)
        return out.getvalue()

    @classmethod
    def load(cls, shape: str | Path) -> ShapeModel:
        """A built-in model by its name, or a trained one from its file."""
        source = files("edge_tracker") / "models" / f"{shape}.npz" if shape in BUILT_IN else Path(shape)
        try:
            with source.open("rb") as file:
                arrays = read_arrays(file.read(MOST_BYTES), MOST_BYTES)
            if (version := arrays["version"].item()) != FORMAT_VERSION:
                raise InputError(f"it has format version {version!r}, and this release reads {FORMAT_VERSION}")
            means, variances, transitions = (
                arrays[name].astype(np.float32) for name in ("means", "variances", "transitions")
            )
            kind = cast(Kind, str(arrays["kind"]))
            people = shape in ("upright", "overhead") or (kind != "vehicle" and bool(arrays.get("people", False)))
            return cls(kind, means, variances, transitions, float(arrays["patch_width"].item()), people)
        except FileNotFoundError:
            raise InputError(f"shape model {shape}: no such file, and not one of {', '.join(BUILT_IN)}") from None
        except OSError as error:
            raise InputError(f"shape model {shape}: {error.strerror}") from None
        except KeyError as error:
            raise InputError(f"shape model {shape}: it has no {error}") from None
        except (TypeError, ValueError) as error:
            raise InputError(f"shape model {shape}: {error}") from None


def read_arrays(data: bytes, most_bytes: int) -> dict[str, NDArray[np.generic]]:
    """The arrays of an .npz file that may be damaged, without pickle and within a cap on memory."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > most_bytes:
                raise ValueError("too large")
            return {name.removesuffix(".npy"): _read_array(archive.read(name)) for name in archive.namelist()}
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, SyntaxError, ValueError):
        raise InputError(f"it is damaged, or not an .npz file of at most {most_bytes >> 20} MB") from None


def _read_array(data: bytes) -> NDArray[np.generic]:
    # np.load would allocate whatever the header claims before it read any data.
    file = io.BytesIO(data)
    np.lib.format.read_magic(file)
    shape, fortran, dtype = np.lib.format.read_array_header_1_0(file)
    return np.frombuffer(file.read(), dtype).reshape(shape, order="F" if fortran else "C")
