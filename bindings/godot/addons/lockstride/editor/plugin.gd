@tool
extends EditorPlugin
## Adds Lockstride's baking, gizmos and inspector to the editor. The extension starts it.

const Levels := preload("levels.gd")
const MENU_ITEM := "Bake Lockstride Levels"

var _export := preload("export.gd").new()
var _gizmos := preload("gizmos.gd").new()
var _inspector := preload("fx_inspector.gd").new()
var _last_affected := {}


func _enter_tree() -> void:
	add_export_plugin(_export)
	add_node_3d_gizmo_plugin(_gizmos)
	add_inspector_plugin(_inspector)
	add_tool_menu_item(MENU_ITEM, func() -> void: Levels.bake(Levels.find_all()))
	# The editor signals only the plugin that it knows, which is the extension's.
	get_parent().scene_saved.connect(_on_scene_saved)
	for changed: Signal in _changes():
		changed.connect(_refresh, CONNECT_DEFERRED)


func _exit_tree() -> void:
	remove_export_plugin(_export)
	remove_node_3d_gizmo_plugin(_gizmos)
	remove_inspector_plugin(_inspector)
	remove_tool_menu_item(MENU_ITEM)
	get_parent().scene_saved.disconnect(_on_scene_saved)
	for changed: Signal in _changes():
		changed.disconnect(_refresh)


func _changes() -> Array[Signal]:
	var history := get_undo_redo()
	var selection := EditorInterface.get_selection()
	return [history.history_changed, history.version_changed, selection.selection_changed]


func _on_scene_saved(path: String) -> void:
	var has_file := FileAccess.file_exists(LockstrideBaker.get_level_path(path))
	Levels.bake([path] if has_file else Levels.used_by(path))


# An object's warnings depend on its children, their resources and their scripts, so an edit of any
# node may change those of the nodes above it.
func _refresh() -> void:
	var selected := EditorInterface.get_selection().get_selected_nodes()
	var affected := {}
	for node: Node in selected:
		while node:
			affected[node] = true
			node = node.get_parent()
	# The last selection counts too, since deleting a node deselects it.
	for node: Variant in affected.merged(_last_affected):
		if is_instance_valid(node) and node.get_class().begins_with("Lockstride"):
			node.update_configuration_warnings()
			if node is Node3D:
				node.update_gizmos()
	_last_affected = affected
