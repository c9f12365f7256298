// The ground and the plants, lit and hazed by the palette.
shader_type spatial;
render_mode unshaded;

uniform bool is_plant = false;
uniform vec3 extent; // the scale of a chunk's node, in metres
uniform sampler2D gradient;
uniform vec3 light;
uniform vec3 fog;
uniform float fog_m;

varying vec3 colour;
varying float height;
varying float shade;

void vertex() {
	vec3 normal = NORMAL;
	colour = COLOR.rgb;
	height = VERTEX.y;
	if (is_plant) {
		// A plant keeps its size in metres, whatever the scale of its chunk.
		VERTEX /= extent;
		colour = mix(colour, vec3(0.35, 0.25, 0.18), UV.x);
	} else {
		normal = normalize(normal / extent);
	}
	shade = 0.7 + 0.45 * dot(normal, normalize(vec3(0.6, 0.7, 0.4)));
}

void fragment() {
	vec3 surface = colour;
	if (!is_plant) {
		surface = mix(surface, texture(gradient, vec2((0.5 + 7.0 * height) / 8.0, 0.5)).rgb, 0.5);
	}
	ALBEDO = mix(surface * shade * light, fog, smoothstep(0.2, 1.0, length(VERTEX) / fog_m));
}
