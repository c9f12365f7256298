// Makes elements. Text only ever goes in as text, so no name can become markup.

/** @typedef {Record<string, string | number | boolean>} Attributes */

/**
 * @template {Element} T
 * @param {T} node
 * @param {Attributes} attributes false leaves one out
 * @param {(Node | string)[]} children
 */
function fill(node, attributes, children) {
    for (const [name, value] of Object.entries(attributes))
        if (value !== false)
            node.setAttribute(name, value === true ? "" : String(value));
    node.append(...children);
    return node;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} [attributes]
 * @param {(Node | string)[]} children
 */
export function html(tag, attributes = {}, ...children) {
    return fill(document.createElement(tag), attributes, children);
}

/**
 * @param {string} tag
 * @param {Attributes} [attributes]
 * @param {Node[]} children
 */
export function svg(tag, attributes = {}, ...children) {
    return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {string} label
 * @param {() => void} action
 * @param {Attributes} [attributes]
 */
export function button(label, action, attributes = {}) {
    const node = html("button", { type: "button", ...attributes }, label);
    node.addEventListener("click", action);
    return node;
}

/** @param {string} id */
export function byId(id) {
    return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {Element} node
 * @param {string} text
 */
export function setText(node, text) {
    if (node.textContent !== text)
        node.textContent = text;
}

/**
 * The child that has the focus is not moved, so it keeps the focus and what has been typed.
 * @param {Element} parent
 * @param {Element[]} nodes
 */
export function setChildren(parent, nodes) {
    const former = [...parent.children];
    if (former.length === nodes.length && former.every((child, i) => child === nodes[i]))
        return;
    const kept = nodes.findIndex(node => node.parentNode === parent && node.contains(document.activeElement));
    if (kept < 0) {
        parent.replaceChildren(...nodes);
        return;
    }
    former.filter(child => child !== nodes[kept]).forEach(child => child.remove());
    nodes[kept].before(...nodes.slice(0, kept));
    nodes[kept].after(...nodes.slice(kept + 1));
}
