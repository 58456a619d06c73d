import pytest

from edge_tracker.config import validate_config
from edge_tracker.service.mqtt.outbox import Outbox
from edge_tracker.service.mqtt.publisher import Publisher
from tests.rigs.processes import eventually


@pytest.mark.parametrize("next_is_an_event", [True, False])
def test_an_event_that_a_dying_broker_confirmed_is_not_sent_again(broker, next_is_an_event, monkeypatch):
    monkeypatch.setattr("edge_tracker.service.mqtt.publisher.FAREWELL_SECONDS", 0)
    heard, outbox = broker.listen(), Outbox()
    settings = validate_config({"mqtt": {"host": "127.0.0.1", "port": broker.port}}).mqtt.broker
    publisher = Publisher(settings, "hall", ["unused"], outbox)
    eventually(lambda: list(publisher.exchange()) or publisher.delivered)
    outbox.add("first")
    publisher.flush()
    eventually(lambda: heard.all("events"))
    broker.stop()
    for _ in range(3):
        if next_is_an_event:
            outbox.add("later")
            publisher.flush()
        else:
            publisher.offer("tracks", "")
    list(publisher.exchange())
    assert "first" not in iter(outbox.take, None)
    publisher.close()
