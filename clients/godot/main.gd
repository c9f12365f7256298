# terrasong's world in Godot 3: land, plants, palette and spheres, round a camera at the origin.
extends Spatial

const Chunks := preload("chunks.gd")
const Connection := preload("connection.gd")
const Land := preload("land.gd")
const Spheres := preload("spheres.gd")

const PREFIXES := ["/mesh", "/terrain", "/camera/view", "/palette", "/spawn/new", "/spawn/end", "/done"]
const NEEDED := [
	"/terrain/position", "/terrain/height", "/terrain/size", "/terrain/peak", "/camera/view", "/mesh/view",
	"/palette/sky", "/palette/horizon", "/palette/fog", "/palette/light", "/palette/gradient",
]
const CHUNK_PARTS := [
	"/mesh/chunk", "/mesh/biome", "/mesh/vertices", "/mesh/triangles", "/mesh/cover", "/mesh/plants",
]
const SHOWN_LOSS := 0.05

export var host := "127.0.0.1"
export(int, 1, 65535) var port := 7770
export(int, 1, 6) var mesh_view := 3
# Datagrams a second. Linux holds about 90 for us, so this outlasts a frame of a third of a second.
export(int, 10, 10000) var mesh_rate := 250
export var with_plants := true

var connection := Connection.new()
var chunks := Chunks.new()
var land := Land.new()
var spheres := Spheres.new()
var status := Label.new()

var _camera := Camera.new()
var _sky := MeshInstance.new()
var _gradient := ImageTexture.new()
var _values := {}  # the latest arguments, by address


func _ready() -> void:
	var dome := SphereMesh.new()
	dome.material = ShaderMaterial.new()
	dome.material.shader = preload("sky.shader")
	_sky.mesh = dome
	_camera.near = 0.5
	status.rect_position = Vector2(8, 8)
	status.add_color_override("font_color_shadow", Color.black)
	for child in [connection, land, spheres, status, _camera, _sky]:
		add_child(child)
	chunks.view = mesh_view
	chunks.with_plants = with_plants
	chunks.connect("completed", land, "add_chunk")
	chunks.connect("dropped", land, "remove_chunk")
	connection.connect("received", self, "_take")
	connection.subscription = [
		["/subscribe", Connection.OWN_PORT] + PREFIXES,
		["/subscription/mesh_rate", mesh_rate],
		["/subscription/mesh_view", mesh_view],
		["/subscription/mesh_parts", "all" if with_plants else "vertices, triangles, biome, cover"],
		# A parameter is sent only when it changes, and that datagram can be lost too.
		["/get", "/terrain/size"],
		["/get", "/terrain/peak"],
		["/get", "/mesh/view"],
	]
	var problem := _read_options()
	if problem.empty():
		problem = connection.open(host, port)
	if not problem.empty():
		printerr("terrasong: ", problem)
		get_tree().quit(2)


# Returns what is wrong, or nothing.
func _read_options() -> String:
	for word in OS.get_cmdline_args():
		if not word.begins_with("--daemon"):
			continue
		var parts: PoolStringArray = word.trim_prefix("--daemon=").split(":")
		if parts.size() != 2 or not parts[1].is_valid_integer() or int(parts[1]) < 1 or int(parts[1]) > 65535:
			return "\"%s\" names no daemon; write it like --daemon=192.168.1.20:7770" % word
		host = parts[0]
		port = int(parts[1])
	return ""


func _take(address: String, args: Array) -> void:
	if address in CHUNK_PARTS:
		chunks.take(address, args)
	elif address == "/spawn/new":
		spheres.add(args)
	elif address == "/spawn/end":
		spheres.remove(args[0])
	elif address == "/done" and args[0] == "/subscribe":
		chunks.clear()  # A restarted daemon counts its epochs from the start again.
	elif address == "/fail":
		printerr("terrasong: %s: %s" % args)
	else:
		_values[address] = args


func _unhandled_key_input(event: InputEventKey) -> void:
	if not event.pressed or event.echo:
		return
	if event.scancode == KEY_L:
		connection.loss = 0.0 if connection.loss > 0 else SHOWN_LOSS
	elif event.scancode == KEY_H:
		status.visible = not status.visible


func _process(delta_s: float) -> void:
	if not connection.is_live():
		spheres.clear()
	if not connection.is_live() or not _values.has_all(NEEDED):
		status.text = "Waiting for terrasongd at %s:%d" % [host, port]
		return
	var position: Array = _values["/terrain/position"]
	chunks.follow(Vector2(position[0], position[1]))
	var repairs := chunks.repairs(delta_s)
	if not repairs.empty():
		connection.send(repairs)
	land.place(position, _number("/terrain/size"), _number("/terrain/peak") * _number("/terrain/height"))
	_aim_camera(position[5], _values["/camera/view"])
	_paint()
	_show_status()


func _number(address: String) -> float:
	return float(_values.get(address, [0])[0])


func _colour(address: String) -> Vector3:
	var args: Array = _values[address]
	return Vector3(args[0], args[1], args[2])


# `view` is the arguments of /camera/view. Its angle is from corner to corner, and Godot's is upright.
func _aim_camera(heading: float, view: Array) -> void:
	var size := get_viewport().size
	_camera.rotation_degrees = Vector3(view[1], -heading, -view[0])
	_camera.fov = rad2deg(2 * atan(tan(deg2rad(view[2]) / 2) * size.y / size.length()))
	# The daemon's fog is made for its own view, which can be wider or narrower than ours.
	land.set_uniform("fog_m", view[3] * mesh_view / _number("/mesh/view"))
	var reach_m := 2 * (mesh_view + 2) * _number("/terrain/size") + _number("/terrain/peak")
	_sky.scale = Vector3.ONE * reach_m
	_camera.far = 2 * reach_m


func _paint() -> void:
	var bytes := PoolByteArray()
	for value in _values["/palette/gradient"]:
		bytes.append(int(255 * value))
	var image := Image.new()
	image.create_from_data(bytes.size() / 3, 1, false, Image.FORMAT_RGB8, bytes)
	_gradient.create_from_image(image, Texture.FLAG_FILTER)
	land.set_uniform("gradient", _gradient)
	land.set_uniform("light", _colour("/palette/light"))
	land.set_uniform("fog", _colour("/palette/fog"))
	for part in ["fog", "horizon", "sky"]:
		_sky.mesh.material.set_shader_param(part, _colour("/palette/" + part))
	spheres.visible = _number("/palette/blackout") == 0


func _show_status() -> void:
	var in_view := (2 * mesh_view + 1) * (2 * mesh_view + 1)
	var figures := [in_view - chunks.missing().size(), in_view, chunks.repair_count, 100 * connection.loss]
	status.text = "%d of %d chunks whole, %d repaired\nL: lose datagrams (now %.0f %%)   H: hide this" % figures
