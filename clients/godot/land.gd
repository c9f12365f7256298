# Draws whole chunks and their plants. A chunk's node is one unit wide and high, and is scaled, so the
# music moves the land without a mesh being built again.
extends Spatial

const Chunk := preload("chunk.gd")
const Flora := preload("flora.gd")

const WATER := Color(0.15, 0.35, 0.5)
# Godot cannot scale a node to nothing.
const RISE_MIN_M := 1.0

var ground_material := ShaderMaterial.new()
var plant_material := ShaderMaterial.new()

var _flora := Flora.new()
var _nodes := {}


func _init() -> void:
	ground_material.shader = preload("land.shader")
	plant_material.shader = ground_material.shader
	plant_material.set_shader_param("is_plant", true)


func add_chunk(key: Vector2, chunk: Chunk) -> void:
	remove_chunk(key)
	var node := MeshInstance.new()
	node.mesh = _ground_of(chunk)
	node.material_override = ground_material
	var kinds := {}
	for plant in chunk.plants.values():
		if not kinds.has(plant.kind):
			kinds[plant.kind] = []
		kinds[plant.kind].append(plant)
	for kind in kinds:
		node.add_child(_plants_of(chunk, kind, kinds[kind]))
	_nodes[key] = node
	add_child(node)


func remove_chunk(key: Vector2) -> void:
	if _nodes.has(key):
		_nodes[key].free()
		_nodes.erase(key)


func set_uniform(uniform: String, value) -> void:
	ground_material.set_shader_param(uniform, value)
	plant_material.set_shader_param(uniform, value)


# Puts the land round a camera at the origin. `position` is the arguments of /terrain/position.
func place(position: Array, size_m: float, rise_m: float) -> void:
	var extent := Vector3(size_m, max(rise_m, RISE_MIN_M), size_m)
	set_uniform("extent", extent)
	for key in _nodes:
		var across: float = key.x - position[0] - position[2]
		var ahead: float = key.y - position[1] - position[3]
		var corner := Vector3(across * size_m, -position[4], -ahead * size_m)
		_nodes[key].transform = Transform(Basis().scaled(extent), corner)


# Each triangle has corners of its own, so that it is flat.
static func _ground_of(chunk: Chunk) -> Mesh:
	var surface := SurfaceTool.new()
	surface.begin(Mesh.PRIMITIVE_TRIANGLES)
	for index in chunk.triangles:
		var corners := []
		var top := 0.0
		for vertex in chunk.triangles[index]:
			var corner: Vector3 = chunk.vertices[vertex]
			top = max(top, corner.y)
			corners.append(Vector3(corner.x, max(corner.y, chunk.sea_level), corner.z))
		var biome: Dictionary = chunk.biomes[chunk.cover[chunk.triangles[index][0]]]
		var colour: Color = biome.ground.linear_interpolate(biome.ground2, hash(index) % 8 / 7.0)
		surface.add_color(WATER if top < chunk.sea_level else colour)
		surface.add_normal((corners[1] - corners[0]).cross(corners[2] - corners[0]).normalized())
		for corner in [0, 2, 1]:  # Godot takes clockwise faces as the front.
			surface.add_vertex(corners[corner])
	return surface.commit()


func _plants_of(chunk: Chunk, kind: int, plants: Array) -> MultiMeshInstance:
	var instances := MultiMesh.new()
	instances.transform_format = MultiMesh.TRANSFORM_3D
	instances.color_format = MultiMesh.COLOR_FLOAT
	instances.mesh = _flora.model_of(kind)
	instances.instance_count = plants.size()
	for i in plants.size():
		var plant: Dictionary = plants[i]
		var biome: Dictionary = chunk.biomes[plant.biome]
		instances.set_instance_transform(i, Transform(Basis().scaled(Vector3.ONE * plant.height_m), plant.foot))
		instances.set_instance_color(i, biome.cliff if kind == Flora.ROCK else biome.foliage)
	var node := MultiMeshInstance.new()
	node.multimesh = instances
	node.material_override = plant_material
	return node
