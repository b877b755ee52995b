// Keeps an open page equal to a fresh load of its address.
// The socket says only that something changed. The #live element in base.html then fetches the
// page and morphs the body into it, and keep-typing.js saves what the person was doing.
if (document.getElementById("live")) {
  const POLL_MS = 3000;
  const HEARTBEAT_MS = 20000;
  const LEAVING_MS = 20000;
  const live = document.getElementById("live");

  // --- Fetching

  // A signal and a drawn page each name the latest change that the viewer may know of. Signals
  // wait for any reply that may draw the page, so that an act's own signal costs no second fetch.
  let drawnVersion = live.dataset.version;
  let due;
  let behind = false;
  let drawings = 0;
  const awaited = new Map();

  // "log" means that only rolls were added. A page that can fetch just those has an element of
  // its own that listens for "rolled".
  function refresh(part = "page", version = undefined) {
    if (due && due.version !== version) version = undefined;
    due = { part: due?.part === "page" ? "page" : part, version };
    fetchIfDue();
  }

  function fetchIfDue() {
    if (!due || awaited.size) return;
    const { part, version } = due;
    due = undefined;
    if (version === drawnVersion) return;
    const log = part === "log" && document.querySelector("[hx-trigger~=rolled]");
    log ? htmx.trigger(log, "rolled", {}, false) : htmx.trigger(live, "refresh", {}, false);
  }

  const isRefresh = (ctx) => ctx?.sourceElement.matches("#live, [hx-trigger~=rolled]");
  const assetsIn = (html) => String(html.split("</head>")[0].match(/"[^"]+\.(?:css|js)"/g));
  const assets = assetsIn(document.head.outerHTML);

  function setBehind(isBehind) {
    behind = isBehind;
    document.getElementById("offline").hidden = !behind;
  }

  // A reload would cancel the way to the next page, as after deleting what this one shows.
  let leavingAt = -Infinity;
  addEventListener("submit", (event) => event.defaultPrevented || (leavingAt = Date.now()));

  function reload() {
    const wait = leavingAt + LEAVING_MS - Date.now();
    wait > 0 ? setTimeout(refresh, wait) : location.reload();
  }

  // When a session ends, the Table's address shows another page. Whoever is in mid-sentence keeps
  // the Table, under the address that it has between sessions.
  function keepTableIfWriting(html) {
    const isLeaving = document.body.matches(".at-table") && !/<body[^>]*at-table/.test(html);
    const fields = [...document.querySelectorAll(":is(input, textarea):is(:focus, dialog[open] *)")];
    if (!isLeaving || !fields.some((field) => !isTick(field) && isEdited(field))) return;
    const address = new URL(location);
    address.searchParams.set("play", "1");
    history.replaceState(history.state, "", address);
  }

  document.addEventListener("changed", () => refresh());

  // Without htmx's own headers, no view can mistake this for a request for a fragment.
  live.addEventListener("htmx:config:request", ({ detail: { ctx } }) => (ctx.request.headers = { "X-Live": "1" }));

  document.addEventListener("htmx:before:request", ({ detail: { ctx } }) => {
    if (isRefresh(ctx) || ctx.request.method === "POST" || ctx.target === document.body) awaited.set(ctx, { drawings, search: location.search });
  });

  document.addEventListener("htmx:finally:request", ({ detail: { ctx } }) => {
    if (ctx.hx?.redirect) leavingAt = Date.now();
    awaited.delete(ctx);
    // Not at once, or htmx would take it for a second request from an element that is still busy.
    queueMicrotask(fetchIfDue);
  });

  document.addEventListener("htmx:before:swap", ({ detail: { tasks } }) => {
    const fresh = tasks[0]?.fragment.querySelector("#live");
    if (!fresh) return;
    drawnVersion = fresh.dataset.version;
    drawings += 1;
  });

  document.addEventListener("htmx:after:request", (event) => {
    const { ctx } = event.detail;
    if (!isRefresh(ctx)) return;
    event.stopImmediatePropagation();
    const { response: { raw }, text } = ctx;
    const asked = awaited.get(ctx);
    const isWholePage = raw.ok && ctx.sourceElement === live;
    if (isWholePage) keepTableIfWriting(text);
    const isOvertaken = asked.drawings !== drawings || asked.search !== location.search;
    // Signed out, no longer allowed here, or in need of other scripts: only a real load will do.
    const moved = raw.redirected || [403, 404, 409, 410].includes(raw.status);
    const needsLoad = moved || (isWholePage && !isOvertaken && assetsIn(text) !== assets);
    if (needsLoad) reload();
    else if (isOvertaken) refresh();
    if (needsLoad || isOvertaken || !raw.ok) event.preventDefault();
    setBehind(!raw.ok && !moved);
  }, true);

  document.addEventListener("htmx:error", (event) => {
    if (!isRefresh(event.detail.ctx)) return;
    event.stopImmediatePropagation();
    setBehind(true);
  }, true);

  // --- Listening

  let socket;
  let heardAt = 0;

  // The GM sees who is online, and nobody who is looking needs a push.
  const sayIfLooking = () => socket.readyState === WebSocket.OPEN && socket.send(document.visibilityState);

  // The first socket is told the page's version and unread count, and signals only if either is
  // out of date. A later one cannot know who came online or what was read while the line was down.
  function connect() {
    const isFirst = !socket;
    const address = new URL(live.dataset.socket, location.href.replace(/^http/, "ws"));
    if (isFirst) address.search = new URLSearchParams({ version: drawnVersion, unread: live.dataset.unread });
    socket?.close();
    heardAt = Date.now();
    socket = new WebSocket(address);
    socket.onopen = () => {
      sayIfLooking();
      if (!isFirst) refresh();
    };
    socket.onmessage = ({ data }) => {
      heardAt = Date.now();
      if (data !== "pong") refresh(...data.split(" "));
    };
  }

  function tick() {
    if (document.hidden) return;
    const open = socket.readyState === WebSocket.OPEN;
    const silence = Date.now() - heardAt;
    if (!open || behind) refresh();
    if (socket.readyState === WebSocket.CLOSED || silence > HEARTBEAT_MS + 3 * POLL_MS) connect();
    else if (open && silence > HEARTBEAT_MS) socket.send("ping");
  }

  // htmx sets up the page on a timer, which may fall before this script or after it.
  htmx.process(live);
  if (document.documentElement.dataset.newZone) refresh();
  connect();
  setInterval(tick, POLL_MS);
  document.addEventListener("visibilitychange", () => (document.hidden ? sayIfLooking() : connect()));
  addEventListener("online", connect);
  addEventListener("offline", () => refresh());
}
