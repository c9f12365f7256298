// What all shaders share: the uniforms, the position of the land, the light, the air and the water.
// Space is in metres from the camera, with -z ahead. Colours are sRGB, and squared to be lit.

export const SHADOW_MAP_SIDE = 2048;

/** What the camera draws; what casts shadows; and what the sea reflects. */
export const LAYER = { seen: 0, casting: 1, reflected: 2 };

/** @type {Record<string, string>} */
const UNIFORM_TYPES = {
    withinChunk: "vec2", chunkSize: "float", lift: "float", altitude: "float", rise: "float",
    reach: "float", reachCentre: "vec2", seaLevel: "float", travel: "vec2", seconds: "float",
    sky: "vec3", horizon: "vec3", fog: "vec3", light: "vec3",
    secondary: "vec3", accent: "vec3", paletteShare: "float", clearness: "float",
    toLight: "vec3", direct: "float", toSun: "vec3", toMoon: "vec3", night: "float", dusk: "float",
    cloud: "float", cloudDrift: "float", rain: "float", wind: "float",
    pulse: "float", energy: "float", flip: "float", screen: "vec2",
    shadowMatrix: "mat4", shadowTexel: "float", shadows: "float", reflections: "float",
};

/** @returns {THREE.Uniforms} */
export function makeUniforms() {
    /** @type {Record<string, number | number[]>} */
    const zeros = { float: 0, vec2: [0, 0], vec3: [0, 0, 0], mat4: Array(16).fill(0) };
    return {
        ...Object.fromEntries(
            Object.entries(UNIFORM_TYPES).map(([name, type]) => [name, { value: zeros[type] }])),
        gradient: { value: Array(24).fill(0) },
        shadowMap: { value: null },
        reflectionMap: { value: null },
    };
}

const COMMON = `
${Object.entries(UNIFORM_TYPES).map(([name, type]) => `uniform ${type} ${name};`).join("\n")}
uniform vec3 gradient[8];

float hash(vec2 p) {
    vec2 q = fract(p * vec2(0.3719, 0.5813) + vec2(0.173, 0.619)) * 61.0 + 7.0;
    return fract(fract(q.x * q.y * 0.137) * (q.x + q.y));
}

// A smoothstep whose edges fall, which GLSL leaves undefined.
float fade(float gone, float whole, float x) { return 1.0 - smoothstep(whole, gone, x); }

float brightness(vec3 colour) { return dot(colour, vec3(0.3, 0.59, 0.11)); }

float seaY() { return seaLevel * lift - altitude; }

vec3 gradientAt(float y) {
    vec3 colour = gradient[0];
    for (int i = 1; i < 8; i++)
        colour = mix(colour, gradient[i], clamp(y * 7.0 - float(i - 1), 0.0, 1.0));
    return colour;
}

vec2 chromaOf(vec3 colour) { return colour.rb - brightness(colour); }

// Gives a thing the palette's colour for its height. Mixing unlike hues would make mud, so its own
// is first turned as far as the palette's lies from leaf green. That also keeps a birchwood apart
// from a pinewood. Sand, rock and snow are turned less.
vec3 dye(vec3 own, float y) {
    vec3 wash = gradientAt(y);
    vec2 leaf = chromaOf(vec3(0.42, 0.62, 0.3)), goal = chromaOf(wash), chroma = chromaOf(own);
    vec2 turn = vec2(dot(goal, leaf), leaf.x * goal.y - leaf.y * goal.x) / dot(leaf, leaf);
    float leafy = smoothstep(-0.08, 0.06, own.g - own.r) * smoothstep(0.02, 0.12, own.g - own.b);
    chroma = mix(chroma * 0.8, mat2(turn.x, turn.y, -turn.y, turn.x) * chroma * 0.62, leafy);
    float level = mix(brightness(own), brightness(wash), 0.3);
    chroma = mix(chroma, goal * level / (brightness(wash) + 0.18), 0.38);
    vec3 dyed = level + vec3(chroma.x, -(0.3 * chroma.x + 0.11 * chroma.y) / 0.59, chroma.y);
    return mix(own, clamp(dyed, 0.0, 1.0), paletteShare);
}

// Which triangle of an even lattice a point lies in.
vec2 latticeCell(vec2 at) {
    vec2 skewed = vec2(at.x + 0.58 * at.y, 1.15 * at.y), within = fract(skewed);
    return floor(skewed) + step(within.x, within.y) * 37.0;
}

// From 0 at the camera to 1 where the chunks may end.
float edgeOf(vec2 chunks) {
    vec2 away = (chunks - reachCentre) / reach;
    away *= away;
    return sqrt(length(away));
}
`;

