// Words that a GM selects in their own text can be made into a fact, a lie, a check and so on.
{
  const LONGEST_IN_AN_ADDRESS = 600;
  const menu = document.getElementById("selection-menu");
  const dialog = document.getElementById("make");
  let selected;

  // As they are read, without the GM's comments or the labels that were added in drawing them.
  function wordsIn(range) {
    const copy = range.cloneContents();
    for (const added of copy.querySelectorAll(".comment, .prose-aside, .missing-picture, .callout-title, sup")) added.remove();
    // Asides and struck-out words would lose their marks, so they are taken only when selected alone.
    const outside = copy.cloneNode(true);
    for (const marked of outside.querySelectorAll("aside, s")) marked.remove();
    if (outside.textContent.trim()) copy.replaceChildren(outside);
    for (const lineEnd of copy.querySelectorAll("br")) lineEnd.replaceWith("\n");
    for (const cell of copy.querySelectorAll("td, th")) cell.append(" ");
    const blocks = [...copy.querySelectorAll("p, li, tr, h2, h3, pre")].filter((block) => block.textContent.trim());
    // Without its emphasis, a label such as **Secret:** would no longer mark what follows it.
    const isLabel = (bold) => /:\s*$/.test(bold.textContent) || /^ ?(\([^()]*\) ?)?:/.test(bold.nextSibling?.textContent);
    const opensABlock = (bold) => blocks.length > 1 && blocks.some((block) => block.firstChild === bold);
    for (const bold of copy.querySelectorAll("strong")) if (isLabel(bold) || opensABlock(bold)) bold.textContent = `**${bold.textContent}**`;
    if (blocks.length > 1) restoreMarkdown(copy, blocks);
    for (const block of blocks) block.append("\n\n");
    const tidied = (node) => node.textContent.replace(/\n\s*\n/g, "\n\n").trim();
    const quotes = [...copy.querySelectorAll("blockquote")].filter((quote) => tidied(quote) && tidied(quote) !== tidied(copy));
    for (const quote of quotes.reverse()) quote.replaceWith(`${tidied(quote).replace(/^/gm, "> ")}\n\n`);
    return tidied(copy);
  }

  // How far a GM's note runs depends on the headings and lists around it.
  function restoreMarkdown(copy, blocks) {
    for (const block of blocks) {
      if (block.matches("h2, h3")) block.prepend(`${"#".repeat(block.dataset.level ?? block.tagName[1])} `);
      if (block.matches("li")) (block.querySelector(":scope > p") ?? block).prepend(block.closest("ol") ? "1. " : "- ");
    }
    const rows = blocks.filter((block) => block.matches("tr"));
    for (const table of new Set(rows.map((row) => row.closest("table") ?? copy))) {
      const own = rows.filter((row) => table.contains(row));
      const lines = own.map((row) => [...row.cells].map((cell) => cell.textContent.trim().replaceAll("|", "\\|")));
      lines.splice(1, 0, lines.reduce((a, b) => (b.length > a.length ? b : a)).map(() => "-"));
      // A selection may begin in the middle of the first row.
      while (lines[0].length < lines[1].length) lines[0].unshift("");
      for (const row of own) row.replaceChildren();
      own[0].append(lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n"));
    }
  }

  function follow() {
    const selection = getSelection();
    const range = selection.isCollapsed || dialog.open ? null : selection.getRangeAt(0);
    const start = range && (range.startContainer.parentElement ?? range.startContainer);
    const form = start?.closest(".prose-form");
    if (form && !form.contains(range.endContainer)) {
      // A triple click on the last paragraph ends in whatever comes after the text.
      selected = range.cloneRange();
      selected.setEndAfter(form.firstElementChild);
    } else {
      selected = range?.cloneRange();
    }
    menu.hidden = !(form && wordsIn(selected));
    if (menu.hidden) return;
    menu.dataset.scene = form.dataset.scene;
    // Below the words, since a phone puts its own menu above them.
    const { left, bottom } = range.getBoundingClientRect();
    const gap = matchMedia("(pointer: coarse)").matches ? 28 : 6;
    menu.style.left = `${Math.max(8, Math.min(left, innerWidth - menu.offsetWidth - 8))}px`;
    menu.style.top = `${Math.max(8, Math.min(bottom + gap, innerHeight - menu.offsetHeight - 64))}px`;
  }

  async function open(button) {
    const words = wordsIn(selected);
    const query = new URLSearchParams({ scene: menu.dataset.scene, words: words.slice(0, LONGEST_IN_AN_ADDRESS) });
    menu.hidden = true;
    dialog.replaceChildren();
    await htmx.ajax("GET", `${button.dataset.url}&${query}`, { target: dialog, swap: "innerHTML" });
    if (!dialog.firstElementChild) return;
    const whole = dialog.querySelector("[data-selection], [name=answer]");
    if (whole && words.length > LONGEST_IN_AN_ADDRESS) whole.value = words;
    dialog.showModal();
  }

  document.addEventListener("selectionchange", follow);
  document.addEventListener("scroll", () => menu.hidden || follow(), true);
  // Otherwise pressing a button would clear the selection, and so take the button away.
  menu.addEventListener("pointerdown", (event) => event.preventDefault());
  menu.addEventListener("mousedown", (event) => event.preventDefault());
  menu.addEventListener("click", ({ target }) => target.dataset.url && open(target));

  dialog.addEventListener("click", ({ target }) => target.matches("[data-close]") && dialog.close());
  dialog.addEventListener("htmx:after:request", ({ detail: { ctx } }) => {
    if (ctx.request.method !== "POST" || !ctx.response.raw.ok) return;
    dialog.close();
    getSelection().removeAllRanges();
  });
}
