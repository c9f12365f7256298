// Decides whose a key is: a box's that is being typed in, a menu's, or the page's.

const BOXES = "[type=text], [type=search]";

/**
 * A closed menu would take a letter as a choice. It gets none, and no key at all unless Tab has brought the focus.
 * @param {KeyboardEvent} event
 * @param {HTMLSelectElement} menu
 * @param {boolean} isPointing
 */
function guardMenu(event, menu, isPointing) {
    if (isPointing)
        menu.blur();
    if (isPointing && !/^F\d/.test(event.key) || /^\S$/u.test(event.key))
        event.preventDefault();
}

/**
 * Escape leaves a box. One that shows no value of the daemon's is emptied too.
 * @param {HTMLInputElement} box
 */
function leaveBox(box) {
    if (box.closest(".field")) {
        box.value = "";
        box.dispatchEvent(new Event("input"));
    }
    box.blur();
}

/** @param {Record<string, () => void>} actions for each key, in lower case */
export function listenToKeys(actions) {
    let isPointing = false;
    addEventListener("pointerdown", () => isPointing = true, true);
    addEventListener("change", ({ target }) => isPointing && target instanceof HTMLSelectElement && target.blur());
    addEventListener("keydown", event => {
        const { target } = event, key = String(event.key).toLowerCase();
        if (key === "tab")
            isPointing = false;
        if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || document.querySelector("dialog"))
            return;
        if (target instanceof HTMLInputElement && target.matches(BOXES)) {
            if (key === "escape")
                leaveBox(target);
            return;
        }
        if (target instanceof HTMLSelectElement)
            guardMenu(event, target, isPointing);
        if (key in actions && !event.repeat) {
            event.preventDefault();
            actions[key]();
        }
    });
}
