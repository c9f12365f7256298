# Runs the Godot client's main scene with the settings in $PROBE, and keeps printing what it draws.
extends SceneTree

var main: Node


func _initialize():
	var settings = parse_json(OS.get_environment("PROBE"))
	Engine.target_fps = settings.fps
	main = load("res://main.tscn").instance()
	main.mesh_view = settings.view
	main.mesh_rate = settings.get("rate", main.mesh_rate)
	main.connection.buffer_bytes = settings.get("buffer_bytes", main.connection.buffer_bytes)
	main.connection.loss = settings.get("loss", 0.0)
	main.status.hide()
	root.add_child(main)
	while true:
		yield(create_timer(0.3), "timeout")
		yield(VisualServer, "frame_post_draw")
		var report = {status = main.status.text, triangles = 0, plants = 0, feet = []}
		report.fps = Engine.get_frames_drawn() * 1000.0 / OS.get_ticks_msec()
		var groves = []
		for chunk in main.land.get_children():
			report.triangles += chunk.mesh.surface_get_array_len(0) / 3
			for grove in chunk.get_children():
				var foot = chunk.transform * grove.multimesh.get_instance_transform(0).origin
				report.feet.append([foot.x, foot.y, foot.z])
				report.plants += grove.multimesh.instance_count
				groves.append(weakref(grove))
		if settings.get("pictures"):
			report.picture = picture()
			show_all(groves, false)
			yield(VisualServer, "frame_post_draw")
			report.bare_picture = picture()
			show_all(groves, true)
		printerr("report ", to_json(report))


func show_all(nodes, visible):
	for node in nodes:
		if node.get_ref():
			node.get_ref().visible = visible


func picture():
	var image = root.get_texture().get_data()
	image.flip_y()
	image.convert(Image.FORMAT_RGB8)
	return Marshalls.raw_to_base64(image.get_data())
