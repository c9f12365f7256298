// A three.js sketch on a site of its own: the skyline as bars, in the palette's colours. In this folder:
//     terrasong-web --allow-origin http://localhost:8000 &
//     python3 -m http.server --bind 127.0.0.1 8000
// Then open http://localhost:8000/. Add ?port=N if the bridge is not on port 7771.
const BRIDGE = `127.0.0.1:${Number(new URLSearchParams(location.search).get("port")) || 7771}`;
const RECONNECT_MS = 1000;
const BAR_COUNT = 32;

const note = /** @type {HTMLElement} */ (document.getElementById("status"));

/**
 * The latest arguments, by address.
 * @type {Record<string, number[]>}
 */
const latest = {};

/** @param {typeof import("../web/viewer/osc.js")} osc */
function connect(osc) {
    const socket = new WebSocket(`ws://${BRIDGE}/`);
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
        note.textContent = "";
        socket.send(JSON.stringify({ COMMAND: "SUBSCRIBE", DATA: "/terrain/profile,/palette,/beat/pulse" }));
    };
    socket.onmessage = ({ data }) => {
        if (typeof data !== "string")
            osc.decode(new Uint8Array(data), (address, args) => latest[address] = args);
    };
    socket.onclose = () => {
        note.textContent = "Waiting for terrasong-web";
        setTimeout(() => connect(osc), RECONNECT_MS);
    };
    document.onclick = () => socket.send(osc.encode("/camera/turn", [30]));
}

/** @param {any} three */
function draw(three) {
    const renderer = new three.WebGLRenderer(), scene = new three.Scene();
    const camera = new three.OrthographicCamera(0, BAR_COUNT, 1, 0, -1, 1);
    const material = new three.MeshBasicMaterial(), shape = new three.PlaneBufferGeometry(0.9, 2);
    const bars = Array.from({ length: BAR_COUNT }, () => new three.Mesh(shape, material));
    bars.forEach((bar, i) => bar.position.x = i + 0.5);
    scene.add(...bars);
    scene.background = new three.Color();
    document.body.append(renderer.domElement);
    renderer.domElement.style.display = "block";
    window.onresize = () => renderer.setSize(innerWidth, innerHeight);
    renderer.setSize(innerWidth, innerHeight);
    renderer.setAnimationLoop(() => {
        const heights = latest["/terrain/profile"] || [], [pulse = 0] = latest["/beat/pulse"] || [];
        scene.background.fromArray(latest["/palette/sky"] || [0, 0, 0]);
        material.color.fromArray(latest["/palette/main"] || [0, 0, 0]);
        bars.forEach((bar, i) => bar.scale.y = 0.1 + 0.8 * (heights[i] || 0) + 0.1 * pulse);
        renderer.render(scene, camera);
    });
}

// The bridge serves the system's three.js, which sets window.THREE, and a reader and writer of OSC.
Promise.all([import(`http://${BRIDGE}/osc.js`), import(`http://${BRIDGE}/three.js`)]).then(([osc]) => {
    connect(osc);
    draw(Reflect.get(window, "THREE"));
}, () => {
    note.textContent = `Start terrasong-web --allow-origin ${location.origin}, and load this page again`;
});
