// Runs before the first paint. It is written in old JavaScript, so that any browser can read it.
(function () {
  var page = document.documentElement;
  var styles = "selector(:has(*)) and (color: color-mix(in srgb, red, red))";
  if (!("adoptedStyleSheets" in document && CSS.supports(styles))) {
    page.className = "too-old";
    return;
  }

  var dark = matchMedia("(prefers-color-scheme: dark)");
  dark.onchange = function () {
    page.dataset.bsTheme = dark.matches ? "dark" : "light";
  };
  dark.onchange();

  var zone = encodeURIComponent(Intl.DateTimeFormat().resolvedOptions().timeZone);
  // The server drew this page's times before it knew the zone, so live.js has it drawn again.
  if (document.cookie.indexOf("zone=" + zone) < 0) page.dataset.newZone = "true";
  document.cookie = "zone=" + zone + "; path=/; max-age=31536000; samesite=lax";

  // Some browsers keep a page for the Back button despite "no-store", with its secrets on it.
  // The person may have signed out since, so the page is blanked and asked for again.
  addEventListener("pagehide", function (event) {
    page.hidden = event.persisted;
  });
  addEventListener("pageshow", function (event) {
    if (event.persisted) location.reload();
  });
})();
