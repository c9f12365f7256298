# A model for each kind of plant, one unit high, turned from an outline as on a lathe.
extends Reference

const SIDES := 5
const BUSH := 6
const ROCK := 9
# By the kind's index: how many of the first steps are trunk, then each ring's radius and height.
const OUTLINES := [
	[1, [0.04, 0.0], [0.03, 0.15], [0.26, 0.15], [0.1, 0.55], [0.18, 0.55], [0.0, 1.0]],  # conifer
	[1, [0.05, 0.0], [0.04, 0.3], [0.36, 0.5], [0.3, 0.85], [0.0, 1.0]],  # broadleaf
	[1, [0.03, 0.0], [0.02, 0.35], [0.18, 0.55], [0.14, 0.85], [0.0, 1.0]],  # birch
	[1, [0.04, 0.0], [0.02, 0.9], [0.4, 0.8], [0.0, 1.0]],  # palm
	[2, [0.06, 0.0], [0.04, 0.6], [0.0, 1.0]],  # snag
	[0, [0.1, 0.0], [0.12, 0.9], [0.0, 1.0]],  # cactus
	[0, [0.4, 0.0], [0.6, 0.5], [0.0, 1.0]],  # bush
	[0, [0.1, 0.0], [0.4, 1.0], [0.0, 0.6]],  # grass
	[0, [0.03, 0.0], [0.03, 0.8], [0.25, 1.0], [0.0, 0.9]],  # flower
	[0, [0.8, -0.2], [0.6, 0.7], [0.0, 1.0]],  # rock
]

var _models := []


func _init() -> void:
	for outline in OUTLINES:
		_models.append(_turn(outline))


# A kind that a later daemon adds is drawn as a bush.
func model_of(kind: int) -> Mesh:
	return _models[kind if kind < _models.size() else BUSH]


static func _corner(ring: Array, side: int) -> Vector3:
	return Vector3(ring[0], ring[1], 0).rotated(Vector3.UP, TAU * side / SIDES)


# UV.x is 1 on the trunk, which does not take the plant's colour.
static func _turn(outline: Array) -> Mesh:
	var surface := SurfaceTool.new()
	surface.begin(Mesh.PRIMITIVE_TRIANGLES)
	for step in range(1, outline.size() - 1):
		for side in SIDES:
			var low := [_corner(outline[step], side), _corner(outline[step], side + 1)]
			var high := [_corner(outline[step + 1], side), _corner(outline[step + 1], side + 1)]
			surface.add_color(Color.white)
			surface.add_uv(Vector2.RIGHT if step <= outline[0] else Vector2.ZERO)
			surface.add_normal((low[1] - low[0]).cross(high[0] - low[0]).normalized())
			for corner in [low[0], high[0], low[1], low[1], high[0], high[1]]:
				surface.add_vertex(corner)
	return surface.commit()
