"""Chromium's own push service is out of reach, so a script stands in for subscribing to it."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connections
from playwright.sync_api import expect

from campaign.services.presence import looking
from notifications.models import Device
from tests.notifications import sending
from tests.notifications.playing import call
from tests.notifications.sending import PUBLIC_URL
from tests.notifications.stand_ins import WEBHOOK, standing_in
from tests.programs import wait_until

SUBSCRIBE = """
PushManager.prototype.getSubscription = async () => null;
const keys = {{ p256dh: "{public_key}", auth: "{auth_secret}" }};
const toJSON = () => ({{ endpoint: "{endpoint}", keys }});
PushManager.prototype.subscribe = async () => ({{ toJSON }});
"""
# Chromium forgets a notification if it is asked for its list while that one is on its way to the
# screen, so the list is read only once the worker has shown it.
WATCH = """() => {
  const show = registration.showNotification.bind(registration);
  registration.showNotification = async (...given) => {
    await show(...given);
    self.shown = true;
  };
}"""
SHOWN = """async () => {
  const worker = await navigator.serviceWorker.ready;
  return (await worker.getNotifications()).map(({ title, data }) => ({ title, path: data }));
}"""


def deliver():
    """On a thread of its own, as in the server, since Playwright's event loop has this one."""
    with ThreadPoolExecutor(1) as thread:
        thread.submit(sending.deliver).result()
        thread.submit(connections.close_all)


@pytest.fixture
def outside():
    with standing_in() as outside:
        yield outside


def test_a_phone_turns_pushes_on_and_shows_one_and_caches_nothing(browse, xina, outside, settings):
    settings.PUBLIC_URL = PUBLIC_URL
    wren, phone = xina.character("Wren", xina.player, {"History": 12}), outside.subscriber()
    page = browse(xina, xina.player, permissions=["notifications"])
    page.add_init_script(SUBSCRIBE.format(**phone.fields))
    page.get_by_label("Account: player").click()
    page.get_by_role("link", name="Notifications").click()
    page.get_by_role("button", name="Turn on notifications").click()
    expect(page.get_by_role("button", name="Turn off")).to_be_visible()

    wait_until(lambda: not looking([xina.player.id]))
    call(xina, wren)
    deliver()
    (push,) = phone.received
    tools, workers = page.context.new_cdp_session(page), []
    tools.on(
        "ServiceWorker.workerRegistrationUpdated", lambda e: workers.extend(e["registrations"])
    )
    tools.send("ServiceWorker.enable")
    wait_until(lambda: page.evaluate("true") and workers)
    to = {"origin": workers[0]["scopeURL"], "registrationId": workers[0]["registrationId"]}
    (worker,) = page.context.service_workers
    worker.evaluate(WATCH)
    tools.send("ServiceWorker.deliverPushMessage", to | {"data": json.dumps(push)})
    wait_until(lambda: worker.evaluate("self.shown"))
    assert page.evaluate(SHOWN) == [push]
    assert page.evaluate("caches.keys()") == []

    renewed = outside.subscriber()
    worker.evaluate(f"() => {{ {SUBSCRIBE.format(**renewed.fields)} }}")
    worker.evaluate("renew()")
    assert Device.objects.get().endpoint == renewed.endpoint


def test_a_browser_that_refuses_is_told_how_to_allow_it(browse, xina, settings):
    settings.PUBLIC_URL = PUBLIC_URL
    page = browse(xina, xina.player, permissions=[])
    page.add_init_script('Notification.requestPermission = async () => "denied"')
    page.goto("/accounts/notifications/")
    page.get_by_role("button", name="Turn on notifications").click()
    expect(page.get_by_text("has not allowed notifications")).to_be_visible()


def test_rollkeeper_can_be_installed(browse, xina):
    page = browse(xina, xina.player)
    tools = page.context.new_cdp_session(page)
    manifest = tools.send("Page.getAppManifest")
    assert manifest["errors"] == []
    for icon in json.loads(manifest["data"])["icons"]:
        assert page.request.get(icon["src"]).headers["content-type"] == "image/png"
    obstacles = tools.send("Page.getInstallabilityErrors")["installabilityErrors"]
    assert {obstacle["errorId"] for obstacle in obstacles} <= {"in-incognito"}


def test_a_gm_connects_discord_and_sees_the_test_arrive(browse, xina, outside):
    page = browse(xina, xina.gm)
    page.goto(xina.url("campaign:settings"))
    page.get_by_role("link", name="Discord").click()
    page.get_by_label("Webhook URL").fill(WEBHOOK)
    page.get_by_role("button", name="Connect and send a test").click()
    expect(page.get_by_text("Sending a test")).to_be_visible()
    deliver()
    expect(page.get_by_text("Discord accepted the latest message")).to_be_visible()
    assert "Rollkeeper is connected" in outside.heard
