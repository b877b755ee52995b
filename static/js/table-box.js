// The GM's one box. What it offers is drawn by the server, in #options, as the GM types.
{
  const byId = (id) => document.getElementById(id);
  const box = () => byId("box");
  const options = () => byId("options");
  const firstOption = () => options().querySelector(":is(a, button, input, select):not([type=hidden], :disabled)");
  const look = () => box()?.value.trim() && htmx.trigger(options(), "look", {}, false);

  // A quick GM types the next thing before the last is done. These are the texts at the start of
  // the box that have been entered, and each leaves it in turn as its act succeeds.
  let entered = [];
  let sending = null;
  const words = () => entered[0] ?? box().value;
  const isUpToDate = () => options().firstElementChild?.dataset.words === words();

  // What the GM asked for while the options were still those of earlier words.
  let waiting = null;

  // Nothing that was chosen for one text may carry over to the next.
  function startAfresh() {
    options().replaceChildren();
    byId("box-picked").value = "";
    byId("box-as-question").checked = false;
    waiting = null;
    handWordsBack();
  }

  // A tap on a name or a fact borrows the box. What the GM was writing comes back once it is empty,
  // but not so soon that the second half of a double tap could tell it to the players.
  const LONGER_THAN_A_DOUBLE_TAP = 700;
  let setAside = "";
  let handingBack = null;

  function unusedWords() {
    if (!box() || byId("box-picked").value || options().querySelector(".npc")) return setAside;
    return `${setAside} ${box().value.slice(entered.join("").length)}`.trim();
  }

  function handWordsBack() {
    clearTimeout(handingBack);
    handingBack = setTimeout(() => {
      if (!setAside || !box() || box().value) return;
      [box().value, setAside] = [setAside, ""];
      look();
    }, LONGER_THAN_A_DOUBLE_TAP);
  }

  // They also wait in this tab while the GM is on another page, unless they were a search for it.
  const KEPT = `box ${location.pathname}`;
  let hasFollowedAnOption = false;

  // So does whom they were for, or a line for one would come back a tap away from everyone.
  const heads = () => [...document.querySelectorAll("[form=who][name=characters]")];

  addEventListener("pagehide", () => {
    sessionStorage.setItem(KEPT, hasFollowedAnOption ? setAside : unusedWords());
    sessionStorage.setItem(`${KEPT} who`, heads().flatMap((head) => (head.checked ? head.value : [])));
  });
  addEventListener("pageshow", ({ persisted }) => {
    if (persisted) return;
    setAside = sessionStorage.getItem(KEPT) ?? "";
    const who = setAside && sessionStorage.getItem(`${KEPT} who`);
    if (who) for (const head of heads()) head.checked = who.includes(head.value);
    handWordsBack();
  });

  function openBox({ find, pick = "" } = {}) {
    byId("show-feed").checked = true;
    if (find) {
      entered = [];
      startAfresh();
      box().value = find;
      byId("box-picked").value = pick;
      look();
    }
    // On a phone, the keyboard would cover what was found.
    if (!find || matchMedia("(pointer: fine)").matches) box().focus();
  }

  // --- Typing

  document.addEventListener("beforeinput", ({ target }) => {
    if (target === box() && target.selectionStart === 0 && target.selectionEnd === target.value.length) startAfresh();
  });

  document.addEventListener("input", ({ target, isTrusted }) => {
    if (target !== box()) return;
    hasFollowedAnOption = false;
    if (options().querySelector("button:focus-visible")) box().focus();
    // An event that is not trusted says that an act has used its words up.
    if (!isTrusted) entered.shift();
    if (!target.value.startsWith(entered.join(""))) entered = [];
    if (!target.value.trim() || !isTrusted) return startAfresh();
    if (entered.length) return;
    // A fact or a person is picked for some words, and other words may mean another.
    byId("box-picked").value = "";
    for (const radio of options().querySelectorAll("[name=same_as]")) radio.checked = radio.defaultChecked;
    waiting = null;
  });

  document.addEventListener("reset", ({ target }) => {
    if (target.id !== "box-form") return;
    entered = [];
    startAfresh();
    document.forms["dice-terms"].reset();
  });

  // --- Choosing

  document.addEventListener("click", ({ target }) => {
    const finder = target.closest("[data-find]");
    hasFollowedAnOption = Boolean(target.closest("#options a[href]"));
    if (finder && !options().contains(finder)) setAside = unusedWords();
    if (finder) openBox(finder.dataset);
    if (target.closest("[data-as-question]")) {
      byId("box-as-question").checked = true;
      box().focus({ preventScroll: true });
      look();
    }
    // The field is hidden until the fold has opened, which is after this event.
    const fold = target.closest(".says > summary")?.parentElement;
    if (fold && !fold.open) setTimeout(() => fold.querySelector("[name=question]").focus());
  });

  document.addEventListener("change", ({ target }) => {
    // From the first choice on it stays a question, even while its question mark is being moved.
    if (target.closest("#question")) byId("box-as-question").checked = true;
    if (target.matches("#question [name=same_as]")) byId("box-picked").value = target.value;
    if (target.matches("[form=who], #question :is([name=same_as], [name=skills])")) look();
  });

  // --- Acting

  function enter() {
    const usual = options().querySelector("[data-default]");
    if (usual) return usual.form.requestSubmit(usual);
    const hasTypedOn = words() !== box().value;
    entered = [];
    hasTypedOn ? look() : firstOption()?.focus();
  }

  function whenUpToDate(step) {
    if (isUpToDate()) return step();
    waiting = step;
    look();
  }

  // The options may have been drawn a few letters ago. An act then waits for those of the words
  // as they stand, and goes ahead only if they still offer it.
  document.addEventListener("submit", (event) => {
    const { target, submitter } = event;
    if (target.id === "box-form") {
      event.preventDefault();
      const rest = box().value.slice(entered.join("").length);
      if (rest.trim()) entered.push(rest);
      if (entered.length && !sending) whenUpToDate(enter);
    } else if (options()?.contains(target) && !isUpToDate()) {
      event.preventDefault();
      event.stopPropagation();
      whenUpToDate(() => byId(submitter?.id)?.form.requestSubmit(byId(submitter.id)));
    }
  }, true);

  document.addEventListener("htmx:config:request", ({ target, detail: { ctx } }) => {
    if (!(options()?.contains(target) && ctx.request.body.has("words"))) return;
    ctx.request.body.set("words", words());
    if (ctx.request.method !== "POST") return;
    if (!entered.length) entered = [words()];
    sentFields.get(ctx).set(box(), words());
    sending = ctx;
  });

  document.addEventListener("htmx:finally:request", ({ detail: { ctx } }) => {
    if (ctx !== sending) return;
    sending = null;
    if (!ctx.response?.raw.ok) entered = [];
    entered.length ? whenUpToDate(enter) : look();
  });

  document.addEventListener("htmx:after:settle", ({ target }) => {
    if (target === document.body) return look();
    if (target !== options()) return;
    // The reply may arrive after the box was emptied.
    if (!box().value.trim()) return startAfresh();
    // htmx sets up the new buttons just after this event.
    if (waiting && isUpToDate()) {
      queueMicrotask(waiting);
      waiting = null;
    }
  });

  // --- The keyboard

  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    // While an input method is composing, the keys are its own. Safari says so only by the code.
    if (event.isComposing || event.keyCode === 229) return;
    const typing = target.matches("textarea, select, input:not([type=checkbox], [type=radio])");
    if (key === "/" && !typing && !(event.ctrlKey || event.metaKey || event.altKey)) {
      event.preventDefault();
      openBox();
    } else if (key === "ArrowDown" && target === box()) {
      event.preventDefault();
      firstOption()?.focus();
    } else if (key === "Escape" && (target === box() || options().contains(target))) {
      document.forms["box-form"].reset();
      box().focus();
    } else if (key === "Escape" && target.closest("#party")) {
      for (const id of ["who", "call"]) document.forms[id]?.reset();
      look();
    }
  });
}
