// Draws the world: turns the daemon's values into uniforms, and runs the passes for shadows, the
// sea's reflection and the picture.
import { Chunks } from "./chunks.js";
import { isBlackout, pageClock } from "./feed.js";
import { Footing } from "./footing.js";
import { Land } from "./land.js";
import { DEGREE, TURN, blend, clamp, wrap } from "./numbers.js";
import { Pose } from "./pose.js";
import { Quality } from "./quality.js";
import { LAYER, SHADOW_MAP_SIDE, makeUniforms } from "./shading.js";
import { FARTHEST_REACHES, Sky, daylightAt } from "./sky.js";
import { Spheres } from "./spheres.js";
import { Walk } from "./walk.js";
import { Weather } from "./weather.js";

/** Time and travel wrap, so that they never grow imprecise. Every wave fits the time a whole number of times. */
const REPEAT_S = 100 * TURN;
const REPEAT_M = 8400;

/** The colours of the air and the light go through the weather. */
const PALETTE_UNIFORMS = ["gradient", "secondary", "accent"];

export class Renderer {
    /**
     * Throws if the browser has no WebGL.
     * @param {HTMLCanvasElement} canvas
     * @param {import("./feed.js").Feed} connection
     * @param {import("./settings.js").Settings} settings
     * @param {import("./feed.js").Clock} clock
     */
    constructor(canvas, connection, settings, clock = pageClock) {
        this.canvas = canvas;
        this.connection = connection;
        this.settings = settings;
        this.webgl = new THREE.WebGLRenderer({ canvas, antialias: settings.quality !== "low" });
        this.uniforms = makeUniforms();
        this.pose = new Pose(canvas);
        this.chunks = new Chunks(connection);
        this.footing = new Footing(connection, this.chunks);
        this.walk = new Walk(canvas, connection, this.pose, this.footing);
        this.weather = new Weather(this.uniforms, connection, clock);
        this.land = new Land(this.uniforms, this.chunks);
        this.sky = new Sky(this.uniforms);
        this.spheres = new Spheres(this.uniforms, connection, clock);
        this.scene = new THREE.Scene().add(this.land.group, this.sky.group, this.spheres.group, this.weather.drops);
        this.camera = new THREE.PerspectiveCamera();
        this.sunCamera = new THREE.OrthographicCamera();
        this.sunCamera.layers.set(LAYER.casting);
        this.shadowTarget = new THREE.WebGLRenderTarget(SHADOW_MAP_SIDE, SHADOW_MAP_SIDE, { stencilBuffer: false });
        this.shadowTarget.depthTexture =
            new THREE.DepthTexture(SHADOW_MAP_SIDE, SHADOW_MAP_SIDE, THREE.UnsignedIntType);
        this.reflectionTarget = new THREE.WebGLRenderTarget(1, 1);
        this.hasDepthTextures = Boolean(this.webgl.extensions.get("WEBGL_depth_texture"));
        this.quality = new Quality();
        /** A film's frame is whole and of full size, however long that takes. */
        this.forFilm = false;
        /** Where the sun's camera looks, in metres from the world's origin. */
        this.shadowAnchor = new THREE.Vector3();
    }

    /** @param {Record<string, unknown>} values */
    set(values) {
        for (const [name, value] of Object.entries(values))
            this.uniforms[name].value = value;
    }

    /** @param {number} pixelsMax */
    fit(pixelsMax) {
        const { clientWidth, clientHeight } = this.canvas;
        const ratio = Math.min(devicePixelRatio, 2, Math.sqrt(pixelsMax / (clientWidth * clientHeight)));
        const [width, height] = [clientWidth, clientHeight].map(side => Math.max(Math.round(side * ratio), 2));
        if (width !== this.canvas.width || height !== this.canvas.height)
            this.webgl.setSize(width, height, false);
        this.reflectionTarget.setSize(Math.ceil(width * 0.75), Math.ceil(height * 0.75));
        this.set({ screen: [width, height] });

        const { camera, pose } = this, size = this.uniforms.chunkSize.value;
        const [roll, pitch, fov] = this.connection.values.get("/camera/view") || [];
        // The field of view spans the diagonal, so that a tall screen sees as much as a wide one.
        const halfHeight = Math.tan(fov / 2 * DEGREE) * height / Math.hypot(width, height);
        camera.fov = 2 * Math.atan(halfHeight) / DEGREE;
        camera.aspect = width / height;
        camera.near = clamp(size / 500, 0.05, 1);
        camera.far = FARTHEST_REACHES * this.uniforms.reach.value * size + 2 * pose.altitude;
        camera.rotation.set(pose.pitch + pose.tilt + pitch * DEGREE, -pose.heading - pose.yaw, -roll * DEGREE, "YXZ");
        camera.updateProjectionMatrix();
        camera.updateMatrixWorld();
    }

    /**
     * @param {number} seconds
     * @param {number} elapsedSeconds
     */
    readWorld(seconds, elapsedSeconds) {
        const { connection, pose } = this, { seaLevel } = this.chunks;
        const size = connection.number("/terrain/size"), rise = connection.number("/terrain/height");
        const [, , , fogMetres] = connection.values.get("/camera/view") || [];
        const [sunSource] = connection.values.get("/day/sun_source") || [];
        const sun = sunSource === "place" ? connection.values.get("/day/sun") : undefined;
        const withinChunk = [wrap(pose.x, 1), wrap(pose.z, 1)];
        // One who stands on an island can be shown the chunks to their very edge.
        const centre = seaLevel > 0 ? withinChunk.map(share => 0.5 - share) : [0, 0];
        this.set({
            withinChunk, seaLevel, rise, chunkSize: size, altitude: pose.altitude,
            lift: connection.number("/terrain/peak") * rise,
            reach: connection.number("/mesh/view") + (seaLevel > 0 ? 0.5 : 0),
            clearness: Math.min(fogMetres / (connection.number("/mesh/view") * size), 1),
            reachCentre: blend(this.uniforms.reachCentre.value, centre, Math.min(2 * elapsedSeconds, 1)),
            travel: [wrap(pose.x * size, REPEAT_M), wrap(-pose.z * size, REPEAT_M)],
            seconds: wrap(seconds, REPEAT_S),
            pulse: connection.number("/beat/pulse"),
            energy: connection.number("/audio/energy"),
            paletteShare: this.settings.palette,
            ...daylightAt(connection.number("/day/phase"), sun),
        });
        for (const word of PALETTE_UNIFORMS)
            this.uniforms[word].value = connection.values.get(`/palette/${word}`) || this.uniforms[word].value;
    }

