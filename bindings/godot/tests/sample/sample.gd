extends "suite.gd"
## The sample, played by its own input actions.

var _game: LockstrideMatch
var _main: Node


func _ready() -> void:
	_main = preload("res://main.tscn").instantiate()
	_game = _main.get_node("Match")
	_game.serve_when_headless = false
	_game.random_seed = 1
	add_child(_main)


func hold(action: StringName, ticks: int) -> void:
	Input.action_press(action)
	await frames(ticks)
	Input.action_release(action)
	await frames(10)


func start() -> Player:
	_main.get_node("Interface/%Offline").pressed.emit()
	await frames(10)
	return _game.get_node("Player")


func test_the_plate_opens_the_door_and_stopping_shuts_it() -> void:
	_game.sync_test_ticks = 3
	var player := await start()
	var door: Node3D = _main.get_node("Arena/Door")
	await hold(&"forward", 185)
	check(door.position.x > 3 and player.position.z < -10, "that the player is through the door")
	_game.stop()
	check_equal([door.position, door.object_id], [Vector3(0, 1.5, -8.5), 0])
	check(_main.get_node("Interface/Menu").visible)


func test_the_lift_carries_the_player_to_the_deck() -> void:
	var player := await start()
	await hold(&"forward", 20)
	await hold(&"left", 95)
	await frames(280)
	await hold(&"forward", 150)
	await frames(220)
	await hold(&"forward", 40)
	check_near(player.position.y, 4.0, 0.05)
	check(player.position.z < -9, "that %s is on the deck" % player.position)


func test_a_shot_moves_a_crate() -> void:
	await start()
	var crate: Node3D = _main.get_node("Arena/Crates/Crate4")
	await hold(&"right", 40)
	check_near(crate.position.z, -2.0, 0.01)
	await hold(&"fire", 30)
	check(crate.position.z < -2.3, "that the crate has moved, to %s" % crate.position)


func test_a_recording_plays_back_to_the_same_hash() -> void:
	await start()
	check_equal(_game.start_recording("res://tests/match.replay"), OK)
	_game.add_bot()
	await hold(&"forward", 100)
	var last := [_game.get_verified_tick(), _game.get_verified_hash()]
	_game.stop()
	check_equal(_game.play_replay("res://tests/match.replay"), OK)
	_game.set_replay_speed(4)
	await _game.ended
	check_equal([_game.get_verified_tick(), _game.get_verified_hash()], last)
	_game.set_replay_speed(0)
	_game.seek(40)
	await frames(3)
	check_equal(_game.get_tick(), 40)
	check_near(_game.find_children("Player*", "Player", false, false)[0].position.z, 4.3, 0.5)
	check_equal(_game.play_replay("res://main.tscn"), FAILED)
	expect("res://main.tscn: ")


func test_a_clip_shows_the_last_second_as_a_player_saw_it() -> void:
	_game.replay_buffer = 5
	await start()
	await hold(&"forward", 200)
	var last := _game.get_tick()
	check_equal(_game.save_clip("res://tests/clip.replay", 1), OK)
	_game.play_replay("res://tests/clip.replay")
	_game.follow_player(1)
	await frames(2)
	check(last - _game.get_tick() in range(57, 125), "that it starts one to two seconds back")
	check(_game.find_children("Player*", "Player", false, false)[0].is_local)
	await _game.ended
	check_equal(_game.get_tick(), last)
