// The game's form shows one empty row in each list, so that typing in it brings another.
{
  const form = document.getElementById("game");

  function draw() {
    for (const list of form.querySelectorAll(".game-rows")) {
      const rows = [...list.children];
      const last = rows.findLastIndex((row) => row.querySelector("input").value.trim() || row.contains(document.activeElement));
      rows.forEach((row, index) => (row.hidden = index > last + 1));
    }
  }

  form.addEventListener("input", draw);
  document.addEventListener("htmx:after:settle", draw);
  draw();
}
