extends CanvasLayer
## The menu that starts a match, and the display during one.

const ALL_LINES_BUT_THE_LEVELS := 0x7fe

@export var game: LockstrideMatch

var _player: Player


func _ready() -> void:
	%Offline.pressed.connect(_start.bind(game.play_offline))
	%Host.pressed.connect(_start.bind(game.host))
	%Join.pressed.connect(_start.bind(game.join))
	%Offline.grab_focus()
	game.started.connect(_show_menu.bind(false))
	game.stopped.connect(_on_stopped)
	game.error_reported.connect(%Status.set_text)
	game.object_spawned.connect(_on_object_spawned)


func _process(_delta: float) -> void:
	if is_instance_valid(_player):
		var ping: int = game.get_statistics().get("ping_msec", 0)
		%Health.value = _player.health
		%Score.text = "Score %d    Ping %d ms" % [_player.score, ping]


func _unhandled_key_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"ui_cancel"):
		game.stop()
	elif event.is_action_pressed(&"add_bot") and game.is_server():
		game.add_bot()
	elif event.is_action_pressed(&"debug_lines"):
		game.debug_lines ^= ALL_LINES_BUT_THE_LEVELS


func _start(way: Callable) -> void:
	game.address = %Address.text
	game.listen_address = "0.0.0.0" if %Public.button_pressed else "127.0.0.1"
	game.simulated_latency = 150 if %BadLink.button_pressed else 0
	game.simulated_loss = 5 if %BadLink.button_pressed else 0
	if way.call() == OK:
		%Status.text = "Connecting..."


func _show_menu(is_shown: bool) -> void:
	%Menu.visible = is_shown
	%Display.visible = not is_shown
	Input.mouse_mode = Input.MOUSE_MODE_VISIBLE if is_shown else Input.MOUSE_MODE_CAPTURED


func _on_stopped(reason: String) -> void:
	%Status.text = reason
	_show_menu(true)


func _on_object_spawned(node: Node3D) -> void:
	if node is Player and node.is_local:
		_player = node
