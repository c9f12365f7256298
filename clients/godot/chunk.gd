# One chunk, gathered from its messages. They may come in any order, and more than once.
extends Reference

var epoch: int
var sea_level := 0.0
# Each is keyed by index. Places have the daemon's z negated, since Godot looks down -z.
var vertices := {}  # Vector3
var triangles := {}  # three indices of vertices
var cover := {}  # a vertex's biome
var plants := {}  # kind, foot, height_m and biome
var biomes := {}  # the colours ground, ground2, cliff and foliage

var _head := []


func _init(its_epoch: int) -> void:
	epoch = its_epoch


# The arguments are those after the epoch, the column and the row.
func take(address: String, args: Array) -> void:
	match address:
		"/mesh/chunk":
			_head = args
			sea_level = args[4]
		"/mesh/biome":
			biomes[args[0]] = {
				ground = _colour(args, 2),
				ground2 = _colour(args, 5),
				cliff = _colour(args, 8),
				foliage = _colour(args, 11),
			}
		"/mesh/vertices":
			for at in range(1, args.size(), 3):
				vertices[args[0] + (at - 1) / 3] = _place(args, at)
		"/mesh/triangles":
			for at in range(1, args.size(), 3):
				triangles[args[0] + (at - 1) / 3] = [args[at], args[at + 1], args[at + 2]]
		"/mesh/cover":
			for at in range(1, args.size()):
				cover[args[0] + at - 1] = args[at]
		"/mesh/plants":
			for at in range(3, args.size(), 5):
				plants[args[0] + (at - 3) / 5] = {
					kind = args[2], foot = _place(args, at), height_m = args[at + 3], biome = args[at + 4]
				}


func is_whole(with_plants: bool) -> bool:
	return (
		not _head.empty()
		and vertices.size() == _head[0]
		and cover.size() == _head[0]
		and triangles.size() == _head[1]
		and (plants.size() == _head[2] or not with_plants)
		and biomes.size() == _head[3]
	)


static func _colour(args: Array, at: int) -> Color:
	return Color(args[at], args[at + 1], args[at + 2])


static func _place(args: Array, at: int) -> Vector3:
	return Vector3(args[at], args[at + 1], -args[at + 2])
