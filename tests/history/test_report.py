import shutil
from datetime import datetime

import pytest
from playwright.sync_api import sync_playwright

from edge_tracker.counting import Layout, Line, Zone
from edge_tracker.history.journal import Journal
from edge_tracker.history.report import report_html
from edge_tracker.history.report.figures import Figure, change_in_a_week
from edge_tracker.history.simulation import simulate
from tests.rigs.journals import crossings

NOW = datetime(2027, 1, 7, 16, 30).timestamp()
ODD = '<img src="x">&"' + "w" * 49


def test_the_report_shows_the_history_and_its_gaps_at_any_width(tmp_path):
    lines = {"door": Line([(0, 0), (1, 1)]), ODD: Line([(1, 0), (0, 1)])}
    with Journal(tmp_path) as journal:
        simulate(journal, Layout({ODD: Zone([])}, lines), NOW - 9 * 86_400, NOW, 80)
    today = {name: numbers[0] for (day, name), numbers in crossings(tmp_path).items() if day == "2027-01-07"}
    with sync_playwright() as playwright:
        page, requests = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(), []
        page.on("request", requests.append)
        page.set_content(report_html(tmp_path, now=NOW))
        total = page.locator(".tiles b:visible").first
        assert total.inner_text() == str(sum(today.values()))
        page.locator("label", has_text=ODD).click()
        assert total.inner_text() == str(today[ODD])
        assert page.locator('[aria-label="Sat 26 Dec: not observed"]:visible u').is_visible()
        assert "Tue 5 Jan, 11:12" in page.locator("tr", has_text="No picture").inner_text()
        for width in (1280, 320):
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate("document.documentElement.scrollWidth") == width
        assert requests == []
    assert "Thursday 7 January 2027, the latest day" in report_html(tmp_path, now=NOW + 5 * 86_400)


def test_a_gap_is_no_fall_against_last_week():
    start, week = int(NOW), 7 * 86_400
    hours = [Figure(start - week, 10, 0, 1), Figure(start - week + 3600, 50, 0, 1)]
    hours += [Figure(start, 11, 0, 1), Figure(start + 3600, 2, 0, 0.1)]
    assert change_in_a_week(hours, start, start + 7200) == pytest.approx(0.1)


def test_an_empty_journal_says_so(tmp_path):
    with Journal(tmp_path):
        assert "Nothing has been counted yet" in report_html(tmp_path)
