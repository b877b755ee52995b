from axe_playwright_python.sync_playwright import Axe

ALL_RULES = {"resultTypes": ["violations"]}
COLOURS_ALONE = ALL_RULES | {"runOnly": ["color-contrast", "link-in-text-block"]}
# A button fades to the other theme's colours, and halfway there its contrast is low.
COLOURS_SETTLED = """async () => {
  const fades = document.getAnimations().filter((each) => each instanceof CSSTransition);
  await Promise.allSettled(fades.map((each) => each.finished));
}"""


def violations_on(page):
    """What axe finds in either theme. The dark one differs only in its colours."""
    for scheme, options in (("light", ALL_RULES), ("dark", COLOURS_ALONE)):
        page.emulate_media(color_scheme=scheme)
        page.wait_for_selector(f"[data-bs-theme={scheme}]")
        page.evaluate(COLOURS_SETTLED)
        for violation in Axe().run(page, options=options).response["violations"]:
            yield f"{scheme}: {violation['id']}: {violation['nodes'][0]['html'][:150]}"
