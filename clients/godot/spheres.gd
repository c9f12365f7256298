# Draws the spheres. The daemon tells of each only at its birth, and it moves straight from there.
extends MultiMeshInstance

var _spheres := {}


func _init() -> void:
	var ball := SphereMesh.new()
	ball.radial_segments = 32
	ball.rings = 16
	ball.material = ShaderMaterial.new()
	ball.material.shader = preload("sphere.shader")
	multimesh = MultiMesh.new()
	multimesh.transform_format = MultiMesh.TRANSFORM_3D
	multimesh.color_format = MultiMesh.COLOR_FLOAT
	multimesh.mesh = ball


# `args` are those of /spawn/new.
func add(args: Array) -> void:
	_spheres[args[0]] = {
		place = Vector3(args[1], args[2], -args[3]),
		radius_m = args[4],
		velocity = Vector3(args[5], args[6], -args[7]),
		left_s = args[8],
		colour = Color(args[9], args[10], args[11]),
	}


func remove(id: int) -> void:
	_spheres.erase(id)


func clear() -> void:
	_spheres.clear()


func _process(delta_s: float) -> void:
	# A sphere's time is counted here too, as its /spawn/end can be lost.
	for id in _spheres.keys():
		_spheres[id].left_s -= delta_s
		if _spheres[id].left_s <= 0:
			remove(id)
	var living := _spheres.values()
	multimesh.instance_count = living.size()
	for i in living.size():
		var sphere: Dictionary = living[i]
		sphere.place += sphere.velocity * delta_s
		multimesh.set_instance_transform(i, Transform(Basis().scaled(Vector3.ONE * sphere.radius_m), sphere.place))
		multimesh.set_instance_color(i, sphere.colour)
