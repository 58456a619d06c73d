import pytest

from edge_tracker.config import validate_config
from edge_tracker.history.journal import Journal
from edge_tracker.service.mqtt.publisher import Publisher
from edge_tracker.service.outbox import Outbox
from tests.rigs.processes import eventually


@pytest.mark.parametrize("next_is_an_event", [True, False])
def test_an_event_that_a_dying_broker_confirmed_is_not_sent_again(broker, next_is_an_event):
    heard, outbox = broker.listen(), Outbox(journal := Journal(None))
    settings = validate_config({"mqtt": {"host": "127.0.0.1", "port": broker.port}}).mqtt.broker
    publisher = Publisher(settings, "hall", {"unused": 1}, outbox)
    eventually(lambda: list(publisher.exchange()) or publisher.delivered)
    journal.add({"type": "first"}, 0, 0, published=True)
    publisher.flush()
    eventually(lambda: heard.all("events"))
    broker.stop()
    for _ in range(3):
        if next_is_an_event:
            journal.add({"type": "later"}, 0, 0, published=True)
            publisher.flush()
        else:
            publisher.offer("tracks", "")
    list(publisher.exchange())
    assert journal.record.delivered == 1
    publisher.close(0)
