"""The fake picamera2 against the real package, which loads here over a stubbed libcamera but has no camera."""

import inspect
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock, patch

import numpy as np
import pytest

from edge_tracker.errors import InputError
from edge_tracker.sources.camera import connect
from edge_tracker.sources.source import Source
from tests.rigs import fake_picamera2 as fake
from tests.rigs.places import RIGS

pytestmark = pytest.mark.rig

STUBBED = (
    "libcamera kms pykms prctl videodev2 simplejpeg piexif OpenEXR Imath PIL pidng pidng.camdefs pidng.core jsonschema"
)


@pytest.fixture(scope="module")
def real():
    stubs = {name: MagicMock() for name in STUBBED.split()}
    with patch.dict(sys.modules, stubs), patch.object(sys, "path", [*sys.path, str(RIGS / "picamera2")]):
        import picamera2
    return picamera2


@pytest.mark.parametrize("kind", ["Picamera2", "CompletedRequest"])
def test_whatever_the_fake_accepts_the_real_one_accepts(real, kind):
    for name, member in vars(getattr(fake, kind)).items():
        if isinstance(member, property):
            assert isinstance(getattr(getattr(real, kind), name), property)
        elif callable(member) and not name.startswith("_"):
            taken = inspect.signature(getattr(getattr(fake, kind), name)).parameters
            inspect.signature(getattr(getattr(real, kind), name)).bind(**dict.fromkeys(taken))


def test_the_fake_packs_its_planes_in_the_real_shape(real):
    packed = fake.packed(284, 214)
    config = {"format": "YUV420", "size": (284, 214), "stride": packed.shape[1]}
    assert np.array_equal(real.request.Helpers(None)._make_array_shared(packed.ravel(), config), packed)


def test_the_real_one_makes_a_single_full_view_stream_of_what_is_asked(real, monkeypatch):
    camera = real.Picamera2.__new__(real.Picamera2)
    camera.close, camera._is_rpi_camera = lambda: None, lambda: True
    vars(camera).update(camera=SimpleNamespace(), camera_ctrl_info={}, sensor_format="SRGGB10")
    monkeypatch.setattr(fake.Picamera2, "create_video_configuration", camera.create_video_configuration)
    with patch.dict(sys.modules, {"picamera2": fake, "libcamera": fake}):
        next(connect(Source("picamera")))
    config = fake.Picamera2.latest.config
    assert (config["main"]["format"], config["sensor"]["output_size"]) == ("YUV420", (1640, 1232))
    assert [config[stream] for stream in ("raw", "lores", "display", "encode")] == [None] * 4
    assert "FrameRate" in real.Controls._VIRTUAL_FIELDS_MAP_


def test_the_real_one_leaks_no_descriptor_while_it_is_busy(real, monkeypatch):
    held = MagicMock(id="/base/imx219", **{"acquire.side_effect": RuntimeError("Device or resource busy")})
    monkeypatch.setattr(real.Picamera2, "_cm", MagicMock(**{"cms.cameras": [held]}))
    monkeypatch.setattr(real.Picamera2, "_initialize_camera", lambda camera: setattr(camera, "camera", held))
    before = len(list(Path("/dev/fd").iterdir()))
    with patch.dict(sys.modules, {"picamera2": real, "libcamera": fake}):
        for _ in range(20):
            with pytest.raises(InputError, match="Device or resource busy"):
                next(connect(Source("picamera")))
    assert len(list(Path("/dev/fd").iterdir())) == before
