// htmx's morph keeps elements that have the same id, but gives them the server's values.
// This extension makes it leave alone what the person has typed, ticked or focused.
// Open menus are kept by "morphIgnore" in base.html.

const isTick = (field) => field.matches("[type=checkbox], [type=radio]");
const chosenIn = (select) => [...select.selectedOptions].map((option) => option.value);

// The planner asks this too.
function isEdited(field) {
  if (field.matches("select")) {
    const usual = [...field.options].filter((option) => option.defaultSelected).map((option) => option.value);
    return String(chosenIn(field)) !== String(usual.length || field.multiple ? usual : field.options[0]?.value ?? "");
  }
  if (!field.matches("input:not([type=hidden]), textarea")) return false;
  return isTick(field) ? field.checked !== field.defaultChecked : field.value !== field.defaultValue;
}

{
  // A hidden field can say which version of a row was being edited. If it followed the server,
  // saving would overwrite someone else's change without the warning.
  function vouchesForTyping({ form, name }) {
    if (!form || name === "csrfmiddlewaretoken") return false;
    return (name === "version" || !form.hasAttribute("hx-post")) && [...form.elements].some((field) => edited.has(field));
  }

  // What is to be done once the morph is over, since it may yet move or change the element.
  let afterwards = [];
  let edited = new Set();

  // A choice follows its name, since an edit to the game can give its value to another.
  function valueIn(select, { text, value }) {
    const namesakes = [...select.options].filter((option) => option.text === text);
    return namesakes.length === 1 ? namesakes[0].value : value;
  }

  function keep(field, fresh) {
    if (field.type === "hidden") {
      // The one-use token stays, so that trying again after a failure cannot act twice.
      return field.name === fresh.name && (field.name === "once" || vouchesForTyping(field));
    }
    if (isTick(field)) {
      const checked = edited.has(field) ? field.checked : fresh.defaultChecked;
      // Choosing a radio button unticks its fellows, which therefore need no help.
      const outvoted = field.type === "radio" && [...edited].some((other) => other.name === field.name && other.form === field.form);
      if (edited.has(field) || !outvoted) afterwards.push(() => (field.checked = checked));
    } else if (field.matches("select")) {
      const values = edited.has(field) ? [...field.selectedOptions].map((option) => valueIn(fresh, option)) : chosenIn(fresh);
      afterwards.push(() => [...field.options].forEach((option) => (option.selected = values.includes(option.value))));
    } else if (edited.has(field)) {
      // Words that the server has drawn too, as in a filter, are no longer only typing.
      if (field.value === fresh.defaultValue) return false;
      // The planner prices a change from what is saved, which someone else may have altered.
      if (field.matches("input") && field.defaultValue !== fresh.defaultValue) field.defaultValue = fresh.defaultValue;
      return true;
    } else if (field === document.activeElement && field.value !== fresh.defaultValue) {
      // htmx leaves a focused field alone, and its old words would then pass for typing.
      afterwards.push(() => (field.value = field.defaultValue));
    }
  }

  function keepFocus() {
    const focused = document.activeElement;
    // A field that the morph moves into a closed fold would vanish in mid-sentence.
    const foldOf = () => focused.closest("details");
    const before = foldOf();
    if (edited.has(focused)) afterwards.push(() => foldOf() !== before && foldOf()?.setAttribute("open", ""));
    // Browsers without moveBefore() drop the focus of an element that the morph moves.
    afterwards.push(() => document.activeElement === document.body && focused.focus({ preventScroll: true }));
  }

  // A card marked data-stays-while-typing is not pushed off the page by a newer one in mid-sentence.
  function keepCard(fragment, source) {
    const card = edited.has(document.activeElement) && document.activeElement.closest("[data-stays-while-typing]");
    if (!card || card.contains(source) || fragment.getElementById(card.id)) return;
    const parent = fragment.getElementById(card.parentElement.id);
    parent?.insertBefore(card.cloneNode(true), parent.children[[...card.parentElement.children].indexOf(card)] ?? null);
  }

  htmx.registerExtension("keep-typing", {
    htmx_before_swap(source, { tasks }) {
      const morphs = tasks.filter((task) => task.swapSpec.style.endsWith("Morph"));
      if (!morphs.length) return;
      edited = new Set([...document.querySelectorAll("input, textarea, select")].filter(isEdited));
      keepFocus();
      for (const { fragment } of morphs) {
        keepCard(fragment, source);
        fragment.querySelectorAll("[autofocus]").forEach((field) => field.removeAttribute("autofocus"));
      }
    },
    htmx_before_morph_node(node, { newNode }) {
      if (node.classList.contains("htmx-request")) newNode.classList.add("htmx-request");
      // data-keep="a b" names attributes that a script looks after.
      for (const name of node.dataset.keep?.split(" ").filter(Boolean) ?? []) {
        node.hasAttribute(name) ? newNode.setAttribute(name, node.getAttribute(name)) : newNode.removeAttribute(name);
      }
      return !(node.matches("input, textarea, select") && keep(node, newNode));
    },
    htmx_after_settle() {
      afterwards.splice(0).forEach((step) => step());
    },
  });
}