    /** The map moves by whole texels, so that shadows hold still as the camera flies. */
    aimSunCamera() {
        const { sunCamera, pose, uniforms, shadowAnchor } = this, size = uniforms.chunkSize.value;
        const half = 0.72 * uniforms.reach.value * size, texel = 2 * half / SHADOW_MAP_SIDE;
        const depth = 2 * half + uniforms.lift.value, bearing = pose.heading + pose.yaw;
        const eye = new THREE.Vector3(pose.x * size, pose.altitude, -pose.z * size);
        sunCamera.position.fromArray(uniforms.toLight.value);
        sunCamera.lookAt(0, 0, 0);
        const step = new THREE.Vector3(Math.sin(bearing), 0, -Math.cos(bearing)).multiplyScalar(0.6 * half)
            .add(eye).setY(0).sub(shadowAnchor).applyQuaternion(sunCamera.quaternion.clone().conjugate());
        shadowAnchor.add(step.divideScalar(texel).round().multiplyScalar(texel).applyQuaternion(sunCamera.quaternion));
        sunCamera.position.copy(shadowAnchor).sub(eye);
        Object.assign(sunCamera, { left: -half, right: half, bottom: -half, top: half, near: -depth, far: depth });
        sunCamera.updateProjectionMatrix();
        sunCamera.updateMatrixWorld();
        this.set({
            shadowTexel: texel,
            shadowMatrix: new THREE.Matrix4()
                .multiplyMatrices(sunCamera.projectionMatrix, sunCamera.matrixWorldInverse),
        });
    }

    /**
     * @param {THREE.Camera} camera
     * @param {THREE.WebGLRenderTarget | null} target
     */
    pass(camera, target) {
        this.land.cullFor(camera);
        this.webgl.setRenderTarget(target);
        this.webgl.setClearColor(0, target ? 0 : 1);
        this.webgl.render(this.scene, camera);
    }

    /** @param {{shadows: boolean, reflections: boolean}} quality */
    runPasses(quality) {
        const shadows = quality.shadows && this.hasDepthTextures;
        const reflections = quality.reflections && this.chunks.seaLevel > 0;
        this.set({ shadows: 0, reflections: 0, shadowMap: null, reflectionMap: null });
        if (shadows) {
            this.aimSunCamera();
            this.pass(this.sunCamera, this.shadowTarget);
            this.set({ shadows: 1, shadowMap: this.shadowTarget.depthTexture });
        }
        if (reflections) {
            this.camera.layers.set(LAYER.reflected);
            this.set({ flip: 1 });
            this.pass(this.camera, this.reflectionTarget);
            this.set({ flip: 0, reflections: 1, reflectionMap: this.reflectionTarget.texture });
        }
        this.camera.layers.set(LAYER.seen);
        this.pass(this.camera, null);
    }

    /**
     * @param {number} seconds by the feed's clock
     * @param {number} elapsedSeconds since the last frame
     */
    draw(seconds, elapsedSeconds) {
        const { connection } = this, position = connection.values.get("/terrain/position");
        if (!position || !connection.values.has("/camera/view") || !connection.number("/terrain/size") ||
            !connection.number("/mesh/view"))
            return;
        const quality = this.quality.choose(this.settings, elapsedSeconds);
        this.pose.follow(position, elapsedSeconds);
        if (this.chunks.seaLevel > 0)
            this.pose.standOn(this.footing, connection.number("/terrain/size"), elapsedSeconds);
        else
            this.pose.tilt = 0;
        this.readWorld(seconds, elapsedSeconds);
        this.weather.follow(seconds, elapsedSeconds);
        this.fit(this.forFilm ? Infinity : quality.pixels);
        const built = this.land.follow(this.forFilm ? Infinity : elapsedSeconds);
        this.land.arrange(this.pose, quality.tufts);
        this.sky.follow(connection.number("/seed/terrain") || connection.number("/seed/world"), seconds);
        this.spheres.follow(seconds);
        if (isBlackout(connection))
            this.webgl.clear();
        else
            this.runPasses(quality);
        this.canvas.setAttribute("aria-busy", String(!built || this.chunks.holes().length > 0));
    }

    /**
     * Where a position in metres from the world's origin is seen: right and up from -1 to 1 across the
     * screen, and its distance. What lies behind is far off the screen, on its own side.
     * @param {number[]} position x right, y up, z ahead
     */
    sight([x, y, z]) {
        const { camera, pose } = this, size = this.uniforms.chunkSize.value;
        const seen = new THREE.Vector3(x - pose.x * size, y - pose.altitude, pose.z * size - z)
            .applyMatrix4(camera.matrixWorldInverse);
        const scale = Math.max(-seen.z, 0.001) * Math.tan(camera.fov / 2 * DEGREE);
        return { right: seen.x / scale / camera.aspect, up: seen.y / scale, metres: seen.length() };
    }
}
