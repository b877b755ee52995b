// Whatever is typed in a textarea is kept on this device until the server has taken it, the person
// cancels it, or they sign out. A textarea needs only a form and a name; data-no-draft opts out.
// A one-line field opts in with data-draft. data-sets-draft-aside marks a text that the person has
// just asked for in place of their own, such as a file's.
{
  const PREFIX = "draft ";
  const DRAFTED = "textarea[name]:not([readonly], [data-no-draft]), input[data-draft]";
  const KEPT_MS = 30 * 24 * 60 * 60 * 1000;
  // These say which version the typing began from, so a draft cannot overwrite a later change.
  const COMPANIONS = ["version", "base", "once"];
  const shelf = document.getElementById("drafts");
  const { account, method } = shelf.dataset;

  const actionOf = (form) => new URL(form.getAttribute("hx-post") ?? form.getAttribute("action") ?? "", location).pathname;
  const keyOf = (field) => `${PREFIX}${actionOf(field.form)} ${field.id || field.name}`;
  const isDrafted = (field) => field.form && field.matches(DRAFTED);
  const fieldsIn = (parent) => [...(parent.elements ?? parent.querySelectorAll(DRAFTED))].filter(isDrafted);
  const read = (key) => JSON.parse(localStorage.getItem(key));
  const drafts = () => Object.keys(localStorage).filter((key) => key.startsWith(PREFIX)).map((key) => [key, read(key)]);
  // A form that comes back with errors shows what was typed, which is not yet what is stored.
  const refused = new Set();
  const isStored = (field, text) => method === "GET" && !refused.has(actionOf(field.form)) && text.trim() === field.defaultValue.trim();

  // --- Keeping

  function keep(field, { isSent = false } = {}) {
    const { form, value: text } = field;
    const isFromAFile = field.matches("[data-sets-draft-aside]") && !isEdited(field);
    if (!text.trim() || isStored(field, text) || isFromAFile) return forget(keyOf(field));
    const hidden = [...form.querySelectorAll("[type=hidden]")].filter(({ name }) => COMPANIONS.includes(name));
    const companions = Object.fromEntries(hidden.map(({ name, value }) => [name, value]));
    const title = document.title.replace(/^\(\d+\) /, "");
    const draft = { account, text, companions, isSent, title, action: actionOf(form), page: location.pathname + location.search, at: Date.now() };
    localStorage.setItem(keyOf(field), JSON.stringify(draft));
  }

  function forget(key) {
    localStorage.removeItem(key);
    restored.delete(key);
    showShelf();
  }

  const forgetAllOf = (form) => fieldsIn(form).map(keyOf).forEach(forget);

  let lastTyped;
  document.addEventListener("input", ({ target }) => {
    if (!isDrafted(target)) return;
    lastTyped = keyOf(target);
    keep(target);
  });
  const keepAsSent = (form) => fieldsIn(form).forEach((field) => keep(field, { isSent: true }));
  document.addEventListener("submit", ({ target }) => keepAsSent(target), true);
  document.addEventListener("change", ({ target: { form } }) => form?.matches("[hx-post][hx-trigger~='change,']") && keepAsSent(form), true);
  document.addEventListener("reset", ({ target }) => forgetAllOf(target));
  document.addEventListener("click", ({ target }) => {
    if (target.matches("form :is(a, button)") && target.textContent.trim() === "Cancel") forgetAllOf(target.closest("form"));
  }, true);

  // Typing that went on after the form was sent is no longer marked as sent, and so stays.
  function forgetSent(action) {
    for (const [key, draft] of drafts()) if (draft.isSent && draft.action === action) forget(key);
  }

  document.addEventListener("htmx:after:request", ({ detail: { ctx: { sourceElement, request, response } } }) => {
    if (request.method !== "POST" || sourceElement.matches("[data-preview]")) return;
    const action = new URL(request.action, location).pathname;
    if (response.status === 422) refused.add(action);
    if (!response.raw.ok) return;
    refused.delete(action);
    forgetSent(action);
  }, true);

  // --- Bringing back

  const restored = new Set();
  const seen = new WeakMap();

  function restore() {
    for (const field of fieldsIn(document)) {
      const key = keyOf(field);
      const draft = seen.get(field) !== key && read(key);
      seen.set(field, key);
      if (!draft) continue;
      if (isStored(field, draft.text)) {
        forget(key);
      } else if (field.matches("[data-sets-draft-aside]")) {
        // Under a key that no field has, it is offered for copying.
        localStorage.setItem(`${key} ${draft.at}`, JSON.stringify({ ...draft, isSent: false }));
        forget(key);
      } else if (draft.isSent && field.matches("[data-replaces-draft]")) {
        // The server answered with a newer text, such as that of a file sent with the form.
        keep(field, { isSent: true });
      } else if (field.defaultValue.trim() !== draft.text.trim()) {
        field.value = draft.text;
        for (const [name, value] of Object.entries(draft.companions)) field.form.elements[name]?.setAttribute("value", value);
        for (let fold = field; (fold = fold.parentElement.closest("details")); ) fold.open = true;
        restored.add(key);
        field.dispatchEvent(new Event("input", { bubbles: true }));
      }
    }
    showShelf();
  }

  // The shelf says what was brought back. It also holds any text whose form has gone from this
  // page, and on the home page all of them, since a deleted page cannot be found again.
  function showShelf() {
    const onPage = fieldsIn(document).map(keyOf);
    const belongsHere = ({ page, action }) => location.pathname === "/" || [page.split("?")[0], action].includes(location.pathname);
    const shown = new Map(drafts().filter(([key, draft]) => (onPage.includes(key) ? restored.has(key) : belongsHere(draft))));
    const isCurrent = (card) => shown.has(card.dataset.key) && card.matches(".draft-restored") === onPage.includes(card.dataset.key);
    for (const card of [...shelf.children]) isCurrent(card) ? shown.delete(card.dataset.key) : card.remove();
    for (const [key, draft] of shown) shelf.append(cardFor(key, draft, onPage.includes(key)));
    // Words that vanished while they were being typed must be seen to be safe.
    if (shown.has(lastTyped) && !onPage.includes(lastTyped)) shelf.scrollIntoView({ block: "center" });
  }

  function cardFor(key, { text, title, page }, isRestored) {
    const card = document.getElementById(isRestored ? "draft-restored" : "draft-homeless").content.firstElementChild.cloneNode(true);
    card.dataset.key = key;
    if (!isRestored) {
      card.querySelector("textarea").value = text;
      Object.assign(card.querySelector("a"), { href: page, textContent: title });
    }
    return card;
  }

  shelf.addEventListener("click", ({ target }) => {
    if (!target.matches("[data-discard]")) return;
    const { key } = target.closest("[data-key]").dataset;
    const field = fieldsIn(document).find((field) => keyOf(field) === key);
    if (field) field.value = field.defaultValue;
    forget(key);
    // The form's hidden fields are still the draft's.
    if (field) htmx.trigger(document, "changed");
  });

  // --- As a page opens

  // A sign-in can also end unasked, as when the password is changed elsewhere. The drafts then
  // wait, unshown, for the same account.
  document.addEventListener("submit", ({ target }) => {
    if (actionOf(target) === shelf.dataset.signOut) for (const [key] of drafts()) localStorage.removeItem(key);
  });
  // A page that failed before it knew who was asking has no account, not even an empty one.
  if (account === "") sessionStorage.clear();
  if (account) {
    for (const [key, draft] of drafts()) if (draft.account !== account || Date.now() - draft.at > KEPT_MS) localStorage.removeItem(key);
    const saved = document.cookie.match(/(?:^|; )saved="?([^";]+)/);
    if (saved) {
      document.cookie = "saved=; path=/; max-age=0";
      forgetSent(saved[1]);
    }
    restore();
    document.addEventListener("htmx:after:settle", restore);
    addEventListener("storage", showShelf);
  }
}
