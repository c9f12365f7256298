// Takes a file that is dropped on the page.

/** @param {(file: File) => void} take */
export function onDrop(take) {
    addEventListener("dragover", event => {
        if (event.dataTransfer && event.dataTransfer.types.includes("Files"))
            event.preventDefault();
    });
    addEventListener("drop", event => {
        const file = event.dataTransfer && event.dataTransfer.files[0];
        if (!file)
            return;
        event.preventDefault();
        take(file);
    });
}

/**
 * Turns this page into the player. The history's state carries the file across the reload.
 * @param {File} file
 */
export function openInPlayer(file) {
    history.replaceState(file, "", `player.html${location.hash}`);
    location.reload();
}
