"""Installs from a package index, so only `make test-floors` runs this."""

import subprocess
import sys

from django.urls import reverse
from playwright.sync_api import sync_playwright
from uv import find_uv_bin

from tests.cast import PASSWORD
from tests.helpers import soup
from tests.hosting.installation import CHECKOUT, Installation
from tests.hosting.test_installing import repository
from tests.hosting.visitor import Visitor
from tests.programs import program, wait_until
from tests.story.preparing import picture_file


def uv(*arguments):
    subprocess.run([sys.executable, "-m", "uv", "--quiet", *arguments], check=True)


def test_a_roll_is_played_and_seen_live(tmp_path):
    venv = tmp_path / "venv"
    uv("venv", f"--python={sys.executable}", venv)
    uv("pip", "install", f"--python={venv}", "--resolution=lowest-direct", f"{CHECKOUT}[scale]")
    installation = Installation(tmp_path / "data", [venv / "bin" / "rollkeeper"])
    installation.run("demo", "--password", PASSWORD)
    with installation.serving() as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program("chromium"))
        gm, player = (at_the_table(browser, server, name) for name in ("gm", "player1"))
        before = gm.content().count("Acrobatics")
        with player.expect_response(lambda reply: reply.request.method == "POST") as rolled:
            player.get_by_role("button", name="Acrobatics").first.click()
        assert rolled.value.request.headers["hx-request"]
        wait_until(lambda: gm.content().count("Acrobatics") > before)
        assert "Traceback" not in server.printed


def test_the_one_line_start_serves_from_a_git_url_and_takes_a_picture(tmp_path):
    uvx = [find_uv_bin(), "tool", "run", f"--python={sys.executable}"]
    command = [*uvx, "--from", repository(tmp_path), "rollkeeper"]
    installation = Installation(tmp_path / "data", command)
    installation.run("help")  # The first run installs it, which takes as long as the index does.
    with installation.serving() as server:
        host = Visitor(server.url)
        host.submit(server.set_up_path, username="Ida", password=PASSWORD, samples="on")
        campaign = soup(host.get("/")).select_one("a[href^='/c/']")["href"]
        handout = host.post(
            reverse("story:new_handout", args=[campaign.split("/")[2]]),
            data={
                "title": "A map",
                "version": "new",
                "csrfmiddlewaretoken": host.cookies["csrftoken"],
            },
            files={"picture": picture_file()},
            follow_redirects=True,
        )
        picture = soup(handout).select_one("main img[src*='/pictures/']")["src"]
        assert host.get(picture).headers["Content-Type"] == "image/webp"


def at_the_table(browser, server, name):
    page = browser.new_page()
    page.goto(server.url)
    page.locator("[name=username]").fill(name)
    page.locator("[name=password]").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    page.get_by_role("link", name="The Salt Road").click()
    page.wait_for_load_state()
    return page
