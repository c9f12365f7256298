// A dome round the camera: the fog's colour at the skyline, then the horizon's, then the sky's.
shader_type spatial;
render_mode unshaded, cull_front;

uniform vec3 fog;
uniform vec3 horizon;
uniform vec3 sky;

varying vec3 direction;

void vertex() {
	direction = VERTEX;
}

void fragment() {
	float up = normalize(direction).y;
	ALBEDO = mix(mix(fog, horizon, smoothstep(0.05, 0.2, up)), sky, smoothstep(0.15, 0.6, up));
}
