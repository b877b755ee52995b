// A tap on a line of the chronicle adds it to the session's summary.
"use strict";

document.addEventListener("click", (event) => {
  const line = event.target.closest("[data-add-line]");
  if (!line) return;
  const summary = document.getElementById(line.dataset.addsTo);
  // A backslash keeps a character from being read as Markdown.
  const item = `- ${line.dataset.addLine.replace(/[\\`*_[\]<>%=~{|$]/g, "\\$&")}`;
  if (summary.value.split("\n").includes(item)) return;
  if (line.dataset.warning && !confirm(line.dataset.warning)) return;
  const before = summary.value.trimEnd();
  const gap = /^- /.test(before.split("\n").at(-1)) ? "\n" : "\n\n";
  summary.value = `${before}${before && gap}${item}\n`;
  line.setAttribute("data-added", "");
  summary.scrollTop = summary.scrollHeight;
  summary.dispatchEvent(new Event("input", { bubbles: true }));
});
