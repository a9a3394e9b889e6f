// What the page shows stands in its address, so that a link or a reload shows the same.

/** @typedef {{model: string, filter: string, verdicts: string}} Address Each is empty if not set. */

/** @returns {Address} */
export function readAddress() {
  const fragment = location.hash.slice(1);
  // A fragment with no key at all can only mean a model.
  const fields = new URLSearchParams(fragment.includes("=") ? fragment : { model: fragment });
  return { model: fields.get("model") ?? "", filter: fields.get("filter") ?? "", verdicts: fields.get("verdicts") ?? "" };
}

/** @param {Partial<Address>} changes */
export function fragmentWith(changes) {
  const fields = Object.entries({ ...readAddress(), ...changes }).filter(([, value]) => value);
  return `#${new URLSearchParams(fields).toString().replaceAll("%2F", "/")}`;
}

/**
 * Changes the address, but not the history.
 * @param {Partial<Address>} changes
 */
export function amendAddress(changes) {
  // In a frame, a bare fragment would be taken for one of the document around it.
  history.replaceState(null, "", location.href.replace(/#.*|$/, () => fragmentWith(changes)));
}
