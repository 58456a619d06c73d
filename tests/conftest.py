import pytest
from hypothesis import HealthCheck, settings

from edge_tracker.scenes import Person, Route, Scene
from tests.rigs.mosquitto import Mosquitto
from tests.rigs.videos import film

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _away_from_the_users_own(monkeypatch, tmp_path_factory):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.getbasetemp() / "state"))
    for variable in ("STATE_DIRECTORY", "CREDENTIALS_DIRECTORY", "NOTIFY_SOCKET"):
        monkeypatch.delenv(variable, raising=False)


@pytest.fixture
def broker(tmp_path):
    with Mosquitto(tmp_path / "broker") as running:
        yield running


@pytest.fixture(scope="session")
def walk_video(tmp_path_factory):
    """Six seconds in which one person walks from left to right: "in" over `videos.DOOR`."""
    scene = Scene([Person(Route((-5.2, -0.5), start=1, speed=2.2).to((5.2, -0.5)))], seconds=6)
    return film(tmp_path_factory.mktemp("videos") / "walk.mp4", (shot.image for shot in scene.shots()))
