extends "suite.gd"
## What scripts can do.

const ROCKET := """
	signal landed(at: Vector3i, word: String)
	class State:
		var fuse := 100
	func _simulate(state: State, sim: LockstrideSim) -> void:
		sim.set_position(sim.position + Fx.forward(sim.rotation))
		state.fuse -= 1
		if state.fuse == 0:
			sim.emit(landed, [sim.position, "boom"])
			sim.despawn()
	"""


func test_state_holds_every_kind_of_value() -> void:
	var keeper := script(
		"""
		enum Mood {CALM, CROSS}
		var seen: State
		class Item:
			var count := 1
			var tags: Array[StringName] = []
		class State:
			const CAPACITY = {items = 4, word = 8}
			const ANGLES = [&"yaw"]
			var flag := false
			var mood := Mood.CALM
			var word := "é"
			var yaw: int
			var cell := Vector2i(1, -2)
			var turn: Vector4i
			var best := Item.new()
			var items: Array[Item] = []
		func _simulate(state: State, sim: LockstrideSim) -> void:
			if state.items.size() < 3:
				state.items.append(Item.new())
				state.items[0].tags.append(&"old")
				state.best.count *= 1 << 20
				state.flag = not state.flag
				state.mood = Mood.CROSS
				state.word += "é"
				state.yaw += Fx.of(PI / 2)
				state.cell *= 2
				state.turn = sim.rotation
		func _update_view(state: State) -> void:
			seen = state
		"""
	)
	var state: Object = (await play([node(keeper, {name = "A"})], 10)).get_node("Level/A").seen
	check_equal([state.flag, state.mood, state.word], [true, 1, "éééé"])
	check_equal([state.cell, state.turn], [Vector2i(8, -16), Vector4i(0, 0, 0, Fx.ONE)])
	check_equal([state.best.count, state.items.size(), state.items[1].count], [1 << 60, 3, 1])
	check_equal(state.items[0].tags, [&"old", &"old", &"old"])
	check_near(Fx.to_float(state.yaw), -PI / 2)


func test_a_spawned_scene_is_shown_and_its_signal_comes_once() -> void:
	var rocket_script := script(ROCKET)
	var launcher := script(
		(
			"""
		const Rocket = preload("%s")
		@export var rocket: PackedScene
		func _spawned(sim: LockstrideSim) -> void:
			var shot := sim.spawn(rocket, Fx.vector(1, 2, 3), Fx.from_yaw(Fx.of(PI / 2)))
			shot.get_state(Rocket).fuse = 10
		"""
			% rocket_script.resource_path
		)
	)
	var rocket := pack(node(rocket_script, {name = "Rocket"}))
	var made := await play([node(launcher, {rocket = rocket})], 6)
	var heard := []
	var shown: Node3D = made.get_node("Rocket")
	check_equal(made.get_object_node(shown.object_id), shown)
	check(shown.position.x < 0 and shown.position.y == 2, "that it flies along -x")
	shown.landed.connect(func(at: Vector3i, word: String) -> void: heard.append([at, word]))
	await frames(15)
	check_equal(heard.size(), 1)
	check_near(Fx.to_vector3(heard[0][0]), Vector3(-9, 2, 3))
	check_equal(heard[0][1], "boom")
	check(not made.has_node("Rocket"), "that it is gone")


func test_rules_get_payloads_and_commands_and_change_the_level() -> void:
	var made := game(level([node("LockstrideObject3D", {name = "First"})]))
	var rules := node(
		script(
			"""
		signal told(player: int, text: String)
		func _player_joined(player: int, payload: PackedByteArray, sim: LockstrideSim) -> void:
			sim.emit(told, [player, payload.get_string_from_utf8()])
		func _command_received(_player: int, command: PackedByteArray, sim: LockstrideSim) -> void:
			sim.load_level(command[0])
		""",
			"LockstrideRules"
		)
	)
	var heard := []
	rules.told.connect(func(player: int, text: String) -> void: heard.append([player, text]))
	made.level_changed.connect(func(index: int, _level: Node) -> void: heard.append(index))
	made.add_child(rules)
	made.levels.append(level([node("LockstrideObject3D", {name = "Second"})]))
	made.join_payload = "Ada".to_utf8_buffer()
	made.play_offline()
	await frames(5)
	made.send_command([1])
	await frames(5)
	check_equal(heard, [0, [1, "Ada"], 1])
	check_equal(made.find_child("First", true, false), null)
	check(made.find_child("Second", true, false).object_id != 0)


func test_each_press_is_simulated_once_and_input_can_use_the_match() -> void:
	var counter := script(
		"""
		var presses := 0
		var counted := 0
		var floor_name := ""
		class Controls:
			const PRESSES = [&"fire"]
			var fire: bool
			var power: int
		class State:
			var count := 0
		func _update_input(input: Controls) -> void:
			input.fire = presses > 0
			input.power = 1000
			presses -= 1
			floor_name = current_match.intersect_ray(Vector3.UP, Vector3.DOWN).name
		func _sanitize_input(input: Controls) -> void:
			input.power = mini(input.power, 10)
		func _simulate(input: Controls, state: State, _sim: LockstrideSim) -> void:
			state.count += input.power if input.fire else 0
		func _update_view(state: State) -> void:
			counted = state.count
		"""
	)
	var made := game(level([ground()]), pack(node(counter, {name = "Player"})))
	made.ticks_per_second = 10
	made.play_offline()
	await frames(20)
	var player := made.get_node("Player")
	check_equal([player.is_local, player.owner_player], [true, 1])
	player.presses = 1
	await frames(30)
	check_equal([player.counted, player.floor_name], [10, "Ground"])


func test_a_pause_stops_an_offline_match() -> void:
	var made := await play([], 10)
	var tick := made.get_tick()
	get_tree().paused = true
	await frames(10)
	get_tree().paused = false
	check(tick > 5 and made.get_tick() == tick)


func test_a_handler_can_stop_and_restart_the_match() -> void:
	var made := game(level([ground()]), pack(node("LockstrideObject3D", {name = "Player"})))
	var restart := func(_node: Node) -> void: made.play_offline()
	made.object_spawned.connect(restart, CONNECT_ONE_SHOT)
	made.play_offline()
	await frames(10)
	check_equal(made.get_child_count(), 3)
	made.stop()
	await frames(2)
	check_equal([made.get_child_count(), made.is_active()], [1, false])


func test_a_save_outlives_a_rename_and_a_deleted_object() -> void:
	var source := """
		signal told(count: int)
		class State:
			var %s := 0
		func _simulate(state: State, sim: LockstrideSim) -> void:
			state.%s += 1
			sim.emit(told, [state.%s])
		"""
	var before := script(source % ["gold", "gold", "gold"])
	var crate := node("LockstrideRigidBody3D", {name = "Crate"}, [box()])
	var made := await play([node(before, {name = "Chest"}), crate], 30)
	check_equal(made.save("old.save"), OK)
	made.stop()

	var after := script(source % ["coins", "coins", "coins"])
	var patched := game(level([node(after, {name = "Chest"})]))
	patched.save_file = "old.save"
	patched.renamed[before.resource_path] = after.resource_path
	check_equal(patched.play_offline(), FAILED)
	expect("gold")
	patched.renamed[before.resource_path + ".gold"] = "coins"
	check_equal(patched.play_offline(), OK)
	var counts := []
	patched.event_emitted.connect(
		func(_id: int, _name: StringName, values: Array) -> void: counts.append_array(values)
	)
	await frames(5)
	check_equal(counts[-1], patched.get_tick())
	check(counts[-1] > 30)
