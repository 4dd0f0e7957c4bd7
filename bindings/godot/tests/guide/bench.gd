extends SceneTree
## Prints the nanoseconds that a match takes for a character's tick, and for a character's frame. It
## needs [code]--fixed-fps 4[/code], and a number of crates after [code]--[/code].

const PLAYERS := 64
const TICKS_PER_FRAME := 15
const BOT := """extends "res://walker.gd"
func _update_bot_input(input: Controls) -> void:
	if input.move == Vector3i.ZERO or randf() < 0.25:
		input.move = Fx.vector(randi_range(-1, 1), 0, randi_range(-1, 1))
	input.jump = randf() < 0.05
"""

var _started_usec := 0


func _initialize() -> void:
	seed(1)
	process_frame.connect(func() -> void: _started_usec = Time.get_ticks_usec())
	var game := LockstrideMatch.new()
	var spawner := LockstridePlayerSpawner.new()
	spawner.player_scene = _bot()
	game.add_child(spawner)
	game.levels = [_level(int(OS.get_cmdline_user_args()[0]))]
	game.serve_when_headless = false
	root.add_child(game)
	await game.started
	for bot in PLAYERS - 1:
		game.add_bot()
	var whole := await _time_frames()
	paused = true
	var without_ticks := await _time_frames()
	print("%.0f %.0f" % [(whole - without_ticks) / TICKS_PER_FRAME, without_ticks])
	quit()


# The first quartile leaves out the frames that the system has interrupted.
func _time_frames() -> float:
	var times := []
	for frame in 80:
		await process_frame
		times.append(1000.0 * (Time.get_ticks_usec() - _started_usec) / PLAYERS)
	times.sort()
	return times[20]


func _bot() -> PackedScene:
	var script := GDScript.new()
	script.resource_path = "res://bot.gd"
	script.source_code = BOT
	script.reload()
	var scene := _pack(script.new())
	scene.resource_path = "res://bot.tscn"
	return scene


# The same kind of scene as in `cargo xtask bench-csharp`.
func _level(crates: int) -> PackedScene:
	var level := StaticBody3D.new()
	_add_box(level, Vector3(190, 2, 190)).position = Vector3.DOWN
	for crate in crates:
		var shape := _add_box(level, Vector3(2, randi_range(2, 15) / 10.0, 2))
		shape.position = Vector3(randi_range(-40, 39), 0, randi_range(-40, 39))
		shape.rotation_degrees.y = randi_range(0, 89)
	for seat in PLAYERS:
		level.add_child(LockstrideSpawnPoint3D.new(), true)
		level.get_child(-1).position = Vector3(seat % 8 * 6 - 21, 1, (seat >> 3) * 6 - 21)
	return _pack(level)


func _add_box(body: Node, size: Vector3) -> CollisionShape3D:
	var node := CollisionShape3D.new()
	node.shape = BoxShape3D.new()
	node.shape.size = size
	body.add_child(node, true)
	return node


func _pack(node: Node) -> PackedScene:
	for child in node.get_children():
		child.owner = node
	var scene := PackedScene.new()
	scene.pack(node)
	node.free()
	return scene
