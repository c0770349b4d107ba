// Builds the page's parts. Text only ever becomes a text node.

/** @template {HTMLElement} [T=HTMLElement] @param {string} id @returns {T} */
export function byId(id) {
  return /** @type {T} */ (document.getElementById(id));
}

/** @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Partial<HTMLElementTagNameMap[Tag]>} properties @param {(Node | string)[]} children */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Fills a list of tabs, which the arrow keys move through.
 * @param {HTMLElement} list @param {string[]} names @param {number} selected @param {(index: number) => void} choose */
export function showTabs(list, names, selected, choose) {
  const hadFocus = list.contains(document.activeElement);
  const tabs = names.map((name, index) => {
    const isSelected = index === selected;
    return element("button", { role: "tab", ariaSelected: `${isSelected}`, tabIndex: isSelected ? 0 : -1, onclick: () => choose(index) }, name);
  });
  list.replaceChildren(...tabs);
  list.onkeydown = ({ key }) => {
    const step = { ArrowLeft: names.length - 1, ArrowRight: 1 }[key];
    if (step) choose((selected + step) % names.length);
  };
  if (hadFocus) tabs[selected].focus();
}
