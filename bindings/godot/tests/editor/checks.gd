@tool
extends EditorPlugin
## Uses the addon in the real editor, which needs a screen to load its help.


func _ready() -> void:
	# A software renderer is slow, and nothing here needs the picture.
	RenderingServer.render_loop_enabled = false
	await _frames(60)
	while EditorInterface.get_resource_filesystem().is_scanning():
		await get_tree().process_frame
	await _frames(10)
	await _check_baking()
	await _check_inspector()
	await _check_help("Fx", ["A float in place of a number", "The natural logarithm."])
	await _check_help("LockstrideMotor", ["How high a jump goes."])
	await _check_help("LockstrideObject3D", ["func _simulate(input, state, sim)", "or 0."])
	await _check_help("LockstrideSim", ["Moves a character by", "The length of a tick"])
	await _check_help("LockstrideMatch", ["A player has left for good.", "Plays a file that"])
	print("the editor's checks have passed")
	get_tree().quit()


func _check_baking() -> void:
	DirAccess.remove_absolute("res://main.lockstride")
	EditorInterface.open_scene_from_path("res://main.tscn")
	await _frames(5)
	EditorInterface.save_scene_as("res://main.tscn", false)
	await _frames(5)
	_check(FileAccess.file_exists("res://main.lockstride"), "saving bakes the level")


func _check_inspector() -> void:
	EditorInterface.open_scene_from_path("res://arena.tscn")
	await _frames(5)
	var door: Node3D = EditorInterface.get_edited_scene_root().get_node("Door")
	_check(not door.get_node("Shape").get_gizmos().is_empty(), "a shape has a gizmo")
	EditorInterface.get_selection().add_node(door)
	EditorInterface.edit_node(door)
	await _frames(10)
	var slider: EditorSpinSlider
	for property in EditorInterface.get_inspector().find_children(
		"*", "EditorProperty", true, false
	):
		if property.get_edited_property() == &"speed":
			slider = property.find_children("*", "EditorSpinSlider", true, false)[0]
	_check(is_equal_approx(slider.value, 4), "the inspector shows a decimal")
	slider.value = 2.5
	await _frames(5)
	_check(door.speed == Fx.of(2.5), "the inspector stores fixed point")

	_check(_warnings().is_empty(), "the sample has no warnings, in '%s'" % _warnings())
	door.collision_layer = 3
	slider.value = 4
	await get_tree().create_timer(1).timeout
	_check("exactly one layer" in _warnings().replace("\n", " "), "a mistake brings a warning")
	door.collision_layer = 1
	EditorInterface.save_scene_as("res://arena.tscn", false)


func _check_help(type: String, phrases: Array[String]) -> void:
	EditorInterface.get_script_editor().goto_help("class_name:" + type)
	await _frames(10)
	var text := ""
	for label: RichTextLabel in get_tree().root.find_children("*", "RichTextLabel", true, false):
		text += label.get_parsed_text()
	for phrase in phrases:
		_check(phrase in text, "the help of %s says '%s'" % [type, phrase])


func _warnings() -> String:
	var dock := get_tree().root.find_children("*", "SceneTreeDock", true, false)[0]
	var text := ""
	for tree: Tree in dock.find_children("*", "Tree", true, false):
		var item := tree.get_root()
		while item:
			for button in item.get_button_count(0):
				var tip := item.get_button_tooltip_text(0, button)
				text += tip if "warning" in tip else ""
			item = item.get_next_in_tree()
	return text


func _check(is_true: bool, what: String) -> void:
	if not is_true:
		push_error("it is false that " + what)


func _frames(count: int) -> void:
	for frame in count:
		await get_tree().process_frame
