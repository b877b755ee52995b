// What waits for someone appears at the top of the Table, and never moves their page.
// So whoever has scrolled past it gets a button that leads there.
{
  const waiting = document.getElementById("waiting");
  const nudge = document.getElementById("nudge");
  const cards = () => [...waiting.children].map((card) => card.id);
  const seen = new Set(cards());

  function look() {
    const unseen = cards().filter((id) => !seen.has(id));
    for (const id of unseen) if (document.getElementById(id)?.getBoundingClientRect().bottom > 60) seen.add(id);
    nudge.hidden = unseen.every((id) => seen.has(id));
  }

  new MutationObserver(look).observe(waiting, { childList: true });
  addEventListener("scroll", look, { passive: true });
}
