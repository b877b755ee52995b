// Narrows a page to the data-searchable elements that hold every word typed in data-search.
{
  const box = document.querySelector("[data-search]");
  const fold = (text) => text.toLowerCase().replaceAll("’", "'");

  box.addEventListener("input", () => {
    const words = fold(box.value).split(/\s+/);
    for (const item of document.querySelectorAll("[data-searchable]")) {
      const text = fold(item.dataset.searchable || item.textContent);
      item.hidden = !words.every((word) => text.includes(word));
    }
    const anyShown = (node) => node.querySelector("[data-searchable]:not([hidden])");
    for (const group of document.querySelectorAll("[data-search-group]")) group.hidden = box.value && !anyShown(group);
    document.querySelector("[data-no-match]").hidden = Boolean(anyShown(document));
  });
}
