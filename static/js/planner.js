// The planner. Steppers climb price ladders that the server drew up, so a tap answers at once;
// odds, and whatever needs the GM, follow from the server a moment later.
{
  const PREVIEW_DELAY_MS = 150;
  const form = document.getElementById("planner");
  const ladders = JSON.parse(document.getElementById("ladders").textContent);
  const costsPoints = "left" in form.dataset;
  const rows = () => [...form.querySelectorAll(".plan-row")];
  const part = (row, name) => row.querySelector(`[data-${name}]`);
  const fieldsOf = (node) => [...node.querySelectorAll("input, select")];
  const points = (count) => `${count} point${count === 1 ? "" : "s"}`;

  // --- One row

  const amountOf = (row) => Math.max(0, parseInt(part(row, "amount").value) || 0);
  const rungsOf = (row) => ladders[row.dataset.ladder].rungs;
  const valuesOf = (row) => JSON.stringify(fieldsOf(row).map((field) => field.value));
  const untouched = new WeakMap();

  function isTouched(row) {
    if (!amountOf(row) && row.dataset.saved === "0") return false;
    return "typed" in row.dataset || valuesOf(row) !== untouched.get(row);
  }

  function stepFrom(row, direction) {
    const amount = amountOf(row);
    const amounts = rungsOf(row).map(([rung]) => rung);
    if (direction < 0) return amounts.findLast((rung) => rung < amount);
    return amount ? amounts.find((rung) => rung > amount) : ladders[row.dataset.ladder].first;
  }

  function costOf(row) {
    const cost = amountOf(row) - row.dataset.saved;
    if (!cost) return 0;
    // A new word on a skill replaces its request, and frees the points held for that.
    return ("refundsWait" in form.dataset ? Math.max(0, cost) : cost) - row.dataset.reserved;
  }

  function draw(row) {
    const amount = amountOf(row);
    const [paid, level, slots] = rungsOf(row).findLast(([rung]) => rung <= amount);
    const next = stepFrom(row, 1);
    const price = [amount && points(amount), amount > paid && `${amount - paid} banked`, next && `${amount ? "next costs" : "from"} ${points(next - amount)}`];
    part(row, "level").textContent = level;
    part(row, "price").textContent = costsPoints ? price.filter(Boolean).join(" · ") : "";
    row.querySelector("[data-step='-1']").ariaDisabled = !amount;
    row.classList.toggle("is-touched", isTouched(row));
    row.classList.toggle("is-open", amount > 0 || isTouched(row));
    row.querySelectorAll("[data-slot]").forEach((slot, index) => drawSlot(slot, index < slots));
    if (part(row, "subject")) part(row, "subject").required = amount > 0;
  }

  function drawSlot(slot, open) {
    const subjects = slot.querySelector("select")?.selectedOptions[0].dataset.subjects ?? 0;
    slot.hidden = !open;
    slot.querySelectorAll("[data-named]").forEach((label, index) => (label.hidden = index >= subjects));
    for (const field of fieldsOf(slot)) field.disabled = Boolean(field.closest("[data-slot][hidden], [data-named][hidden]"));
  }

  function adopt(row) {
    untouched.set(row, valuesOf(row));
    draw(row);
  }

  // Each subject is a skill of its own, so taking one leaves a blank row for the next.
  function offerAnotherSubject(row) {
    const skill = row.dataset.key.split("_")[0];
    const siblings = rows().filter((other) => other.dataset.key.startsWith(skill) && part(other, "subject"));
    if (!part(row, "subject") || !siblings.every(amountOf)) return;
    const blank = row.cloneNode(true);
    blank.dataset.key = `${skill}_${crypto.getRandomValues(new Uint32Array(1))}`;
    delete blank.dataset.typed;
    for (const field of fieldsOf(blank)) {
      field.name = field.name.replace(row.dataset.key, blank.dataset.key);
      field.value = field.name === "row" ? blank.dataset.key : "";
    }
    siblings.at(-1).after(blank);
    adopt(blank);
    annotate(blank);
  }

  function annotate(row, { outlook, note, request } = {}) {
    const study = part(row, "study");
    part(row, "outlook").textContent = outlook ?? part(row, "outlook").dataset.outlook;
    part(row, "note").textContent = note ?? "";
    study.hidden = !request;
    study.firstChild.textContent = request === "study" ? "How was it studied?" : "Why? (optional)";
    study.querySelector("input").required = request === "study";
  }

  // --- The whole plan

  function drawTotal() {
    const left = rows().reduce((sum, row) => sum - costOf(row), Number(form.dataset.left));
    if (costsPoints) part(form, "total").textContent = left < 0 ? `Over by ${points(-left)}` : `${points(left)} left`;
    form.classList.toggle("is-over", left < 0);
  }

  let previewTimer;
  let lastPreview;

  async function preview() {
    lastPreview?.abort();
    lastPreview = new AbortController();
    const body = new URLSearchParams(new FormData(form));
    body.delete("once");
    // Without an answer the plan can still be saved, and the server then says what is wrong.
    const reply = await fetch(form.dataset.preview, { method: "POST", body, signal: lastPreview.signal })
      .then((response) => response.json())
      .catch(() => null);
    if (!reply) return;
    for (const row of rows()) annotate(row, reply.rows[row.dataset.key]);
    part(form, "also").textContent = reply.also.length ? `Also: ${reply.also.join("; ")}` : "";
  }

  function changed(row) {
    draw(row);
    offerAnotherSubject(row);
    drawTotal();
    clearTimeout(previewTimer);
    previewTimer = setTimeout(preview, PREVIEW_DELAY_MS);
  }

  form.addEventListener("click", ({ target }) => {
    if (!target.dataset.step) return;
    const row = target.closest(".plan-row");
    part(row, "amount").value = stepFrom(row, Number(target.dataset.step)) ?? amountOf(row);
    changed(row);
  });
  form.addEventListener("input", ({ target }) => target.closest(".plan-row") && changed(target.closest(".plan-row")));

  // Only touched rows are sent, so a plan says nothing about the skills that it leaves alone.
  form.addEventListener("formdata", ({ formData }) => {
    formData.delete("row");
    for (const row of rows()) {
      if (isTouched(row)) formData.append("row", row.dataset.key);
      else fieldsOf(row).forEach((field) => field.name !== "row" && formData.delete(field.name));
    }
  });

  // The browser cannot point at an empty field that the search has hidden.
  form.addEventListener("invalid", () => {
    const search = document.querySelector("[data-search]");
    search.value = "";
    search.dispatchEvent(new Event("input"));
  }, true);

  let saving = false;
  form.addEventListener("submit", () => (saving = true));
  addEventListener("beforeunload", (event) => saving || !rows().some(isTouched) || event.preventDefault());

  rows().forEach(adopt);
  drawTotal();
  rows().filter(isTouched).forEach(changed);
}
