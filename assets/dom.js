/** Make an element from a selector such as "div.box". Strings among the children become text, never markup. */
export function element(selector, attributes = {}, ...children) {
  const [name, ...classes] = selector.split(".");
  const made = document.createElement(name);
  made.className = classes.join(" ");
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
  made.append(...children);
  return made;
}

/** Set or remove an attribute, touching the page only if that changes something. */
export function setAttribute(target, name, value) {
  if (value === null) target.removeAttribute(name);
  else if (target.getAttribute(name) !== String(value)) target.setAttribute(name, value);
}

export const isTextField = (target) => target.matches?.("input:not([type=file]), textarea, select");

/** Whether this is the compact view for a course page. It neither reads nor touches the visitor's own work. */
export const embedded = new URLSearchParams(location.search).getAll("embed").includes("true");

export const randomId = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

/** "offline" and "unsaved" are true while operations go unanswered, and while the autosave fails. */
export const trouble = new EventTarget();
export const report = (kind, detail) => trouble.dispatchEvent(new CustomEvent(kind, { detail }));
