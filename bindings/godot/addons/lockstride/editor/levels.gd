@tool
extends RefCounted
## Finds the scenes that matches use as levels, and bakes them.


## The paths of all the project's levels.
static func find_all(folder := "res://") -> PackedStringArray:
	var found := PackedStringArray()
	for entry in ResourceLoader.list_directory(folder):
		var path := folder.path_join(entry)
		var levels := PackedStringArray()
		if entry.ends_with("/"):
			levels = find_all(path)
		elif entry.get_extension() in ["tscn", "scn"]:
			levels = used_by(path)
		for level in levels:
			if level not in found:
				found.append(level)
	return found


## The paths of the levels of the matches in one scene.
static func used_by(path: String) -> PackedStringArray:
	var found := PackedStringArray()
	var scene := load(path) as PackedScene
	var state := scene.get_state() if scene else null
	for node in state.get_node_count() if state else 0:
		var settings := _settings_of_match(state, node)
		if settings.has(&"levels"):
			for level: PackedScene in settings.levels if settings.levels else [scene]:
				if level:
					found.append(level.resource_path)
	return found


## Returns whether all were baked.
static func bake(paths: PackedStringArray) -> bool:
	var failures := 0
	for path in paths:
		var scene := ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE) as PackedScene
		if scene and LockstrideBaker.bake(scene) == OK:
			print("Lockstride: %s is up to date" % LockstrideBaker.get_level_path(path))
		else:
			push_error("Lockstride cannot bake %s" % path)
			failures += 1
	return failures == 0


# The stored properties of a node, with `levels` among them only if it is a match.
static func _settings_of_match(state: SceneState, node: int) -> Dictionary:
	var settings := {}
	if state.get_node_instance(node):
		settings = _settings_of_match(state.get_node_instance(node).get_state(), 0)
	elif state.get_node_type(node) == &"LockstrideMatch":
		settings.levels = []
	for index in state.get_node_property_count(node) if settings else 0:
		var property := state.get_node_property_name(node, index)
		settings[property] = state.get_node_property_value(node, index)
	return settings
