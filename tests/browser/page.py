"""The page of `review --html` in a real browser: pytest page.py, with SLIDEROLL and CHROMIUM set."""

import json
import os
import subprocess

import pytest
from playwright.sync_api import sync_playwright

NAME = "<img src=x onerror=alert(1)>&amp;<!--<script>{{DATA}}.jsonl"


def slideroll(arguments, *more, folder):
    command = [os.environ["SLIDEROLL"], *arguments.split(), *more]
    return subprocess.run(
        command, cwd=folder, check=True, capture_output=True, text=True
    ).stdout


@pytest.mark.parametrize("width, scheme", [(1100, "light"), (360, "dark")])
def test_the_page_steps_by_keys_buttons_slider_and_plot(tmp_path, width, scheme):
    slideroll(
        "selfplay --size 2x3 --games 2 --seed 1 --depth 0 --record",
        NAME,
        folder=tmp_path,
    )
    slideroll("table 2x3 --goal 64 --save t", folder=tmp_path)
    lines = slideroll("review --table t --json --html page.html", NAME, folder=tmp_path)
    games = [json.loads(line) for line in lines.splitlines()]
    moves, worst = games[0]["moves"], games[0]["worst"]
    first = json.loads((tmp_path / NAME).read_text().splitlines()[0])

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=os.environ["CHROMIUM"])
        page = browser.new_page(
            viewport={"width": width, "height": 800}, color_scheme=scheme
        )
        events = []
        for kind in "console", "pageerror", "dialog", "request":
            page.on(kind, lambda event: events.append(event))
        page.goto((tmp_path / "page.html").as_uri())

        def move():
            return int(page.input_value("#slider")) + 1

        assert page.inner_text("h1") == f"Review of {NAME}" and move() == worst[0]
        assert "played" in page.inner_text("#values") and "best" in page.inner_text(
            "#values"
        )
        for key, expected in ("End", moves + 1), ("ArrowLeft", moves), ("Home", 1):
            page.keyboard.press(key)
            assert move() == expected
        tiles = [
            int(text or 0) for text in page.locator("#board div").all_inner_texts()
        ]
        assert tiles == [tile for row in first["board"] for tile in row]
        page.click("#next")
        assert move() == 2
        page.click("#later")
        assert move() == min(number for number in worst if number > 2)
        page.fill("#slider", "9")
        assert page.inner_text("#place").startswith("Move 10 of")
        page.keyboard.press("ArrowRight")
        assert move() == 11
        page.click("#plot")
        assert 0.3 * moves < move() < 0.6 * moves
        page.locator("#mistakes button").nth(1).click()
        assert move() == worst[1]
        page.select_option("#game", index=1)
        assert page.get_attribute("#slider", "max") == str(games[1]["moves"])
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        # The one request is for the page itself.
        assert len(events) == 1, events
