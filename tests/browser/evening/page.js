// Runs in each page of a random evening. It finds controls by the words that a person sees, and
// holds replies back by seeded amounts, so that they come late and out of order.
(seed) => {
  const DELAYS_MS = [0, 0, 0, 20, 120, 350];
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const realFetch = window.fetch.bind(window);
  const evening = (window.evening = { waiting: 0, acts: 0, errors: [] });
  addEventListener("error", ({ message }) => evening.errors.push(message));
  // These people mean every tap, even one for everyone straight after the same for a few.
  window.confirm = () => true;

  window.fetch = async (address, options) => {
    const delay = DELAYS_MS[Math.floor(random() * DELAYS_MS.length)];
    evening.waiting += 1;
    try {
      return await realFetch(address, options);
    } finally {
      await new Promise((resolve) => setTimeout(resolve, delay));
      evening.waiting -= 1;
      if (options?.method === "POST") evening.acts += 1;
    }
  };

  evening.isQuiet = () => !evening.waiting && !document.querySelector(".htmx-request, [data-settling]");

  const isShown = (element) => element.getClientRects().length && getComputedStyle(element).visibility === "visible";
  const nameOf = (control) => (control.getAttribute("aria-label") ?? (control.labels?.[0] ?? control).innerText).replace(/\s+/g, " ").trim();

  // `within` is a selector, and `beside` some words that the same card must show.
  evening.find = (name, within, beside) =>
    [...document.querySelectorAll(within)]
      .filter((region) => region.textContent.includes(beside))
      .flatMap((region) => [...region.querySelectorAll("a, button, input, select, summary, label.btn")])
      .find((control) => isShown(control) && !control.matches(":disabled") && new RegExp(`^(?:${name})$`).test(nameOf(control)));

  evening.choose = (words, ...where) => {
    const menu = evening.find(...where);
    if (!menu) return false;
    menu.value = [...menu.options].find((option) => option.text.trim() === words).value;
    for (const name of ["input", "change"]) menu.dispatchEvent(new Event(name, { bubbles: true }));
    return true;
  };
}
