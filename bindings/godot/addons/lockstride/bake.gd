extends SceneTree
## Bakes every level of the project, or the scenes that are named after [code]--[/code]:
## [codeblock lang=text]
## godot --headless --script res://addons/lockstride/bake.gd
## [/codeblock]

const Levels := preload("editor/levels.gd")


func _initialize() -> void:
	var paths := OS.get_cmdline_user_args()
	quit(0 if Levels.bake(paths if paths else Levels.find_all()) else 1)
