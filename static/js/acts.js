// An act owns its inputs: they are cleared when, and only when, it succeeds.
//
//   data-reset       A form's own fields are used up by its act.
//   data-uses="a b"  It also sends, and uses up, the fields of the forms with those ids.
//   data-for-who     It does the same with #who, the people who are chosen on the GM's Table.
//                    A button marked data-for-nobody leaves them chosen.

// The fields of each request on its way, with what they held as it left.
const sentFields = new WeakMap();

function clearOnSuccess(ctx, fields) {
  const sent = sentFields.get(ctx) ?? new Map();
  for (const field of fields.filter(isEdited)) sent.set(field, isTick(field) ? field.checked : field.value);
  sentFields.set(ctx, sent);
}

{
  function formsUsedBy(element, button) {
    const ids = element.dataset.uses?.split(" ") ?? [];
    if (element.matches("[data-for-who]") && !button?.matches("[data-for-nobody]")) ids.push("who");
    return ids.map((id) => document.forms[id]).filter(Boolean);
  }

  document.addEventListener("htmx:config:request", ({ target, detail: { ctx } }) => {
    const used = formsUsedBy(target, ctx.sourceEvent?.submitter);
    for (const form of used) for (const [name, value] of new FormData(form)) ctx.request.body.append(name, value);
    if (ctx.request.method !== "POST") return;
    if (target.matches("form[data-reset]")) used.push(target);
    clearOnSuccess(ctx, used.flatMap((form) => [...form.elements]));
  });

  // What was changed while the reply was on its way belongs to the next act, and stays.
  function clear(field, sent) {
    if (field.type === "radio") {
      const group = [...(field.form?.elements ?? [field])].filter(({ name }) => name === field.name);
      const isUnchanged = sent ? field.checked : !group.some((radio) => radio.checked);
      if (isUnchanged) group.forEach((radio) => (radio.checked = radio.defaultChecked));
    } else if (field.type === "checkbox") {
      field.checked = field.defaultChecked;
    } else if (field.options) {
      if (field.value === sent) field.selectedIndex = Math.max(0, [...field.options].findIndex((option) => option.defaultSelected));
    } else if (field.value === sent) {
      field.value = field.defaultValue;
    } else if (!field.defaultValue && field.value.startsWith(sent)) {
      field.value = field.value.slice(sent.length);
    }
  }

  document.addEventListener("htmx:after:request", ({ detail: { ctx } }) => {
    const sent = ctx.response.raw.ok && sentFields.get(ctx);
    if (!sent) return;
    sent.forEach((value, field) => clear(field, value));
    for (const field of sent.keys()) {
      // On a phone this puts away the keyboard, which would cover the result.
      if (!isEdited(field) && matchMedia("(pointer: coarse)").matches) field.blur();
      for (const name of ["input", "change"]) field.dispatchEvent(new Event(name, { bubbles: true }));
    }
  });

  // Choosing people: a tap on a name chooses them, and "Everyone" stands in for every name.
  document.addEventListener("change", ({ target, isTrusted }) => {
    if (!target.matches("[type=checkbox][name=characters]")) return;
    const ticks = [...target.form.elements].filter(({ name }) => name === target.name);
    const everyone = ticks.find(({ value }) => value === "everyone");
    if (!everyone) return;
    const names = ticks.filter((tick) => tick !== everyone);
    if (target === everyone && isTrusted) names.forEach((name) => (name.checked = false));
    everyone.checked = !names.some((name) => name.checked) && (everyone.checked || everyone.defaultChecked);
  });
}
