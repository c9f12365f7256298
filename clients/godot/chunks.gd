# The chunks round the camera, and their repair: UDP can lose any datagram, so once the mesh has
# stopped coming, every chunk in view that is not whole is asked for again.
extends Reference

signal completed(key, chunk)
signal dropped(key)

const Chunk := preload("chunk.gd")

const QUIET_S := 0.5
const ASKED_AT_ONCE_MAX := 16

var view := 3
var with_plants := true
var repair_count := 0

# A key is a chunk's column and row. Vector2 holds every one of those exactly.
var _chunks := {}
var _asked := {}
var _camera := Vector2()
var _epoch := 0
var _quiet_s := 0.0


func take(address: String, args: Array) -> void:
	var key := Vector2(args[1], args[2])
	_epoch = args[0]
	_quiet_s = 0.0
	# A repair adds to what came before, so it need not arrive whole itself.
	if not _chunks.has(key) or _chunks[key].epoch != _epoch:
		_chunks[key] = Chunk.new(_epoch)
	if _is_whole(key):
		return
	_chunks[key].take(address, args.slice(3, args.size() - 1))
	if _is_whole(key):
		if _asked.erase(key):
			repair_count += 1
		emit_signal("completed", key, _chunks[key])


# The daemon counts on us to keep a chunk until it is more than one beyond the view.
func follow(camera: Vector2) -> void:
	_camera = camera
	for key in _chunks.keys():
		if max(abs(key.x - camera.x), abs(key.y - camera.y)) > view + 1:
			_drop(key)


func clear() -> void:
	for key in _chunks.keys():
		_drop(key)
	_epoch = 0


# Those in view that came in part, or not at all.
func missing() -> Array:
	var keys := []
	for ahead in range(view, -view - 1, -1):
		for across in range(-view, view + 1):
			var key := _camera + Vector2(across, ahead)
			if not _is_whole(key):
				keys.append(key)
	return keys


# The messages that ask for repairs, if it is time for any.
func repairs(delta_s: float) -> Array:
	_quiet_s += delta_s
	if _epoch == 0 or _quiet_s < QUIET_S:
		return []
	_quiet_s = 0.0
	var messages := []
	for key in missing():
		if messages.size() < ASKED_AT_ONCE_MAX:
			_asked[key] = true
			messages.append(["/mesh/get", int(key.x), int(key.y)])
	return messages


func _is_whole(key: Vector2) -> bool:
	return _chunks.has(key) and _chunks[key].epoch == _epoch and _chunks[key].is_whole(with_plants)


func _drop(key: Vector2) -> void:
	_chunks.erase(key)
	_asked.erase(key)
	emit_signal("dropped", key)
