// The planner. Steppers climb price ladders that the server drew up, so a tap answers at once;
// odds, and whatever needs the GM, follow from the server a moment later.
// The plan is only what has been typed into the page's fields, which a live refresh keeps.
{
  const DELAY_MS = 150;
  const form = document.getElementById("planner");
  const byId = (id) => document.getElementById(id);
  const rows = () => [...form.querySelectorAll(".plan-row")];
  const part = (row, name) => row.querySelector(`[data-${name}]`);
  const fieldsOf = (node) => [...node.querySelectorAll("input, select")];
  const points = (count) => `${count} point${count === 1 ? "" : "s"}`;
  const costsPoints = "left" in form.dataset;
  let ladders;

  // --- One row

  const amountOf = (row) => Math.max(0, parseInt(part(row, "amount").value) || 0);
  const savedIn = (row) => Number(part(row, "amount").defaultValue);
  const rungsOf = (row) => ladders[row.dataset.ladder].rungs;
  const isTouched = (row) => Boolean(amountOf(row) || savedIn(row)) && fieldsOf(row).some(isEdited);

  function stepFrom(row, direction) {
    const amount = amountOf(row);
    const amounts = rungsOf(row).map(([rung]) => rung);
    if (direction < 0) return amounts.findLast((rung) => rung < amount);
    return amount ? amounts.find((rung) => rung > amount) : ladders[row.dataset.ladder].first;
  }

  function costOf(row) {
    const cost = amountOf(row) - savedIn(row);
    // A row that is refused only until its subject is typed will cost its points.
    if (!cost || (row.classList.contains("is-refused") && part(row, "subject")?.value.trim() !== "")) return 0;
    // A new word on a skill replaces its request, and frees the points held for that.
    return ("refundsWait" in form.dataset ? Math.max(0, cost) : cost) - row.dataset.reserved;
  }

  function draw(row) {
    const amount = amountOf(row);
    const [paid, level, slots] = rungsOf(row).findLast(([rung]) => rung <= amount);
    const next = stepFrom(row, 1);
    const price = [amount && points(amount), amount > paid && `${amount - paid} banked`, next && (amount ? `next costs ${next - amount}` : `from ${points(next)}`)];
    part(row, "level").textContent = level;
    part(row, "price").textContent = costsPoints ? price.filter(Boolean).join(" · ") : "";
    row.querySelector("[data-step='-1']").ariaDisabled = !amount;
    row.classList.toggle("is-touched", isTouched(row));
    // A row stays open while someone types in it, even if they have just emptied its number.
    const isTyping = row.querySelector(".plan-more").contains(document.activeElement);
    row.classList.toggle("is-open", amount > 0 || isTouched(row) || isTyping);
    if (part(row, "amount").value) row.querySelectorAll("[data-slot]").forEach((slot, index) => drawSlot(slot, index < slots));
    if (part(row, "subject")) part(row, "subject").required = amount > 0;
  }

  function drawSlot(slot, open) {
    const subjects = slot.querySelector("select")?.selectedOptions[0].dataset.subjects ?? 0;
    slot.hidden = !open;
    slot.querySelectorAll("[data-named]").forEach((label, index) => (label.hidden = index >= subjects));
  }

  function annotate(row, { outlook = row.dataset.outlook, note = row.dataset.whyNot, request, refused = false } = {}) {
    const study = part(row, "study");
    part(row, "odds").textContent = outlook;
    part(row, "note").textContent = note;
    row.classList.toggle("is-refused", refused);
    study.hidden = !request;
    study.firstChild.textContent = request === "study" ? "How was it studied?" : "Why? (optional)";
    study.querySelector("input").required = request === "study";
  }

  // --- The whole plan

  function drawTotal() {
    const left = rows().reduce((sum, row) => sum - costOf(row), Number(form.dataset.left));
    if (costsPoints) byId("plan-total").textContent = left < 0 ? `Over by ${points(-left)}` : `${points(left)} left`;
    form.classList.toggle("is-over", left < 0);
  }

  // Only touched rows are sent, so a plan says nothing about the skills that it leaves alone.
  function keepToPlan(body) {
    for (const row of rows()) {
      const unsent = fieldsOf(row).filter((field) => !isTouched(row) || field.closest("[data-slot][hidden], [data-named][hidden]"));
      unsent.forEach((field) => body.delete(field.name));
      if (isTouched(row)) body.append("row", row.dataset.key);
    }
    return body;
  }

  let previewTimer;
  let lastPreview;

  async function preview() {
    lastPreview?.abort();
    lastPreview = new AbortController();
    const body = keepToPlan(new URLSearchParams(new FormData(form)));
    body.delete("once");
    // Without an answer the plan can still be saved, and the server then says what is wrong.
    const reply = !body.has("row") ? { rows: {}, also: [] } : await fetch(form.dataset.previewUrl, { method: "POST", body, signal: lastPreview.signal })
      .then((response) => response.json())
      .catch(() => null);
    if (!reply) return;
    for (const row of rows()) annotate(row, reply.rows[row.dataset.key]);
    byId("plan-also").textContent = reply.also.length ? `Also: ${reply.also.join("; ")}` : "";
    drawTotal();
  }

  function redraw(changedRows) {
    changedRows.forEach(draw);
    drawTotal();
    clearTimeout(previewTimer);
    previewTimer = setTimeout(preview, DELAY_MS);
  }

  function redrawAll() {
    ladders = JSON.parse(form.dataset.ladders);
    rows().filter((row) => !isTouched(row)).forEach((row) => annotate(row));
    redraw(rows());
  }

  // --- The address says which rows to draw: those found, and those that someone has begun on.

  const refresh = () => htmx.trigger(document, "changed");

  function readdress(change) {
    const url = new URL(location);
    change(url.searchParams);
    history.replaceState(history.state, "", url);
  }

  function changed(row) {
    byId("plan-refusal").textContent = "";
    redraw([row]);
    if (new URL(location).searchParams.getAll("keep").includes(row.dataset.key)) return;
    readdress((address) => address.append("keep", row.dataset.key));
    // Each subject is a skill of its own, so beginning one brings a blank row for the next.
    if (part(row, "subject")) refresh();
  }

  let findTimer;
  byId("find-skill").addEventListener("input", ({ target }) => {
    clearTimeout(findTimer);
    findTimer = setTimeout(() => {
      readdress((address) => address.set("q", target.value));
      scrollTo({ top: 0, behavior: "instant" });
      refresh();
    }, DELAY_MS);
  });

  form.addEventListener("click", ({ target }) => {
    if (target.id === "more-skills") {
      readdress((address) => address.set("more", "1"));
      refresh();
    } else if (target.dataset.step) {
      const row = target.closest(".plan-row");
      part(row, "amount").value = stepFrom(row, Number(target.dataset.step)) ?? amountOf(row);
      changed(row);
    }
  });
  form.addEventListener("input", ({ target }) => target.closest(".plan-row") && changed(target.closest(".plan-row")));
  document.addEventListener("htmx:after:settle", redrawAll);

  // --- Saving cannot be undone, so only the Save button does it.

  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target.matches("input, select")) event.preventDefault();
  });
  form.addEventListener("htmx:config:request", ({ detail: { ctx } }) => {
    byId("plan-refusal").textContent = "";
    keepToPlan(ctx.request.body);
  });

  let saved = false;
  form.addEventListener("htmx:before:response", ({ detail: { ctx } }) => (saved = ctx.response.raw.ok));
  form.addEventListener("htmx:response:error", (event) => {
    const { response, text } = event.detail.ctx;
    if (!response.headers.has("X-Version")) return;
    // The refusal stays beside Save, in place of the notice that would cover the bar and then go.
    event.stopPropagation();
    Object.assign(event.detail.ctx, { swap: "none", text: "" });
    byId("plan-refusal").textContent = text;
    form.elements.version.value = response.headers.get("X-Version");
    refresh();
  });
  addEventListener("beforeunload", (event) => saved || !rows().some(isTouched) || event.preventDefault());

  // A page that has just loaded has no plan, so rows that were kept for an earlier one go.
  if (new URL(location).searchParams.has("keep")) {
    readdress((address) => address.delete("keep"));
    addEventListener("load", refresh);
  }
  redrawAll();
}
