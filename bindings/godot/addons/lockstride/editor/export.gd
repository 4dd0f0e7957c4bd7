@tool
extends EditorExportPlugin
## Bakes each level as the game is exported, and adds its file, which is not a resource.

const Levels := preload("levels.gd")


func _get_name() -> String:
	return "Lockstride"


func _export_begin(_features: PackedStringArray, _debug: bool, _path: String, _flags: int) -> void:
	var baked := Levels.find_all()
	# A script may give a match levels that no scene lists.
	for path in _scenes_with_files("res://"):
		if path not in baked:
			baked.append(path)
	for path in baked:
		var file := LockstrideBaker.get_level_path(path)
		if Levels.bake([path]):
			add_file(file, FileAccess.get_file_as_bytes(file), false)
		else:
			var severity := EditorExportPlatform.EXPORT_MESSAGE_ERROR
			get_export_platform().add_message(severity, "Lockstride", "Cannot bake %s" % path)


func _scenes_with_files(folder: String) -> PackedStringArray:
	var found := PackedStringArray()
	for entry in ResourceLoader.list_directory(folder):
		var path := folder.path_join(entry)
		if entry.ends_with("/"):
			found.append_array(_scenes_with_files(path))
		elif entry.get_extension() in ["tscn", "scn"]:
			if FileAccess.file_exists(LockstrideBaker.get_level_path(path)):
				found.append(path)
	return found
