"""The page, in a real Chromium."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="no chromium on PATH; install it, or set CHROMIUM")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser):
    """Fails the test if the page's script does, or if the page asks another site for anything."""
    page = browser.new_page(viewport={"width": 1400, "height": 900})
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on(
        "request", lambda request: request.url.startswith("http://127.0.0.1:") or faults.append(request.url)
    )
    yield page
    page.close()
    assert faults == []


def test_the_stream_is_live_and_stays_text(page, address, publish):
    page.goto(address)
    expect(page.locator("#articles article")).to_have_count(3)
    hostile = "<img src=x onerror=alert(1)> <script>alert(2)</script> news"
    publish("hostile", hostile, title=hostile, meta={"link": "javascript:alert(3)", "source": hostile})
    publish("river", status="canceled")
    expect(page.locator("#articles h2")).to_have_text(hostile)
    expect(page.locator("#articles")).not_to_contain_text("muddy")
    expect(page.locator("#articles img, #articles script, a[href^=javascript]")).to_have_count(0)


def test_a_word_tells_its_gloss_path_rivals_and_reasons(page, address):
    page.goto(address)
    page.locator("article", has_text="savers").get_by_role("button", name="bank", exact=True).click()
    for expected in ("accepts deposits", "organization", "Reasons", "Rivals", "sloping land"):
        expect(page.locator("#word")).to_contain_text(expected)
    page.get_by_role("link", name="Find articles").click()
    expect(page.locator("#articles article")).to_have_count(1)


def test_search_and_words_work_by_keyboard(page, address):
    page.goto(address)
    for key in ("Tab", "Tab", *"vehicle", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".match")).to_have_text("lorry")  # after an emoji, which is two units in JavaScript
    page.locator("#pause").focus()
    while not page.locator(".word:focus").count():
        page.keyboard.press("Tab")
    for key in ("End", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#word h2")).to_have_text("motorway")
    page.keyboard.press("Escape")
    expect(page.locator(".word:focus")).to_have_text("motorway")


def test_own_text_on_a_phone_behind_a_token(page, guarded_address):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(guarded_address)
    page.locator("#token").fill("sesame")
    page.get_by_role("button", name="Sign in").click()
    expect(page.locator("#articles article")).to_have_count(3)
    page.get_by_text("Try your own text").click()
    page.get_by_label("Your text").fill("The judge opened the trial.")
    page.get_by_role("button", name="Tag it").click()
    page.locator("#trial").get_by_role("button", name="judge").click()
    expect(page.locator("#word h2")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
