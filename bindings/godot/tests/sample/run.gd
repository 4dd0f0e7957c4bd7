extends SceneTree
## Runs each test whose name holds the word after [code]--[/code]. A test fails on any error or
## warning that it has not expected. It needs [code]--fixed-fps 60[/code].

const SUITES := ["numbers", "scripts", "mistakes", "parts", "baking", "network", "sample"]


class Log:
	extends Logger
	var messages: Array[String] = []

	func _log_error(
		_function: String,
		_file: String,
		_line: int,
		code: String,
		rationale: String,
		_editor_notify: bool,
		_error_type: int,
		_backtraces: Array[ScriptBacktrace]
	) -> void:
		messages.append(code + rationale)


func _initialize() -> void:
	var errors := Log.new()
	var filter := "".join(OS.get_cmdline_user_args())
	var outcomes: Array[bool] = []
	OS.add_logger(errors)
	await process_frame
	for suite: String in SUITES:
		var script: GDScript = load("res://tests/%s.gd" % suite)
		if not script.can_instantiate():
			outcomes.append(false)
			continue
		for method in script.get_script_method_list():
			var is_chosen: bool = filter.is_empty() or filter in suite + method.name
			if method.name.begins_with("test_") and is_chosen:
				outcomes.append(await _run(script, method.name, errors.messages))
	OS.remove_logger(errors)
	print("%d tests passed, and %d failed" % [outcomes.count(true), outcomes.count(false)])
	quit(1 if outcomes.is_empty() or false in outcomes else 0)


func _run(script: GDScript, method: String, errors: Array[String]) -> bool:
	var suite: Node = script.new()
	errors.clear()
	suite.errors = errors
	root.add_child(suite)
	await suite.call(method)
	suite.queue_free()
	await process_frame
	print("%s: %s" % ["FAILED" if errors else "ok", method.trim_prefix("test_").replace("_", " ")])
	for error in errors:
		print("  FAILED by ", error)
	return errors.is_empty()
