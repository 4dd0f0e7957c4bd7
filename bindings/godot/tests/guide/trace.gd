extends SceneTree
## Drives the guide's walker by its own actions, and writes a line a tick for its Rust twin.

const ROUTE: Array[Array] = [
	[&"ui_up"],
	[&"ui_right"],
	[&"ui_down", &"ui_left"],
	[&"ui_left", &"ui_accept"],
	[&"ui_down"],
	[&"ui_right", &"ui_up", &"ui_accept"],
	[&"ui_left", &"ui_down"],
	[&"ui_up"],
]

var _file := FileAccess.open("res://trace.txt", FileAccess.WRITE)


func _initialize() -> void:
	var player: Node = load("res://player.tscn").instantiate()
	var tracer: Node = load("res://tests/tracer.gd").new()
	var traced := PackedScene.new()
	player.add_child(tracer, true)
	tracer.owner = player
	traced.pack(player)
	traced.resource_path = "res://traced.tscn"
	player.free()

	var level: Node = load("res://level.tscn").instantiate()
	var game: LockstrideMatch = level.get_node("LockstrideMatch")
	game.serve_when_headless = false
	game.get_child(0).player_scene = traced
	game.event_emitted.connect(_write)
	root.add_child(level)
	for actions in ROUTE:
		# Like a key, the press must come before the frame in which it is "just pressed".
		await physics_frame
		actions.map(Input.action_press)
		for frame in 50:
			await process_frame
		actions.map(Input.action_release)
	_file.close()
	quit()


func _write(_object_id: int, _name: StringName, step: Array) -> void:
	var numbers := [step[0].x, step[0].z, int(step[1]), step[2].x, step[2].y, step[2].z]
	_file.store_line(" ".join(numbers.map(str)))
