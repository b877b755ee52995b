// Runs before the first paint: follows the device's theme, and tells the server its time zone.
{
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const follow = () => (document.documentElement.dataset.bsTheme = dark.matches ? "dark" : "light");
  dark.addEventListener("change", follow);
  follow();

  const zone = encodeURIComponent(Intl.DateTimeFormat().resolvedOptions().timeZone);
  document.cookie = `zone=${zone}; path=/; max-age=31536000; samesite=lax`;
}