const VERTEX = `
// A chunk's model matrix holds only its column and row from the camera's, so that neighbours work
// out the very same point for the vertices that they share.
vec2 chunksAway(vec3 inChunk) { return (modelMatrix[3].xz + inChunk.xz) - withinChunk; }

// The land sinks into the haze at the edge of the view, so that no chunk is seen to arrive.
float standing(vec3 inChunk) {
    return 1.0 - smoothstep(seaLevel > 0.0 ? 0.86 : 0.74, 1.0, edgeOf(chunksAway(inChunk)));
}

vec3 pointOf(vec3 inChunk, float y) {
    vec2 away = chunksAway(inChunk) * chunkSize;
    return vec3(away.x, y * lift - altitude, -away.y);
}

vec4 project(vec3 point) {
    if (flip > 0.0)
        point.y = 2.0 * seaY() - point.y;
    return projectionMatrix * viewMatrix * vec4(point, 1.0);
}
`;

const FRAGMENT = `
uniform sampler2D shadowMap;

vec3 facetNormal(vec3 point) {
    vec3 normal = normalize(cross(dFdx(point), dFdy(point)));
    return flip > 0.0 ? -normal : normal;
}

float unshadowed(vec3 point, vec3 normal) {
    if (shadows == 0.0)
        return 1.0;
    vec3 at = (shadowMatrix * vec4(point + normal * shadowTexel * 2.2, 1.0)).xyz * 0.5 + 0.5;
    vec2 texel = at.xy * ${SHADOW_MAP_SIDE}.0, middle = floor(texel) + 0.5, past = texel - middle;
    float lit = 0.0;
    for (int x = -1; x <= 1; x++)
        for (int y = -1; y <= 1; y++) {
            vec2 stride = vec2(x, y), weight = clamp(1.5 - abs(stride - past), 0.0, 1.0);
            float depth = texture2D(shadowMap, (middle + stride) / ${SHADOW_MAP_SIDE}.0).r;
            lit += weight.x * weight.y * step(at.z - 0.0002, depth);
        }
    vec2 outward = abs(at.xy - 0.5);
    return mix(lit / 4.0, 1.0, smoothstep(0.44, 0.5, max(outward.x, outward.y)));
}

vec3 illuminate(vec3 colour, vec3 normal, float sunlit) {
    float facing = dot(normal, toLight);
    vec3 dome = mix(fog, sky, 0.35 + 0.4 * normal.y);
    // The eye opens when the sun is low, and shadows then take the sky's hue.
    vec3 ambient = 0.5 * dome * dome + (0.1 + 0.5 * dusk) * sky * sky + 0.15 * sqrt(sky) * brightness(light * light);
    ambient = (ambient + 0.06 * light * light) * (0.88 + 0.2 * normal.y + 0.36 * facing);
    vec3 beam = light * light * direct * sunlit * smoothstep(-0.05, 0.9, facing) * 0.55;
    beam += light * light * direct * sunlit * sqrt(max(facing, 0.0)) * 0.55;
    vec3 lit = colour * colour * (ambient + beam);
    return sqrt(lit / (1.0 + 0.12 * lit));
}

float sunGlow(vec3 ray, float narrowness) {
    return pow(max(dot(ray, toSun), 0.0), narrowness) * smoothstep(-0.22, 0.02, toSun.y) * (1.0 - 0.8 * cloud * cloud);
}

vec3 brighten(vec3 colour, vec3 glow) { return 1.0 - (1.0 - colour) * (1.0 - glow); }

vec3 haze(vec3 ray) {
    return brighten(fog, horizon * (0.12 + 0.3 * dusk) * sunGlow(ray, 7.0));
}

vec3 skyAlong(vec3 ray) {
    float up = max(ray.y, 0.0);
    vec3 colour = mix(horizon, mix(fog, sky, 0.35), smoothstep(0.0, 1.0, 1.0 - exp(-up * 7.0)));
    colour = mix(colour, sky, smoothstep(0.04, 0.62, up));
    colour = mix(colour, horizon, (0.2 + 0.55 * dusk) * sunGlow(ray, 9.0));
    colour = brighten(colour, light * horizon * (0.3 * sunGlow(ray, 40.0) + 0.5 * sunGlow(ray, 500.0)));
    return mix(haze(ray), colour, smoothstep(0.0, 0.035 / clearness, up));
}

// Distance first turns things towards the sky's colour, then to haze; mist lies in the low ground.
vec3 throughAir(vec3 colour, vec3 point) {
    float far = length(point) / (clearness * reach * chunkSize), sea = step(0.0001, seaLevel);
    float low = exp(-max(point.y + altitude, 0.0) / (0.22 * chunkSize));
    float depth = pow(far, 1.6) * mix(0.42 + (0.95 + 0.6 * dusk) * low, 0.42 + (0.2 + 0.5 * dusk) * low, sea);
    vec3 air = mix(mix(sky, fog, 0.55), haze(normalize(point)), smoothstep(0.1, 0.85, far));
    float edge = smoothstep(0.72, 1.0, edgeOf(vec2(point.x, -point.z) / chunkSize));
    return mix(colour, air, max(1.0 - exp(-depth), edge * (1.0 - sea)));
}
`;

