// A sheet's rows: the odds follow the choices above them, and an action opens over the sheet.
{
  const dialog = () => document.getElementById("action");
  const choices = () => [...document.querySelectorAll(".roller-options [name]")];
  const askForOdds = (element) => htmx.trigger(element, "odds", {}, false);

  // --- The player's other rolls

  // Someone who types their dice above the sheet may then tap an action, or answer a call. Those
  // have fields of their own, which show the same values, so that each sends what stands beside it.
  const fieldIn = (follower, choice) => follower.querySelector(`[name=${choice.name}]`);
  const followers = () => document.querySelectorAll("[data-follows-roller]");
  const filled = new WeakSet();

  function copy(choice, follower) {
    const field = fieldIn(follower, choice);
    if (field) isTick(field) ? (field.checked = choice.checked) : (field.value = choice.value);
  }

  function fillNewFollowers() {
    for (const follower of followers()) {
      if (!filled.has(follower)) choices().filter(isEdited).forEach((choice) => copy(choice, follower));
      filled.add(follower);
    }
  }

  document.addEventListener("input", ({ target }) => {
    if (choices().includes(target)) followers().forEach((follower) => copy(target, follower));
  });

  // An action replaces the roll from the sheet, and so uses up every choice. An answer uses up only those that it has.
  document.addEventListener("htmx:config:request", ({ target, detail: { ctx } }) => {
    const follower = ctx.request.method === "POST" && target.querySelector("[data-follows-roller]");
    if (follower) clearOnSuccess(ctx, choices().filter((choice) => dialog().contains(follower) || fieldIn(follower, choice)));
  });

  // --- An action's form

  function nameUnusedChoices() {
    const unused = choices().filter((choice) => isEdited(choice) && !fieldIn(dialog(), choice));
    const names = unused.map((choice) => choice.selectedOptions?.[0].text ?? choice.getAttribute("aria-label"));
    document.getElementById("unused-choices").textContent = names.length ? `This action does not use: ${names.join(", ")}.` : "";
  }

  // htmx would carry the last action's values over to the next one's fields of the same id.
  document.addEventListener("htmx:before:request", ({ detail: { ctx } }) => {
    if (ctx.sourceElement.matches(".roller [hx-target='#action']")) dialog().replaceChildren();
  });
  document.addEventListener("htmx:after:request", ({ detail: { ctx } }) => {
    if (ctx.sourceElement.id === "action-form" && ctx.response.raw.ok) dialog().close();
  });
  document.addEventListener("click", ({ target }) => {
    if (target === dialog() || target.closest("[data-close]")) dialog().close();
  });

  document.addEventListener("htmx:after:settle", ({ target }) => {
    fillNewFollowers();
    if (target === dialog()) {
      nameUnusedChoices();
      if (!target.open) target.showModal();
      target.querySelector("[aria-invalid=true], [name=question]")?.focus();
    } else if (target === document.body) {
      // The server draws a page with nothing chosen, so what follows from a choice is fetched again.
      const search = document.getElementById("find-skill");
      if (choices().some(isEdited)) askForOdds(document.querySelector(".roller-options"));
      if (search?.value) askForOdds(search);
    }
  });
  fillNewFollowers();
}
