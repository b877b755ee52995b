// What every control shares: one-use tokens, double taps, menus and the error notice.
{
  const INERT_MS = 600;
  const notice = document.getElementById("notice");
  let noticeTimer;

  const hush = () => {
    notice.textContent = "";
    document.querySelector("dialog .notice")?.remove();
  };

  const say = (words) => {
    hush();
    notice.textContent = words;
    // Whatever is outside an open dialog is dimmed, and silent to a screen reader.
    const dialog = document.querySelector("dialog[open]");
    if (dialog) dialog.appendChild(notice.cloneNode(true)).removeAttribute("id");
    clearTimeout(noticeTimer);
    noticeTimer = setTimeout(() => notice.textContent === words && hush(), 12000);
  };

  // The Table stays open all evening, and has no room to keep a banner.
  const messages = document.querySelector(".at-table #messages");
  if (messages?.innerText) {
    say(messages.innerText);
    messages.replaceChildren();
  }

  // A refused form comes back scrolled to its top, and what is wrong may be screens below.
  const problem = document.querySelector("main form :is(.alert-danger, [aria-invalid=true])");
  problem?.focus({ preventScroll: true });
  problem?.scrollIntoView({ block: "center", behavior: "instant" });

  // A second tap in the same place belongs to the first, even if the reply has moved the page.
  let lastTap = { at: -INERT_MS };
  document.addEventListener("click", (event) => {
    const button = event.target.closest("form[hx-post] button:not([type=button], [type=reset])");
    if (!button) return;
    const near = event.detail && Math.hypot(event.clientX - lastTap.x, event.clientY - lastTap.y) < 20;
    if (event.timeStamp - lastTap.at < INERT_MS && (button === lastTap.button || near)) {
      event.preventDefault();
      event.stopPropagation();
    } else {
      lastTap = { at: event.timeStamp, button, x: event.clientX, y: event.clientY };
    }
  }, true);

  // A request that only previews a form must not use up the form's token.
  document.addEventListener("htmx:config:request", ({ detail: { ctx: { sourceElement, request } } }) => {
    if (request.method === "GET") request.body.delete("csrfmiddlewaretoken");
    if (request.method === "GET" || sourceElement.matches("[data-preview]")) request.body.delete("once");
  });

  // The token is kept after a failure, so that trying again cannot act twice.
  document.addEventListener("htmx:after:request", ({ detail: { ctx: { sourceElement, request, response } } }) => {
    const form = request.form ?? sourceElement;
    if (!response.raw.ok || request.method !== "POST" || sourceElement.matches("[data-preview]") || !form.matches("form")) return;
    hush();
    if (form.elements.once) form.elements.once.value = crypto.getRandomValues(new Uint32Array(3)).join("");
  });

  // A 422 is a form with its errors, and is swapped in. Any other failure becomes a notice.
  document.addEventListener("htmx:response:error", ({ detail: { ctx } }) => {
    const { status, headers } = ctx.response;
    if (status === 422) return;
    const worded = headers.get("Content-Type")?.startsWith("text/plain");
    say(worded ? ctx.text : `That did not work (error ${status}). Reload the page and try again.`);
    Object.assign(ctx, { swap: "none", text: "" });
  });
  document.addEventListener("htmx:error", ({ detail: { ctx } }) => {
    if (ctx?.request.method === "POST") say("The server did not answer. Try again: it will count only once.");
  });

  document.addEventListener("click", ({ target }) => {
    if (target.matches(".notice")) hush();
    if (target.closest("[data-back]")) history.back();
    if (target.closest("[data-print]")) print();
    for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(target);
  });

  document.addEventListener("keydown", ({ key }) => {
    const menu = key === "Escape" && document.querySelector(".menu[open]");
    if (!menu) return;
    menu.open = false;
    menu.querySelector("summary").focus();
  });

  // For Enter on a choice, Chromium passes over the button of ignore_enter.html and presses the next.
  document.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target.matches("[type=checkbox], [type=radio], select")) event.preventDefault();
  });

  // A menu near the foot of a phone would open behind the tabs.
  document.addEventListener("toggle", ({ target }) => target.matches("main .menu[open]") && target.lastElementChild.scrollIntoView({ block: "nearest" }), true);

  document.addEventListener("change", ({ target }) => {
    if (!target.matches("[data-show-password]")) return;
    for (const field of target.form.querySelectorAll("[autocomplete$=password]")) field.type = target.checked ? "text" : "password";
  });

  // data-when="kind a b" shows an element only while its form's field `kind` is a or b.
  function showWhatApplies() {
    for (const element of document.querySelectorAll("form [data-when]")) {
      const [name, ...values] = element.dataset.when.split(" ");
      element.hidden = !new FormData(element.closest("form")).getAll(name).some((value) => value && values.includes(value));
    }
  }
  document.addEventListener("change", showWhatApplies);
  document.addEventListener("htmx:after:settle", showWhatApplies);
  showWhatApplies();

  // The Story's sidebar can be longer than its room, as a list or as a phone's strip.
  const centre = (list, item, start, size) => {
    if (!item) return;
    const [outer, inner] = [list, item].map((element) => element.getBoundingClientRect());
    const [from, to] = [inner[start] - outer[start], outer[size] - inner[size]];
    if (from > to * 0.8) list.scrollBy({ [start]: from - to / 2, behavior: "instant" });
  };
  const sidebar = document.getElementById("story-sidebar");
  const group = sidebar?.querySelector(".sidebar-group");
  centre(sidebar, sidebar?.querySelector(".is-current"), "left", "width");
  centre(group, group?.querySelector("[aria-current]"), "top", "height");

  document.addEventListener("submit", (event) => {
    const dropsWords = event.submitter?.matches("[data-ignores-words]") && [...event.target.querySelectorAll("textarea")].some(isEdited);
    const question = dropsWords ? "This drops what you have written here. Go on?" : event.submitter?.dataset.confirm;
    if (question && !confirm(question)) {
      event.preventDefault();
      event.stopPropagation();
    }
  }, true);
}
