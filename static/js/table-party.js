// The GM's party pane: Who, which every act uses, and the call bar, which follows the ticks.
{
  const all = (selector) => [...document.querySelectorAll(selector)];
  const labelOf = (tick) => tick.getAttribute("aria-label");
  const inWords = (names, type) => new Intl.ListFormat("en-GB", { type }).format(names);

  // --- Who: the ticked heads of the grid, or else everyone who is playing

  const heads = () => all("[form=who][name=characters]:not(#everyone)");
  const tickedHeads = () => heads().filter((head) => head.checked);
  const whoIds = () => (tickedHeads().length ? tickedHeads() : heads()).map((head) => head.value);
  // If the only chosen head leaves the grid, what was meant for them must not go to everyone.
  const unnamed = () => (document.getElementById("everyone")?.checked === false ? "nobody" : "everyone");
  const whoInWords = () => inWords(tickedHeads().map(labelOf)) || unnamed();

  // An act uses up the choice of heads, so a second tap would be for everyone. However late that
  // tap comes, it needs a yes unless the GM has tapped something else in between.
  let lastAct = null;
  document.addEventListener("click", (event) => {
    if (event.defaultPrevented) return;
    const { target, detail, clientX: x, clientY: y } = event;
    const button = target.closest("[data-for-who] button:not([type=button], [data-for-nobody])");
    const usesHeads = button?.form.matches("[data-for-who]");
    if (!usesHeads || tickedHeads().length) {
      lastAct = usesHeads && { button, x, y, who: whoInWords() };
      return;
    }
    // The reply may have moved another button under the finger.
    const isRepeat = lastAct && (button === lastAct.button || (detail && Math.hypot(x - lastAct.x, y - lastAct.y) < 20));
    if (isRepeat && !confirm(`The last tap was for ${lastAct.who}. Is this one for everyone?`)) event.preventDefault();
    else lastAct = null;
  }, true);
  document.addEventListener("input", ({ isTrusted }) => isTrusted && (lastAct = null));

  // --- After an act

  let showsResult = false;

  // A live redraw can take the form off the page before its reply comes, so it is not the event's target.
  document.addEventListener("htmx:after:request", ({ detail: { ctx: { sourceElement: form, request, response } } }) => {
    if (request.method !== "POST" || !response.raw.ok) return;
    form.closest("details[data-closes]")?.removeAttribute("open");
    if (form.id === "call") all(".against[open]").forEach((menu) => (menu.open = false));
    if (form.matches("[data-for-who], :has([name=in_feed]), #note-to-self")) showsResult = true;
  });

  // The result is in the feed. On a phone that is another pane, and whatever waits stands above it.
  let knownCards = all("#pending > *").map((card) => card.id);
  document.addEventListener("htmx:after:settle", ({ target }) => {
    if (target !== document.body) return;
    const cards = all("#pending > *");
    const result = cards.find((card) => card.offsetHeight && !knownCards.includes(card.id)) ?? document.querySelector("#log > *");
    knownCards = cards.map((card) => card.id);
    if (!showsResult) return;
    showsResult = false;
    document.getElementById("show-feed").checked = true;
    result?.scrollIntoView({ block: "nearest" });
  });

  // --- The call bar

  function describe() {
    const who = whoInWords();
    for (const label of all("[data-who]")) if (label.textContent !== who) label.textContent = who;
    for (const label of all("[data-who-else]")) label.hidden = tickedHeads().length > 0;
    const bar = document.getElementById("call");
    if (!bar) return;

    all("#other-rows > :not(:has(:checked))").forEach((chip) => chip.remove());
    const rows = all("[name=rows]:checked");
    const cells = all("[name=cells]:checked");
    const nameOf = (cell) => labelOf(cell.closest("tr").querySelector("[name=rows]"));
    const ownerOf = (cell) => labelOf(heads()[cell.parentElement.cellIndex - 1]);
    const skills = inWords(rows.map(labelOf), "disjunction");
    const singly = cells.map((cell) => `${ownerOf(cell)}’s ${nameOf(cell)}`).join(", ");
    bar.querySelector("[data-what]").textContent = [singly, skills].filter(Boolean).join(", ");
    bar.querySelector("[data-for]").textContent = skills ? `for ${who}` : singly ? "" : "Tap a skill, or one character’s level";
    bar.elements["call-terms"].disabled = !(skills || singly);

    const picked = new Set([...cells.map((cell) => cell.value), ...rows.flatMap((row) => whoIds().map((id) => `${id}:${row.value}`))]);
    for (const toggle of all("[name=on_topic]")) toggle.disabled = toggle.parentElement.hidden = !picked.has(toggle.value);
    for (const part of all("[data-sides]")) part.hidden = Number(part.dataset.sides) !== picked.size;
  }

  // A skill that the box found may have no row in the grid. It then gets a chip in the bar.
  document.addEventListener("click", ({ target }) => {
    const key = target.dataset.callFor;
    if (!key) return;
    let tick = all("[name=rows]").find(({ value }) => value === key);
    if (!tick) {
      tick = Object.assign(document.createElement("input"), { type: "checkbox", name: "rows", value: key });
      tick.setAttribute("aria-label", target.textContent);
      const chip = Object.assign(document.createElement("label"), { className: "chip" });
      chip.append(tick, target.textContent);
      document.getElementById("other-rows").append(chip);
    }
    tick.checked = document.getElementById("show-party").checked = true;
    document.forms["box-form"].reset();
    describe();
    tick.focus();
  });

  // What is lit is what counts, so a typed DC and a DC chip put each other out.
  document.addEventListener("input", ({ target, isTrusted }) => {
    if (target.form?.id !== "call" || !isTrusted) return;
    if (target.name === "dc" && target.form.elements.other_dc) target.form.elements.other_dc.value = "";
    if (target.name === "other_dc") all("#call [name=dc]").forEach((chip) => (chip.checked = !target.value && chip.defaultChecked));
  });

  // On a phone the call bar rises at the first tick, and could cover what was ticked.
  document.addEventListener("change", ({ target }) => target.matches("#grid-rows :checked") && target.scrollIntoView({ block: "nearest" }));

  // It opens at the foot of a pane that scrolls.
  document.addEventListener("toggle", ({ target }) => target.matches("#more-tools[open]") && target.scrollIntoView({ block: "nearest" }), true);

  document.addEventListener("change", describe);
  // This event comes before the fields are reset.
  document.addEventListener("reset", () => requestAnimationFrame(describe));
  document.addEventListener("htmx:after:settle", describe);
  describe();

  // --- The grid is one stop for Tab in each row, and the arrow keys move around it.

  const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
  document.addEventListener("keydown", (event) => {
    const cell = event.target.closest(".party-grid :is(th, td)");
    if (!cell || !STEPS[event.key]) return;
    event.preventDefault();
    const [down, across] = STEPS[event.key];
    const { rows } = cell.closest("table");
    let [row, column] = [cell.parentElement.rowIndex, cell.cellIndex];
    do [row, column] = [row + down, column + across];
    while (rows[row]?.cells[column] && !rows[row].cells[column].querySelector("input, button"));
    rows[row]?.cells[column]?.querySelector("input, button").focus();
  });
}
