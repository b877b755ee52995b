// Choosing what a telling amounts to brings the words prepared for that, unless the GM has typed
// their own. Otherwise a tap on Clue would still send the answer.
document.addEventListener("change", ({ target }) => {
  const field = document.querySelector("#tell-text[required]");
  if (!field || target.name !== "band" || !target.value) return;
  const prepared = JSON.parse(document.getElementById("prepared-words").textContent);
  if (!Object.values(prepared).some((words) => words.replaceAll("\r", "") === field.value)) return;
  field.value = prepared[target.value];
  field.dispatchEvent(new Event("input", { bubbles: true }));
});
