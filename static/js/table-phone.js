// A card can arrive under a thumb that was aimed at a skill, and its buttons may spend an attempt
// for good. So for a moment after the cards change, they take no taps.
{
  const SETTLING_MS = 500;
  const cards = () => [...(document.getElementById("asked")?.children ?? [])].map((card) => card.id);
  let known = cards();
  let timer;

  document.addEventListener("htmx:after:settle", () => {
    const arrived = cards().some((id) => !known.includes(id));
    known = cards();
    if (!arrived) return;
    const asked = document.getElementById("asked");
    asked.toggleAttribute("data-settling", true);
    asked.scrollTop = 0;
    clearTimeout(timer);
    timer = setTimeout(() => asked.removeAttribute("data-settling"), SETTLING_MS);
  });

  // An answered card takes the focus with it. Tab should then reach its result, or the next card.
  let focusedOnCard;
  document.addEventListener("focusin", ({ target }) => (focusedOnCard = target.closest("#asked > *") && target));
  document.addEventListener("htmx:after:settle", () => {
    if (focusedOnCard?.isConnected === false) document.getElementById("asked").focus({ preventScroll: true });
  });

  document.addEventListener("keydown", ({ key }) => {
    if (key === "Escape") document.getElementById("log-open").checked = false;
  });
}
