/* global part */
/* exported enableFilters */

/**
 * Filters the index by words, all of which must occur in a row, and by the verdicts pressed.
 * @param {HTMLElement} root
 */
function enableFilters(root) {
  const search = part(root, "input", HTMLInputElement);
  const toggles = [...part(root, ".filters", HTMLElement).querySelectorAll("button")];
  const rows = [...part(root, "tbody", HTMLTableSectionElement).rows].map((row) => ({
    row,
    text: row.textContent.toLowerCase(),
  }));

  const filter = () => {
    const words = search.value.toLowerCase().split(/\s+/);
    const verdicts = toggles.filter((toggle) => toggle.ariaPressed === "true").map((toggle) => toggle.value);
    for (const { row, text } of rows) {
      const hasVerdict = verdicts.length === 0 || verdicts.includes(row.className);
      row.hidden = !hasVerdict || !words.every((word) => text.includes(word));
    }
    const shown = rows.filter(({ row }) => !row.hidden).length;
    part(root, "output", HTMLElement).textContent = `${shown} of ${rows.length}`;
    part(root, ".no-match", HTMLElement).hidden = shown > 0;
  };

  search.addEventListener("input", filter);
  for (const toggle of toggles) {
    toggle.addEventListener("click", () => {
      toggle.ariaPressed = String(toggle.ariaPressed !== "true");
      filter();
    });
  }
  filter();
}
