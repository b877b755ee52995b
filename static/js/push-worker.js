// Shows pushes. It handles no fetches, so no private page is ever kept in the browser's cache.
addEventListener("install", () => skipWaiting());

addEventListener("push", (event) => {
  const { title, path } = event.data.json();
  // The tag makes a campaign's new notification replace its last.
  const options = { tag: path, renotify: true, data: path, icon: "/static/icons/192.png" };
  event.waitUntil(registration.showNotification(title, options));
});

addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(open(new URL(event.notification.data, location).href));
});

addEventListener("pushsubscriptionchange", (event) => event.waitUntil(renew()));

// A browser may end a subscription at any time, while no page of ours is open.
async function renew() {
  const reply = await fetch("/accounts/notifications/renewal/");
  const { server_key, token } = reply.ok && !reply.redirected ? await reply.json() : {};
  if (!server_key) return;
  const subscription = await registration.pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: server_key });
  const { endpoint, keys } = subscription.toJSON();
  const body = new URLSearchParams({ endpoint, public_key: keys.p256dh, auth_secret: keys.auth, csrfmiddlewaretoken: token });
  await fetch("/accounts/notifications/on/", { method: "POST", body });
}

// What waits can be answered on any page of its campaign, so one that is open already will do.
async function open(url) {
  const pages = await clients.matchAll({ type: "window", includeUncontrolled: true });
  const page = pages.find((client) => client.url.startsWith(url));
  return page ? page.focus() : clients.openWindow(url);
}
