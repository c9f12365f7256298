// A slider that moves only when it is meant to: a finger must drag it sideways, so a scroll is only a scroll.
import { html } from "./dom.js";
import { numberText } from "./figures.js";
import { clamp } from "./numbers.js";

/** @typedef {{valueAt: (share: number) => number, shareOf: (value: number) => number}} Curve */

const STEPS = 1000;

/** A finger shows what it means once it has gone this far. */
const SLOP_PX = 12;

/** A mouse that moves no further than this still clicks. */
const JITTER_PX = 2;

/** A click waits this long for a second, so that a double-click does not pass through the value under it. */
const DOUBLE_CLICK_MS = 300;

/** An arrow key moves by at most this share of the travel. */
const FINE_SHARE = 0.01;
const FINEST_STEP = 0.001;

/** @type {Record<string, number>} */
const KEY_STEPS = {
    ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, PageDown: -10, PageUp: 10,
};

/** A range that reaches this far both ways, such as a mod's depth, is spread out around zero. */
const VAST = 10000, VAST_POWER = 7;

/** @type {(max: number) => Curve} */
function vastCurve(max) {
    /** @type {(share: number, power: number) => number} */
    const bend = (share, power) => Math.sign(share) * Math.abs(share) ** power;
    return {
        valueAt: share => max * bend(2 * share - 1, VAST_POWER),
        shareOf: value => (1 + bend(clamp(value / max, -1, 1), 1 / VAST_POWER)) / 2,
    };
}

/**
 * A wide range whose default lies near its low end is spread out there.
 * @type {(span: import("./figures.js").Span, usual: number) => Curve}
 */
function curveOf({ min, max }, usual) {
    if (min === -max && max >= VAST)
        return vastCurve(max);
    const place = (usual - min) / (max - min);
    const power = max - min < 20 || min < 0 || place > 0.2 ? 1 : clamp(Math.log(place) / Math.log(0.35), 1, 3);
    return {
        valueAt: share => min + (max - min) * share ** power,
        shareOf: value => clamp((value - min) / (max - min), 0, 1) ** (1 / power),
    };
}

export class Slider {
    /**
     * @param {import("./figures.js").Span} span
     * @param {number} usual the default, which shapes the curve
     * @param {(value: number) => void} set
     * @param {() => void} reset for a double-click
     */
    constructor(span, usual, set, reset) {
        this.span = span;
        this.curve = curveOf(span, usual);
        this.set = set;
        this.value = usual;
        this.node = html("input", { type: "range", max: STEPS });
        /** @type {"finger" | "click" | "drag"} what the browser's own moves of the thumb come from */
        this.hand = "drag";
        /** @type {{x: number, y: number, share: number, sliding: boolean} | undefined} */
        this.grip = undefined;
        this.clickTimer = 0;
        this.node.addEventListener("pointerdown", event => this.grab(event));
        this.node.addEventListener("pointermove", event => this.follow(event));
        for (const type of ["pointerup", "pointercancel"])
            this.node.addEventListener(type, () => this.grip = undefined);
        this.node.addEventListener("input", () => this.takeThumb());
        this.node.addEventListener("keydown", event => this.takeKey(event));
        this.node.addEventListener("dblclick", () => {
            clearTimeout(this.clickTimer);
            this.show(this.value);
            reset();
        });
    }

    /** @param {number} value */
    show(value) {
        const share = this.curve.shareOf(value);
        this.value = value;
        this.node.valueAsNumber = STEPS * share;
        this.node.style.setProperty("--share", `${100 * share}%`);
        this.node.setAttribute("aria-valuetext", `${numberText(value)} ${this.span.unit}`);
    }

    /** @param {number} value */
    moveTo(value) {
        const { min, max, whole } = this.span;
        if (this.node.disabled)
            return;
        this.show(clamp(whole ? Math.round(value) : value, min, max));
        this.set(this.value);
    }

    /** @param {number} share */
    slideTo(share) {
        const exact = this.curve.valueAt(clamp(share, 0, 1));
        this.moveTo(this.span.whole || share <= 0 || share >= 1 ? exact : Number(exact.toPrecision(3)));
    }

    /** @param {PointerEvent} event */
    grab(event) {
        this.hand = event.pointerType === "mouse" ? "click" : "finger";
        this.grip = { x: event.clientX, y: event.clientY, share: this.curve.shareOf(this.value), sliding: false };
    }

    /**
     * A finger moves the value on from where it was, wherever it has landed.
     * @param {PointerEvent} event
     */
    follow(event) {
        const { grip } = this;
        if (!grip)
            return;
        const across = event.clientX - grip.x, along = Math.abs(event.clientY - grip.y);
        if (this.hand !== "finger")
            this.hand = Math.abs(across) > JITTER_PX ? "drag" : this.hand;
        else if (grip.sliding)
            this.slideTo(grip.share + across / this.node.clientWidth);
        else if (Math.abs(across) > Math.max(SLOP_PX, 2 * along))
            Object.assign(grip, { x: event.clientX, sliding: true });
        else if (along > SLOP_PX)
            this.grip = undefined;
    }

    takeThumb() {
        const share = this.node.valueAsNumber / STEPS;
        clearTimeout(this.clickTimer);
        if (this.hand === "finger")
            this.show(this.value);
        else if (this.hand === "click")
            this.clickTimer = setTimeout(() => this.slideTo(share), DOUBLE_CLICK_MS);
        else
            this.slideTo(share);
    }

    /** A round number: 1, 2 or 5 times a power of ten. */
    fineStep() {
        const { valueAt, shareOf } = this.curve, share = Math.min(shareOf(this.value), 1 - FINE_SHARE);
        const most = 1.001 * Math.max(valueAt(share + FINE_SHARE) - valueAt(share), FINEST_STEP);
        const decade = 10 ** Math.floor(Math.log10(most));
        return decade * ([5, 2].find(digit => digit * decade <= most) || 1);
    }

    /** @param {KeyboardEvent} event */
    takeKey(event) {
        this.hand = "drag";
        if (!(event.key in KEY_STEPS))
            return;
        event.preventDefault();
        const step = (this.span.whole ? 1 : this.fineStep()) * KEY_STEPS[event.key] * (event.shiftKey ? 10 : 1);
        this.moveTo(Number((Number(numberText(this.value)) + step).toFixed(6)));
    }
}
