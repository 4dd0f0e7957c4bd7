extends Logger

var _report: Callable


func _init(report: Callable) -> void:
	_report = report


func _log_error(
	_function: String,
	file: String,
	line: int,
	code: String,
	_rationale: String,
	_editor_notify: bool,
	error_type: int,
	_backtraces: Array[ScriptBacktrace]
) -> void:
	if error_type == ERROR_TYPE_SCRIPT and OS.get_thread_caller_id() == OS.get_main_thread_id():
		_report.call("%s:%d: %s" % [file, line, code])
