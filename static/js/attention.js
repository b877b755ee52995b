// What waits for the viewer: the chime, marking news as read, and answering from any page.
{
  // --- The chime is a choice of each device.

  const toggle = document.getElementById("chime");
  let audio;

  // A browser lets a page make sound only after a tap or a key.
  const wakeAudio = () => localStorage.chime && (audio ??= new AudioContext()).resume();

  function chime() {
    if (!wakeAudio()) return;
    [660, 880].forEach((frequency, step) => {
      const start = audio.currentTime + step * 0.15;
      const tone = new OscillatorNode(audio, { frequency });
      const volume = new GainNode(audio);
      volume.gain.setValueAtTime(0.2, start).exponentialRampToValueAtTime(0.001, start + 0.6);
      tone.connect(volume).connect(audio.destination);
      tone.start(start);
      tone.stop(start + 0.6);
    });
  }

  const showChoice = () => toggle.setAttribute("aria-pressed", Boolean(localStorage.chime));
  toggle.addEventListener("click", () => {
    localStorage.chime = localStorage.chime ? "" : "on";
    showChoice();
    chime();
  });
  addEventListener("storage", showChoice);
  for (const gesture of ["click", "keydown"]) document.addEventListener(gesture, wakeAudio);
  showChoice();

  const count = () => Number(document.getElementById("attention-count").dataset.count);
  let heard = count();

  document.addEventListener("htmx:after:settle", () => {
    if (count() > heard) chime();
    heard = count();
  });

  // --- Read means seen: a journal entry counts once its beginning has rested on the screen.

  const REST_MS = 400;
  const LEAST_SHOWN_PX = 48;
  const reported = new Set();
  let restTimer;

  const topOf = (id) => document.getElementById(`told-${id}`)?.getBoundingClientRect().top;
  const barBottom = () => Math.max(0, document.getElementById("attention")?.getBoundingClientRect().bottom ?? 0);

  function isOnScreen(id) {
    const tabs = document.getElementById("tabs").getBoundingClientRect();
    const bottom = tabs.top > innerHeight / 2 ? tabs.top : innerHeight;
    return topOf(id) >= barBottom() - 1 && topOf(id) + LEAST_SHOWN_PX <= bottom;
  }

  // This is nobody's act, so it bypasses htmx, whose replies clear the notice.
  async function report(form, ids) {
    const body = new URLSearchParams([...new FormData(form), ...ids.map((id) => ["subject", id])]);
    const reply = await fetch(form.action, { method: "POST", body, headers: { "HX-Request": "true" } }).catch(() => null);
    return reply?.ok;
  }

  async function markRead() {
    const form = document.getElementById("mark-read");
    if (!form || document.hidden) return;
    const seen = form.dataset.entries?.split(" ").filter((id) => !reported.has(id) && isOnScreen(id));
    if (seen?.length === 0) return;
    seen?.forEach((id) => reported.add(id));
    (await report(form, seen ?? [])) ? htmx.trigger(document, "changed") : reported.clear();
  }

  // Outside the Journal an entry stays new until it is put away, but an undo must know who saw it.
  // Such a card may be folded away in a stack, or scrolled out of its pane, which an observer knows.
  const reportedSeen = new Set();
  const cardWatcher = new IntersectionObserver(async (cards) => {
    cardWatcher.disconnect();
    const form = document.getElementById("mark-seen");
    const shown = cards.filter((card) => card.intersectionRatio > 0.5 || card.intersectionRect.height >= LEAST_SHOWN_PX);
    const seen = shown.map(({ target }) => target.dataset.entry ?? target.id.replace("told-", "")).filter((id) => !reportedSeen.has(id));
    if (!form || !seen.length) return;
    seen.forEach((id) => reportedSeen.add(id));
    if (!(await report(form, seen))) reportedSeen.clear();
  });

  function markSeen() {
    if (document.hidden) return;
    for (const card of document.querySelectorAll("article[id^=told-], #attention-told")) cardWatcher.observe(card);
  }

  // The bar repeats the latest entry, unless the reader will come to it further down this page.
  // Once shown, it stays until it is read, since hiding it would move the page.
  let repeated;

  function notePosition() {
    const line = document.getElementById("attention-told");
    const entry = line?.dataset.entry;
    if (!(topOf(entry) >= 0 || reported.has(entry))) repeated = entry;
    if (line) line.hidden = entry !== repeated;
    clearTimeout(restTimer);
    restTimer = setTimeout(() => {
      markRead();
      markSeen();
    }, REST_MS);
  }

  for (const name of ["htmx:after:settle", "visibilitychange", "change"]) document.addEventListener(name, notePosition);
  document.addEventListener("scroll", notePosition, true);
  notePosition();

  // A stack of cards that was opened closes again once it is short.
  document.addEventListener("htmx:after:settle", () => {
    for (const toggle of document.querySelectorAll(".stack-toggle > :checked")) {
      if (getComputedStyle(toggle.parentNode).display === "none") toggle.checked = false;
    }
  });

  // --- What the bar shows is kept in the page's address, so that a redraw shows it too.

  function setInAddress(name, value) {
    const address = new URL(location);
    value ? address.searchParams.set(name, value) : address.searchParams.delete(name);
    history.replaceState(history.state, "", address);
  }

  document.addEventListener("click", ({ target }) => {
    const { addToAddress, dropFromAddress } = target.dataset;
    if (!addToAddress && !dropFromAddress) return;
    setInAddress(addToAddress ?? dropFromAddress, addToAddress && "1");
    htmx.trigger(document, "changed");
  });

  // Any other answer outdates the last call's result.
  document.addEventListener("submit", ({ target }) => {
    if (target.matches("#attention .stack form")) setInAddress("answered", target.id.match(/^answer-(.+)/)?.[1]);
  }, true);
}
