"""The daemon is killed and the broker restarted at random, while people keep crossing."""

import collections
import multiprocessing
import random
import sys
import time

import pytest

from tests.rigs.journals import crossings, entries, record
from tests.rigs.places import examples
from tests.rigs.processes import eventually, running
from tests.rigs.puppet import cross_for_ever, daemon
from tests.rigs.videos import DOOR, MIDDLE


@pytest.mark.parametrize(("kills", "restarts"), [(4, 1), pytest.param(100, 30, marks=pytest.mark.long)])
def test_journal_history_totals_and_subscriber_agree_event_for_event(tmp_path, broker, kills, restarts):
    def printed():
        return [tuple(line.split()) for line in (tmp_path / "out").read_text().splitlines()]

    config, state, chance = 'name = "hall"\n' + DOOR + MIDDLE + broker.section, tmp_path / "state", random.Random(1)
    (program,) = examples("mqtt.md", "python")
    command = sys.executable, "-c", program.replace("print(", 'print(event["id"], '), "127.0.0.1", broker.port
    processes = multiprocessing.get_context("forkserver")
    processes.set_forkserver_preload(["tests.rigs.puppet"])
    with (tmp_path / "out").open("w") as out, running(*command, stdout=out):
        heard = broker.listen()
        with daemon(tmp_path, config) as puppet:
            puppet.show(frames=20)
            eventually(lambda: heard.all("events/missed"))
        heard.close()
        outages = chance.sample(range(kills), restarts)
        for number in range(kills):
            (child := processes.Process(target=cross_for_ever, args=(tmp_path, config, number))).start()
            try:
                time.sleep(chance.uniform(0, 0.8))
                if number in outages:
                    broker.process.kill()
                    broker.process.wait()
                    time.sleep(chance.uniform(0, 0.3))
                    broker.start()
                    time.sleep(chance.uniform(0, 1.5))
            finally:
                child.kill()
                child.join()
            assert child.exitcode == -9
        with daemon(tmp_path, config) as puppet:
            puppet.cross()
            puppet.wait()
            rows = sorted(entries(state, "line_crossed"), key=lambda row: int(row["number"]))
            eventually(lambda: len(printed()) >= len(rows))
    assert printed() == [(row["id"], row["name"], row["direction"]) for row in rows]
    ways, kept = collections.Counter(row["direction"] for row in rows), record(state)
    assert kept.totals.lines == {"door": {"in": ways["in"], "out": ways["out"]}}
    assert list(map(sum, zip(*crossings(state, "minute").values(), strict=True))) == [ways["in"], ways["out"]]
    numbers = sorted(int(row["number"]) for row in entries(state) if row["number"])
    assert numbers == list(range(1, kept.last_number + 1)) and kept.lost == 0
    assert not list(state.glob("*damaged*"))
    print(f"{len(rows)} crossings among {len(numbers)} events")
