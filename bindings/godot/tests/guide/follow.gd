extends SceneTree
## Makes the scenes that the guide describes, around its walker, with some more to walk on.


func _initialize() -> void:
	var player := LockstrideCharacter3D.new()
	player.name = "Player"
	player.set_script(load("res://walker.gd"))
	_add(player, MeshInstance3D.new(), {mesh = CapsuleMesh.new(), position = Vector3.UP})
	_save(player, "res://player.tscn")

	var level := Node3D.new()
	_add(level, CSGBox3D.new(), {size = Vector3(20, 1, 20), position = Vector3(0, -0.5, 0)})
	_add(level, CSGBox3D.new(), {size = Vector3(3, 0.5, 3), position = Vector3(0, 0, -4)})
	_add(level, CSGBox3D.new(), {size = Vector3(8, 0.2, 4), position = Vector3(4, 0, -4)})
	level.get_child(2).rotation = Vector3(0, 0.2, 0.35)
	_add(level, CSGCylinder3D.new(), {height = 6.0, position = Vector3(-3, 0, 2)})
	for solid: CSGShape3D in level.get_children():
		solid.use_collision = true
	var game := _add(level, LockstrideMatch.new(), {})
	var spawner := LockstridePlayerSpawner.new()
	spawner.player_scene = load("res://player.tscn")
	game.add_child(spawner, true)
	spawner.owner = level
	_save(level, "res://level.tscn")
	quit()


func _add(parent: Node, child: Node, properties: Dictionary) -> Node:
	for property: String in properties:
		child.set(property, properties[property])
	parent.add_child(child, true)
	child.owner = parent
	return child


func _save(node: Node, path: String) -> void:
	var scene := PackedScene.new()
	scene.pack(node)
	ResourceSaver.save(scene, path)
	node.free()
