// data-copy="id" copies that field, and a bare data-copy the one in the same card.
// The clipboard API exists only under https, and a table's own network has none.
document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-copy]");
  if (!button) return;
  const field = document.getElementById(button.dataset.copy) ?? button.closest(".banner").querySelector("textarea");
  field.select();
  if (document.execCommand("copy")) button.textContent = "Copied";
});
