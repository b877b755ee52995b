// What every control shares: one-use tokens, double taps and the error notice.
{
  const INERT_MS = 600;
  const notice = document.getElementById("notice");
  let noticeTimer;

  const say = (words) => {
    notice.textContent = words;
    clearTimeout(noticeTimer);
    noticeTimer = setTimeout(() => (notice.textContent = ""), 12000);
  };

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

  // The token is kept after a failure, so that trying again cannot act twice.
  document.addEventListener("htmx:afterRequest", ({ detail: { elt, successful, xhr } }) => {
    if (!successful || xhr.status === 422 || !elt.matches("form[hx-post]")) return;
    notice.textContent = "";
    if (elt.matches("[data-reset]")) {
      if (document.activeElement.form === elt && document.activeElement.matches("input, textarea")) document.activeElement.blur();
      elt.reset();
      elt.dispatchEvent(new Event("change", { bubbles: true }));
    }
    if (elt.elements.once) elt.elements.once.value = crypto.getRandomValues(new Uint32Array(3)).join("");
  });

  document.addEventListener("htmx:responseError", ({ detail: { xhr } }) => {
    const worded = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
    say(worded ? xhr.responseText : `That did not work (error ${xhr.status}). Reload the page and try again.`);
  });
  for (const failure of ["htmx:sendError", "htmx:timeout"]) {
    document.addEventListener(failure, () => say("The server did not answer. Try again: it will count only once."));
  }

  document.addEventListener("click", ({ target }) => {
    if (target === notice) notice.textContent = "";
    if (target.closest("[data-back]")) history.back();
    if (target.closest("[data-print]")) print();
    for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(target);
  });

  // data-when="kind a b" shows an element only while its form's field `kind` is a or b.
  function showWhatApplies() {
    for (const element of document.querySelectorAll("form [data-when]")) {
      const [name, ...values] = element.dataset.when.split(" ");
      element.hidden = !new FormData(element.closest("form")).getAll(name).some((value) => value && values.includes(value));
    }
    for (const chosen of document.querySelectorAll(".chips-scroll [type=radio]:checked")) {
      const chip = chosen.parentElement, strip = chip.parentElement;
      strip.scrollLeft += chip.getBoundingClientRect().x - strip.getBoundingClientRect().x - (strip.clientWidth - chip.offsetWidth) / 2;
    }
  }
  document.addEventListener("change", showWhatApplies);
  showWhatApplies();

  document.addEventListener("submit", (event) => {
    const question = event.submitter?.dataset.confirm;
    if (question && !confirm(question)) {
      event.preventDefault();
      event.stopPropagation();
    }
  }, true);
}
