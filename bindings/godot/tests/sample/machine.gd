extends Node
## One process of a match of the sample. It starts as the command line says, and prints how it ends.

const TICKS := 360

var _game: LockstrideMatch
var _last_tick := -1


func _ready() -> void:
	var main := preload("res://main.tscn").instantiate()
	_game = main.get_node("Match")
	_game.simulated_latency = 50
	_game.simulated_jitter = 10
	_game.simulated_loss = 5
	_game.ended.connect(_on_ended)
	add_child(main)
	Engine.max_fps = 60


func _physics_process(_delta: float) -> void:
	for action: StringName in [&"forward", &"left", &"right", &"jump", &"fire"]:
		if randf() < 0.05 and Input.is_action_pressed(action):
			Input.action_release(action)
		elif randf() < 0.05:
			Input.action_press(action)
	if _game.is_server() and _last_tick < 0 and _game.get_players().size() == 2:
		_last_tick = _game.get_tick() + TICKS
	elif _last_tick > 0 and _game.get_tick() >= _last_tick:
		_last_tick = 0
		_game.end_match()


func _on_ended() -> void:
	var end := "tick %d, hash %x" % [_game.get_verified_tick(), _game.get_verified_hash()]
	print("ended: ", JSON.stringify(_game.get_statistics().merged({end = end})))
	# The last acknowledgements may be lost, and must then be sent again.
	await get_tree().create_timer(1).timeout
	get_tree().quit()
