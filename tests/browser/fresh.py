"""Compares a page that has been open for a while with a fresh load of its address."""

import time
from contextlib import suppress
from difflib import unified_diff

from playwright.sync_api import Error

# One line for each element and text. Left out is what belongs to this tab alone: its tokens,
# its open menus, and whatever a script or a fragment looks after.
OUTLINE = """() => {
  const lines = [document.title];
  const walk = (node, depth) => {
    const indent = " ".repeat(depth);
    if (node.nodeType === Node.TEXT_NODE) {
      const text = node.data.replace(/\\s+/g, " ").trim();
      if (text) lines.push(indent + text);
    }
    if (node.nodeType !== Node.ELEMENT_NODE || node.matches("[hx-morph-skip]")) return;
    const ownState = ["open", "data-htmx-powered", ...(node.dataset.keep ?? "").split(" ")];
    if (node.matches("[name=once], [name=csrfmiddlewaretoken]")) ownState.push("value");
    if (node.matches("[data-when]")) ownState.push("hidden");
    const attributes = [...node.attributes]
      .filter(({ name, value }) => !ownState.includes(name) && (name !== "class" || value.trim()))
      .map(({ name, value }) => `${name}="${value.replace(/\\s+/g, " ").trim()}"`);
    lines.push(`${indent}<${[node.localName, ...attributes.sort()].join(" ")}>`);
    // "now" turns into "1 min" by itself.
    if (!node.matches("time")) node.childNodes.forEach((child) => walk(child, depth + 1));
  };
  walk(document.body, 0);
  return lines;
}"""
SECONDS_TO_CATCH_UP = 15


def expect_fresh(page, fresh_tab, why=""):
    """`fresh_tab` is another tab of the same browser."""
    deadline = time.monotonic() + SECONDS_TO_CATCH_UP
    while True:
        fresh_tab.goto(page.url)
        wanted = fresh_tab.evaluate(OUTLINE)
        fresh_tab.goto("about:blank")
        shown = []
        for _ in range(10):
            with suppress(Error):  # a page that needs other scripts reloads, and cannot be read
                shown = page.evaluate(OUTLINE)
            if shown == wanted:
                return
            page.wait_for_timeout(100)
        difference = unified_diff(shown, wanted, "the open page", "a fresh load", lineterm="")
        assert time.monotonic() < deadline, "\n".join([why, *difference])
