// Helps in any <textarea data-editor>: it completes [[links]], takes pictures that are pasted or
// dropped in, and saves on Ctrl+Enter. Its script tag holds the addresses that it needs.
{
  const { namesUrl, attachUrl } = document.currentScript.dataset;
  const list = Object.assign(document.createElement("ul"), { className: "completions", id: "completions", role: "listbox", ariaLabel: "Pages" });
  const editorAt = (target) => target.closest?.("textarea[data-editor]");
  const say = (words) => (document.getElementById("notice").textContent = words);

  // Unlike setting the value, this can be undone, and counts as typing.
  function replace(field, start, end, text) {
    field.focus();
    field.setSelectionRange(start, end);
    if (document.execCommand("insertText", false, text)) return;
    field.setRangeText(text, start, end, "end");
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }

  // --- Completing

  let open; // the field, and where its unfinished link starts
  let asking;

  function unfinishedLink(field) {
    if (field.selectionStart !== field.selectionEnd) return null;
    const typed = field.value.slice(0, field.selectionStart).match(/(?<!!)\[\[([^[\]|#\n]{0,100})$/)?.[1];
    return typed === undefined ? null : { field, typed, start: field.selectionStart - typed.length };
  }

  function close() {
    asking?.abort();
    open?.field.removeAttribute("aria-activedescendant");
    open = null;
    list.remove();
  }

  async function offer(field) {
    const link = unfinishedLink(field);
    if (!link) return close();
    asking?.abort();
    asking = new AbortController();
    // Until the reply comes, the list is for other words, so Enter must not take from it.
    list.ariaBusy = "true";
    try {
      const reply = await fetch(`${namesUrl}?${new URLSearchParams({ q: link.typed })}`, { signal: asking.signal });
      show(link, (await reply.json()).names);
    } catch (error) {
      if (error.name !== "AbortError") close();
    }
  }

  function show(link, names) {
    if (!names.length) return close();
    open = link;
    list.replaceChildren(...names.map(([name, hint], place) => {
      const option = Object.assign(document.createElement("li"), { id: `completion-${place}`, role: "option" });
      option.dataset.name = name;
      option.append(name, Object.assign(document.createElement("small"), { textContent: hint }));
      return option;
    }));
    list.ariaBusy = "false";
    // Outside the body, where a live refresh would remove it.
    document.documentElement.append(list);
    const { left, bottom } = caretIn(link.field, link.start);
    list.style.left = `${scrollX + Math.max(8, Math.min(left, innerWidth - list.offsetWidth - 8))}px`;
    const isAbove = bottom + list.offsetHeight + 64 > visualViewport.height && bottom > list.offsetHeight + 32;
    list.style.top = `${scrollY + bottom + (isAbove ? -32 - list.offsetHeight : 4)}px`;
    select(list.firstChild);
  }

  // A textarea does not say where its caret is, but a copy of it can.
  function caretIn(field, place) {
    const copy = document.createElement("div");
    const [style, box] = [getComputedStyle(field), field.getBoundingClientRect()];
    for (const name of ["fontFamily", "fontSize", "lineHeight", "padding"]) copy.style[name] = style[name];
    Object.assign(copy.style, { position: "fixed", left: `${box.left}px`, top: `${box.top - field.scrollTop}px`, width: `${field.clientWidth}px`, whiteSpace: "pre-wrap", visibility: "hidden" });
    const caret = Object.assign(document.createElement("span"), { textContent: "|" });
    copy.append(field.value.slice(0, place), caret);
    document.body.append(copy);
    const caretBox = caret.getBoundingClientRect();
    copy.remove();
    return caretBox;
  }

  const selected = () => list.querySelector("[aria-selected=true]");

  function select(option) {
    for (const item of list.children) item.setAttribute("aria-selected", item === option);
    open.field.setAttribute("aria-activedescendant", option.id);
  }

  function choose(option) {
    const { field, start } = open;
    const closing = field.value.slice(field.selectionStart).match(/^[^[\]|\n]*\]\]/)?.[0] ?? "";
    close();
    // These marks mean something in a link, and names are matched without them.
    replace(field, start, field.selectionStart + closing.length, `${option.dataset.name.replace(/[[\]|#/]/g, " ").replace(/ +/g, " ").trim()}]]`);
  }

  document.addEventListener("input", ({ target }) => editorAt(target) === document.activeElement && offer(target));
  document.addEventListener("focusout", ({ target }) => editorAt(target) && close());
  document.addEventListener("click", ({ target }) => (open && list.contains(target) ? choose(target.closest("li")) : close()));
  list.addEventListener("mousedown", (event) => event.preventDefault());

  document.addEventListener("keydown", (event) => {
    const field = editorAt(event.target);
    if (!field || event.isComposing) return;
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) return field.form.requestSubmit();
    const action = open && {
      ArrowDown: () => select(selected().nextSibling ?? list.firstChild),
      ArrowUp: () => select(selected().previousSibling ?? list.lastChild),
      Enter: () => list.ariaBusy === "true" || choose(selected()),
      Tab: () => list.ariaBusy === "true" || choose(selected()),
      Escape: close,
    }[event.key];
    if (action) {
      event.preventDefault();
      action();
    } else if (["ArrowLeft", "ArrowRight", "Home", "End"].includes(event.key)) {
      close();
    }
  });

  // --- Pictures

  let uploads = 0;
  const underway = new Set();
  const takesPictures = (target) => attachUrl && editorAt(target)?.dataset.editor === "pictures";

  // A placeholder keeps the picture's place while the typing goes on.
  async function attach(field, file) {
    const placeholder = `%%Adding picture ${++uploads}…%%`;
    replace(field, field.selectionStart, field.selectionEnd, placeholder);
    underway.add(placeholder);
    const body = new FormData();
    body.append("picture", file);
    body.append("csrfmiddlewaretoken", field.form.elements.csrfmiddlewaretoken.value);
    let embed = "";
    try {
      const reply = await fetch(attachUrl, { method: "POST", body, headers: { "HX-Request": "true" } });
      const words = await reply.text();
      if (reply.ok) embed = `![[${JSON.parse(words).name}]]`;
      else say(reply.headers.get("Content-Type")?.startsWith("text/plain") ? words : "That picture could not be added.");
    } catch {
      say("The server did not answer, so the picture was not added.");
    }
    underway.delete(placeholder);
    const start = field.value.indexOf(placeholder);
    if (start < 0) return;
    // "preserve" would select the picture if the caret stood at its end, for the next key to erase.
    const end = start + placeholder.length;
    const isAtCaret = field.selectionStart > start && field.selectionStart <= end;
    field.setRangeText(embed, start, end, isAtCaret ? "end" : "preserve");
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }

  function attachAll(field, files) {
    for (const file of files) attach(field, file);
  }

  // A word processor puts a picture of the words on the clipboard too.
  document.addEventListener("paste", (event) => {
    const { files, types } = event.clipboardData;
    if (!takesPictures(event.target) || !files.length || (types.includes("text/plain") && types.includes("text/html"))) return;
    event.preventDefault();
    attachAll(event.target, files);
  });

  document.addEventListener("dragover", (event) => takesPictures(event.target) && event.dataTransfer.types.includes("Files") && event.preventDefault());
  document.addEventListener("drop", (event) => {
    if (!takesPictures(event.target) || !event.dataTransfer.files.length) return;
    event.preventDefault();
    attachAll(event.target, event.dataTransfer.files);
  });

  // A phone has neither, so there is a button as well.
  document.addEventListener("change", ({ target }) => {
    if (!target.matches("[data-attach]")) return;
    attachAll(target.form.querySelector("textarea"), [...target.files]);
    target.value = "";
  });

  document.addEventListener("submit", (event) => {
    if (!underway.size || !event.target.querySelector("textarea[data-editor]")) return;
    event.preventDefault();
    say("A picture is still being added. Save again in a moment.");
  });

  // The form arrives in a morph, which gives nothing the focus.
  document.addEventListener("htmx:after:settle", () => {
    const field = document.querySelector(".editable textarea:not([data-entered])");
    if (!field) return;
    field.dataset.entered = "";
    field.focus({ preventScroll: true });
  });
}
