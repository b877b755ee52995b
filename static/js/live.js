// Keeps each element marked data-live (with an id) as the server would render it now.
// The socket only says that something changed; the page fetches what its viewer may see.
{
  const POLL_MS = 3000;
  const HEARTBEAT_MS = 20000;
  const offline = document.getElementById("offline");
  const regions = () => document.querySelectorAll("[data-live]");

  // --- Replacing only what changed

  const rendered = new WeakMap();
  const withoutTokens = (node) => node.outerHTML.replace(/(name="(?:once|csrfmiddlewaretoken)") value="[^"]*"/g, "$1");
  const remember = (region) => [...region.children].forEach((child) => rendered.set(child, withoutTokens(child)));
  const keyOf = (node) => node.id || rendered.get(node);

  const edited = (field) => {
    if (field.matches("select")) return field.selectedIndex !== Math.max(0, [...field.options].findIndex((o) => o.defaultSelected));
    return field.matches("[type=checkbox], [type=radio]") ? field.checked !== field.defaultChecked : field.value !== field.defaultValue;
  };
  const busy = (node) => node.matches(".htmx-request, :has(.htmx-request)");
  const inUse = (node) =>
    busy(node) ||
    [...node.querySelectorAll("input:not([type=hidden]), textarea, select")].some(
      (field) => edited(field) || (field === document.activeElement && !field.matches("[type=checkbox], [type=radio]")),
    );

  function replace(old, fresh) {
    const focusable = (node) => [...node.querySelectorAll("a, button, input, summary")];
    const focused = focusable(old).indexOf(document.activeElement);
    const folds = fresh.querySelectorAll("details");
    old.querySelectorAll("details").forEach((fold, index) => folds[index] && (folds[index].open = fold.open));
    for (const kept of old.querySelectorAll("[data-keep][id]")) fresh.querySelector(`#${CSS.escape(kept.id)}`)?.replaceWith(kept);
    old.replaceWith(fresh);
    focusable(fresh)[focused]?.focus({ preventScroll: true });
  }

  function reconcile(region, source) {
    remember(source);
    const wanted = new Set([...source.children].map(keyOf));
    for (const child of [...region.children]) if (!wanted.has(keyOf(child)) && !busy(child)) child.remove();
    const current = new Map([...region.children].map((child) => [keyOf(child), child]));
    let previous = null;
    for (let child of [...source.children]) {
      const old = current.get(keyOf(child));
      if (!old) previous ? previous.after(child) : region.prepend(child);
      else if (rendered.get(old) === rendered.get(child) || old.matches("[data-keep]") || inUse(old)) child = old;
      else replace(old, child);
      if (child !== old) {
        child.querySelectorAll("[data-live]").forEach(remember);
        htmx.process(child);
      }
      previous = child;
    }
  }

  // Not every browser anchors scrolling, so hold whatever is mid-screen in its place.
  function holdingScroll(change) {
    const anchor = scrollY > 0 && document.elementFromPoint(innerWidth / 3, innerHeight / 2);
    const top = anchor && anchor.getBoundingClientRect().top;
    change();
    if (anchor && anchor.isConnected) scrollBy({ top: anchor.getBoundingClientRect().top - top, behavior: "instant" });
  }

  // --- Fetching, one request at a time

  const due = new Set();
  let fetching = false;
  let behind = false;

  async function refresh(topic = "page") {
    const url = topic === "log" ? document.querySelector("[data-log-url]")?.dataset.logUrl : location.href;
    if (url) due.add(url);
    if (fetching) return;
    fetching = true;
    for (const next of due) {
      due.delete(next);
      await load(next);
    }
    fetching = false;
  }

  async function load(url) {
    try {
      const response = await fetch(url, { headers: { "X-Live": "1" }, signal: AbortSignal.timeout(15000) });
      // Signed out or no longer a member: the server's own page explains which.
      if (response.redirected || [403, 404].includes(response.status)) return location.reload();
      if (!response.ok) throw new Error(response.statusText);
      const page = new DOMParser().parseFromString(await response.text(), "text/html");
      const pairs = [...regions()].map((region) => [region, page.getElementById(region.id)]);
      holdingScroll(() => pairs.forEach(([region, source]) => source?.ownerDocument === page && reconcile(region, source)));
      if (url === location.href) behind = false;
    } catch {
      behind = true;
    }
    offline.hidden = !behind;
  }

  // --- Listening

  let socket;
  let heardAt = 0;
  let caughtUpAt = Date.now();

  function connect() {
    socket?.close();
    heardAt = Date.now();
    socket = new WebSocket(new URL(document.body.dataset.socket, location.href.replace(/^http/, "ws")));
    socket.onopen = () => refresh();
    socket.onmessage = ({ data }) => {
      heardAt = Date.now();
      if (data !== "pong") refresh(data);
    };
  }

  function tick() {
    if (document.hidden) return;
    const open = socket.readyState === WebSocket.OPEN;
    const silence = Date.now() - heardAt;
    // Even on an open line, catch up now and then: a signal between workers can be lost.
    if (!open || behind || Date.now() - caughtUpAt > 3 * HEARTBEAT_MS) {
      caughtUpAt = Date.now();
      refresh();
    }
    if (socket.readyState === WebSocket.CLOSED || silence > HEARTBEAT_MS + 3 * POLL_MS) connect();
    else if (open && silence > HEARTBEAT_MS) socket.send("ping");
  }

  if (regions().length) {
    regions().forEach(remember);
    connect();
    setInterval(tick, POLL_MS);
    document.addEventListener("changed", () => setTimeout(refresh));
    document.addEventListener("visibilitychange", () => document.hidden || connect());
    addEventListener("online", connect);
    addEventListener("offline", () => refresh());
  }
}
