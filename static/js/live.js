// Keeps an open page equal to a fresh load of its address.
// The socket says only that something changed. The #live element in base.html then fetches the
// page and morphs the body into it, and keep-typing.js saves what the person was doing.
{
  const POLL_MS = 3000;
  const HEARTBEAT_MS = 20000;
  const live = document.getElementById("live");
  let behind = false;

  // --- Fetching

  // "log" means that only rolls were added. A page that can fetch just those has an element of
  // its own that listens for "rolled".
  const refresh = (topic = "page") => {
    const listener = topic === "log" && document.querySelector("[hx-trigger~=rolled]");
    listener ? htmx.trigger(listener, "rolled", {}, false) : htmx.trigger(live, "changed", {}, false);
  };

  const showOffline = () => (document.getElementById("offline").hidden = !behind);
  const isRefresh = (event) => event.target === live || event.target.matches?.("[hx-trigger~=rolled]");
  const assetsIn = (html) => String(html.split("</head>")[0].match(/"[^"]+\.(?:css|js)"/g));
  const assets = assetsIn(document.head.outerHTML);

  // Without htmx's own headers, no view can mistake this for a request for a fragment.
  live.addEventListener("htmx:config:request", ({ detail: { ctx } }) => (ctx.request.headers = { "X-Live": "1" }));

  document.addEventListener("htmx:after:request", (event) => {
    if (!isRefresh(event)) return;
    event.stopImmediatePropagation();
    const { response: { raw }, text } = event.detail.ctx;
    // Signed out, no longer allowed here, or in need of other scripts: only a real load will do.
    const moved = raw.redirected || [403, 404].includes(raw.status);
    if (moved || (raw.ok && event.target === live && assetsIn(text) !== assets)) location.reload();
    if (moved || !raw.ok) event.preventDefault();
    behind = !raw.ok;
    showOffline();
  }, true);

  document.addEventListener("htmx:error", (event) => {
    if (!isRefresh(event)) return;
    event.stopImmediatePropagation();
    behind = true;
    showOffline();
  }, true);

  // --- Listening

  let socket;
  let heardAt = 0;

  // The GM sees who is online, and nobody who is looking needs a push.
  const sayIfLooking = () => socket.readyState === WebSocket.OPEN && socket.send(document.visibilityState);

  function connect() {
    socket?.close();
    heardAt = Date.now();
    socket = new WebSocket(new URL(live.dataset.socket, location.href.replace(/^http/, "ws")));
    // Whatever happened while the line was down sent no signal.
    socket.onopen = () => {
      sayIfLooking();
      refresh();
    };
    socket.onmessage = ({ data }) => {
      heardAt = Date.now();
      if (data !== "pong") refresh(data);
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
  connect();
  setInterval(tick, POLL_MS);
  document.addEventListener("visibilitychange", () => (document.hidden ? sayIfLooking() : connect()));
  addEventListener("online", connect);
  addEventListener("offline", () => refresh());
}
