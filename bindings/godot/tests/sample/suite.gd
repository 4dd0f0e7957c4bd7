extends Node
## What the tests share: checks, and scenes and scripts that are made on the spot.

const PATIENCE_FRAMES := 1800

static var _serial := 0

## What has been logged. Anything left here fails the test.
var errors: Array[String]


func check(is_true: bool, what := "a check") -> void:
	if not is_true:
		push_error("%s is false" % what)


func check_equal(found: Variant, wanted: Variant) -> void:
	check(found == wanted, "%s == %s" % [found, wanted])


func check_near(found: Variant, wanted: Variant, tolerance := 0.001) -> void:
	var gap: float = absf(found - wanted) if found is float else (found - wanted).length()
	check(gap <= tolerance, "%s is within %s of %s" % [found, tolerance, wanted])


## Takes the errors that hold these words out of the log. There must be one.
func expect(words: String) -> void:
	var others := errors.filter(func(error: String) -> bool: return words not in error)
	var is_logged := others.size() < errors.size()
	errors.assign(others)
	check(is_logged, "that '%s' was logged" % words)


## Offline, a frame is a tick.
func frames(count: int) -> void:
	for frame in count:
		await get_tree().process_frame


func until(is_done: Callable) -> void:
	for frame in PATIENCE_FRAMES:
		if is_done.call():
			return
		# Godot's own transports need some real time.
		OS.delay_msec(1)
		await get_tree().process_frame
	check(false, "what was waited for")


func script(source: String, base := "LockstrideObject3D") -> GDScript:
	var path := _new_path("gd")
	FileAccess.open(path, FileAccess.WRITE).store_string("extends " + base + source.dedent())
	return load(path)


## [param type] is a class's name, or a script.
func node(type: Variant, properties := {}, children: Array[Node] = []) -> Node:
	var made: Node = type.new() if type is GDScript else ClassDB.instantiate(type)
	for property: String in properties:
		made.set(property, properties[property])
	for child in children:
		made.add_child(child, true)
	return made


func resource(type: String, properties := {}) -> Resource:
	var made: Resource = ClassDB.instantiate(type)
	for property: String in properties:
		made.set(property, properties[property])
	return made


func box(size := Vector3.ONE, type := "LockstrideShape3D") -> Node:
	return node(type, {shape = resource("BoxShape3D", {size = size})})


func ground() -> Node:
	var shape := box(Vector3(100, 1, 100), "CollisionShape3D")
	return node("StaticBody3D", {name = "Ground", position = Vector3(0, -0.5, 0)}, [shape])


## Frees [param root]. With no path, a level is baked in memory.
func pack(root: Node, has_path := true) -> PackedScene:
	for child in root.find_children("*", "", true, false):
		child.owner = root
	var scene := PackedScene.new()
	scene.pack(root)
	root.free()
	if has_path:
		scene.resource_path = _new_path("tscn")
	return scene


func level(children: Array[Node]) -> PackedScene:
	return pack(node("Node3D", {name = "Level"}, children), false)


## A match in the tree, which has yet to start.
func game(scene: PackedScene, player: PackedScene = null, parent: Node = self) -> LockstrideMatch:
	var made: LockstrideMatch = node(
		"LockstrideMatch", {autostart = 0, serve_when_headless = false}
	)
	made.levels = [scene]
	made.use_frame_clock = true
	if player:
		made.add_child(node("LockstridePlayerSpawner", {player_scene = player}))
	parent.add_child(made, true)
	return made


## Plays a level of these nodes offline, under the sync test.
func play(children: Array[Node], ticks: int) -> LockstrideMatch:
	var made := game(level(children))
	made.sync_test_ticks = 3
	check_equal(made.play_offline(), OK)
	await frames(ticks)
	return made


func _new_path(extension: String) -> String:
	_serial += 1
	return "user://made_%d.%s" % [_serial, extension]
