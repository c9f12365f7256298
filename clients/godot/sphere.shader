// A sphere glows in its own colour, and darkens towards its rim.
shader_type spatial;
render_mode unshaded;

void fragment() {
	ALBEDO = COLOR.rgb * (0.55 + 0.45 * dot(NORMAL, normalize(-VERTEX)));
}