/** For fragment shaders that draw the sea. `depth` is 0 at the shore and 1 in the open sea. */
export const WATER = `
uniform sampler2D reflectionMap;

// The slope of the triangle of swell that a point lies in.
vec2 swell(vec2 metres) {
    vec2 cell = latticeCell(metres);
    return sin(seconds * vec2(0.9, 0.7) + 6.283 * vec2(hash(cell), hash(cell + 11.0)));
}

vec3 water(vec3 point, float depth, float depthPerPixel) {
    vec3 ray = normalize(point);
    float far = length(point);
    vec2 metres = point.xz + travel;
    vec2 slope = swell(metres / 4.0) * 0.035 / (1.0 + far * far / 5000.0) +
                 swell(metres.yx / 14.0) * 0.022 / (1.0 + far / 400.0);
    slope *= 0.7 + 0.6 * energy + 1.2 * wind;
    vec3 normal = normalize(vec3(slope.x, 1.0, slope.y)), bounced = reflect(ray, normal);
    bounced.y = abs(bounced.y);

    vec3 deep = mix(vec3(0.05, 0.42, 0.62), sky * 0.75, 0.4);
    vec3 shallow = mix(vec3(0.3, 0.86, 0.82), sky, 0.25);
    float sunlit = unshadowed(point, vec3(0.0, 1.0, 0.0));
    vec3 colour = illuminate(mix(shallow, deep, smoothstep(0.0, 0.5, sqrt(depth) - 0.15)), normal, sunlit);

    vec3 above = skyAlong(normalize(bounced + vec3(0.0, 0.1, 0.0)));
    vec4 land = texture2D(reflectionMap, gl_FragCoord.xy / screen + slope * vec2(0.12, 0.16)) * reflections * 0.72;
    float glancing = pow(1.0 - max(dot(-ray, normal), 0.0), 5.0);
    colour = mix(colour, above * (1.0 - land.a) + land.rgb, 0.14 + 0.6 * glancing);
    float glint = sunGlow(bounced, 240.0) + night * pow(max(dot(bounced, toMoon), 0.0), 200.0) * 0.7;
    colour = brighten(colour, light * min(glint, 1.0) * (1.0 - land.a) * 0.8);

    float lapping = 0.5 + 0.5 * sin(seconds * 0.8 + 0.05 * (metres.x + metres.y));
    float foam = 1.0 - smoothstep(0.0, 0.004, depth - 0.01 - 0.014 * lapping);
    foam += 0.35 * smoothstep(0.86, 0.95, sin(depth * 85.0 + seconds * 0.8)) * fade(0.2, 0.02, depth);
    // Foam that is narrower than a pixel would show as dots.
    foam *= fade(0.018, 0.004, depthPerPixel);
    colour = mix(colour, illuminate(vec3(0.97), vec3(0.0, 1.0, 0.0), sunlit), min(foam, 1.0) * 0.8);
    float span = reach * chunkSize;
    float fogged = (1.0 - clearness) * (1.0 - exp(-pow(far / (clearness * span), 1.6)));
    return mix(mix(colour, haze(ray), 0.9 * far / (far + 3.5 * span)), haze(ray), min(1.5 * fogged, 1.0));
}
`;

/**
 * @param {THREE.Uniforms} uniforms
 * @param {{varyings: string, vertex: string, fragment: string}} shader
 * @param {object} [more] further properties of the material
 */
export function makeMaterial(uniforms, { varyings, vertex, fragment }, more) {
    return new THREE.ShaderMaterial({
        uniforms,
        vertexShader: COMMON + VERTEX + varyings + vertex,
        fragmentShader: COMMON + FRAGMENT + varyings + fragment,
        side: THREE.DoubleSide,
        extensions: { derivatives: true },
        ...more,
    });
}

/**
 * A material that only casts the shadow of what a shader draws.
 * @param {THREE.Uniforms} uniforms
 * @param {{varyings: string, vertex: string}} shader
 */
export function makeCaster(uniforms, shader) {
    const fragment = "void main() { gl_FragColor = vec4(1.0); }";
    return makeMaterial(uniforms, { ...shader, fragment }, { colorWrite: false });
}

/**
 * Shaders place every vertex, so three.js cannot tell what is in view.
 * @param {THREE.BufferGeometry} geometry
 * @param {THREE.ShaderMaterial} material
 * @param {number[]} layers
 */
export function makeMesh(geometry, material, ...layers) {
    const mesh = new THREE.Mesh(geometry, material);
    mesh.frustumCulled = false;
    mesh.layers.mask = layers.reduce((mask, layer) => mask | 1 << layer, 0);
    return mesh;
}

/**
 * @param {Record<string, [number[] | Float32Array, number]>} attributes values, and how many to a vertex
 * @param {Record<string, [number[] | Float32Array, number]>} [instanced]
 */
export function makeGeometry(attributes, instanced) {
    const geometry = instanced ? new THREE.InstancedBufferGeometry() : new THREE.BufferGeometry();
    for (const [name, [values, size]] of Object.entries(attributes))
        geometry.setAttribute(name, new THREE.BufferAttribute(Float32Array.from(values), size));
    for (const [name, [values, size]] of Object.entries(instanced || {}))
        geometry.setAttribute(name, new THREE.InstancedBufferAttribute(Float32Array.from(values), size));
    return geometry;
}
