extends "suite.gd"
## Matches between nodes of one process, over loopback.

## It runs to and fro along x. A local player shoots where it draws the others' heads.
const RUNNER := """
	signal shot(part: StringName, plain_part: StringName)
	var next_shot := 1 << 30
	class Controls:
		const PRESSES = [&"fire"]
		var fire: bool
		var aim: Vector3i
		var run: int
	func _update_input(input: Controls) -> void:
		input.run = 1 if current_match.get_tick() % 240 < 120 else -1
		for other in current_match.find_children("*", "LockstrideCharacter3D", false, false):
			if other != self:
				input.aim = Fx.of_vector(other.get_node("Head").global_position)
		if current_match.get_tick() >= next_shot:
			next_shot = current_match.get_tick() + 10
			input.fire = true
	func _simulate(input: Controls, sim: LockstrideSim) -> void:
		sim.move(Fx.scale(Fx.vector(6, -1, 0) * Vector3i(input.run, 1, 0), sim.delta))
		if input.fire:
			var from := input.aim + Fx.vector(0, 0, 2)
			var seen := sim.rewind().intersect_ray(from, input.aim)
			var now := sim.intersect_ray(from, input.aim)
			sim.emit(shot, [seen.name if seen else &"", now.name if now else &""])
	"""

var _level: PackedScene
var _player: PackedScene


func _ready() -> void:
	var head := {name = "Head", position = Vector3(0, 1.5, 0)}
	head.shape = resource("SphereShape3D", {radius = 0.15})
	var runner := script(RUNNER, "LockstrideCharacter3D")
	_player = pack(node(runner, {name = "Player"}, [node("LockstrideHitbox3D", head)]))
	var far := node("LockstrideSpawnPoint3D", {position = Vector3(0, 0, 10)})
	_level = level([ground(), node("LockstrideSpawnPoint3D"), far])


func hosted(settings := {}) -> LockstrideMatch:
	var host := game(_level, _player)
	host.port = 0
	for setting: String in settings:
		host.set(setting, settings[setting])
	check_equal(host.host(), OK)
	return host


func joined(host: LockstrideMatch, settings := {}) -> LockstrideMatch:
	var client := game(_level, _player)
	client.port = host.get_local_port()
	for setting: String in settings:
		client.set(setting, settings[setting])
	check_equal(client.join(), OK)
	return client


func finish(host: LockstrideMatch, client: LockstrideMatch) -> void:
	var ended := []
	for machine: LockstrideMatch in [host, client]:
		machine.ended.connect(func() -> void: ended.append(machine.get_verified_hash()))
	host.end_match()
	await until(func() -> bool: return ended.size() == 2)
	check_equal(ended[0], ended[1])


func test_a_shot_lands_where_a_lagging_client_aimed() -> void:
	var host := hosted()
	var client := joined(host, {simulated_latency = 120})
	var parts := []
	host.event_emitted.connect(
		func(_id: int, _name: StringName, hit: Array) -> void: parts.append(hit)
	)
	await until(
		func() -> bool: return client.get_verified_tick() > 90 and client.has_node("Player2")
	)
	for player in client.find_children("Player*", "", false, false):
		player.next_shot = 0
	await until(func() -> bool: return parts.size() >= 24)
	check(parts.all(func(hit: Array) -> bool: return hit[0] == &"Head"), str(parts))
	check(parts.count([&"Head", &""]) > 12, "that most would miss without the rewind")
	await finish(host, client)


func test_a_wrong_password_or_key_is_turned_away() -> void:
	var host := hosted({password = "swordfish"})
	var reasons := []
	joined(host, {password = "herring"}).stopped.connect(reasons.append)
	await until(func() -> bool: return reasons.size() == 1)
	joined(host, {password = "swordfish", server_key = "12".repeat(32)}).stopped.connect(
		reasons.append
	)
	await until(func() -> bool: return reasons.size() == 2)
	check("the password is wrong" in reasons[0] and "key" in reasons[1], str(reasons))
	var friend := joined(host, {password = "swordfish", server_key = host.get_public_key()})
	await until(func() -> bool: return friend.get_players() == [1, 2])
	host.player_left.connect(reasons.append)
	friend.stop()
	await until(func() -> bool: return reasons.size() == 3)


func test_a_client_takes_over_and_messages_go_on() -> void:
	var host := hosted({host_migration = true})
	var clients := [joined(host, {host_migration = true}), joined(host, {host_migration = true})]
	var heard := []
	for client: LockstrideMatch in clients:
		client.host_changed.connect(heard.append.bind("changed"))
		client.message_received.connect(
			func(from: int, bytes: Variant) -> void: heard.append([from, bytes])
		)
	await until(
		func() -> bool:
			return clients.all(func(it: Node) -> bool: return it.get_verified_tick() > 120)
	)
	host.stop()
	await until(func() -> bool: return heard.size() == 2)
	if clients[1].is_server():
		clients.reverse()
	clients[1].send_message([7], clients[0].get_local_players())
	await until(func() -> bool: return heard.size() == 3)
	check_equal(heard[2], [clients[1].get_local_players()[0], PackedByteArray([7])])
	await finish(clients[0], clients[1])


func test_a_port_that_is_taken_is_reported() -> void:
	var second := game(_level)
	second.port = hosted().get_local_port()
	check_equal(second.host(), FAILED)
	expect("127.0.0.1:%d" % second.port)


func over_peer(peer: MultiplayerPeer) -> LockstrideMatch:
	var machine := node("Node")
	add_child(machine, true)
	get_tree().set_multiplayer(SceneMultiplayer.new(), machine.get_path())
	machine.tree_exiting.connect(get_tree().set_multiplayer.bind(null, machine.get_path()))
	machine.multiplayer.multiplayer_peer = peer
	var made := game(_level, _player, machine)
	made.transport = LockstrideMatch.TRANSPORT_MULTIPLAYER
	return made


func play_over(server: MultiplayerPeer, other: MultiplayerPeer) -> void:
	var host := over_peer(server)
	var client := over_peer(other)
	var own := []
	host.multiplayer.peer_packet.connect(
		func(_id: int, bytes: PackedByteArray) -> void: own.append(bytes)
	)
	check_equal([host.host(), client.join()], [OK, OK])
	await until(
		func() -> bool: return client.get_verified_tick() > 60 and client.has_node("Player2")
	)
	client.multiplayer.send_bytes([7])
	await until(func() -> bool: return PackedByteArray([7]) in own)
	await finish(host, client)


func test_a_match_runs_over_enet() -> void:
	var server := ENetMultiplayerPeer.new()
	var client := ENetMultiplayerPeer.new()
	server.set_bind_ip("127.0.0.1")
	server.create_server(0)
	client.set_bind_ip("127.0.0.1")
	client.create_client("127.0.0.1", server.host.get_local_port())
	await play_over(server, client)


func test_a_match_runs_over_websockets() -> void:
	var probe := TCPServer.new()
	probe.listen(0, "127.0.0.1")
	var port := probe.get_local_port()
	probe.stop()
	var server := WebSocketMultiplayerPeer.new()
	var client := WebSocketMultiplayerPeer.new()
	server.create_server(port, "127.0.0.1")
	client.create_client("ws://127.0.0.1:%d" % port)
	await play_over(server, client)


func test_the_multiplayer_transport_needs_a_peer() -> void:
	var made := game(_level)
	made.transport = LockstrideMatch.TRANSPORT_MULTIPLAYER
	check_equal(made.host(), FAILED)
	expect("set `multiplayer.multiplayer_peer` first")


func test_a_saved_match_gives_each_player_their_seat_back() -> void:
	var files := {save_file = "evening.save", ticket_file = "host.ticket"}
	var host := hosted(files)
	var clients := []
	for ticket: String in ["ada.ticket", "bob.ticket"]:
		clients.append(joined(host, {ticket_file = ticket}))
		await until(func() -> bool: return clients[-1].get_local_players().size() == 1)
	await frames(60)
	var bob: Array[int] = clients[1].get_local_players()
	var tick := host.get_verified_tick()
	for machine: LockstrideMatch in [host] + clients:
		machine.stop()

	host = hosted(files)
	check_equal(host.get_verified_tick(), tick)
	check_equal(host.get_waiting_players().size(), 2)
	var client := joined(host, {ticket_file = "bob.ticket"})
	check_equal(client.save("early.save"), FAILED)
	expect("before it has started")
	await until(func() -> bool: return client.get_verified_tick() > tick + 60)
	check_equal(client.get_local_players(), bob)
	check_equal(host.give_to_bot(host.get_waiting_players()[0]), OK)
	check_equal(client.save("user://client.save"), OK)
	await finish(host, client)
	check(hosted({save_file = "client.save"}).get_verified_tick() > tick + 60)


func test_a_match_is_saved_as_it_goes() -> void:
	hosted({save_file = "running.save", save_interval = 1})
	await frames(90)
	check_equal(hosted({save_file = "running.save"}).get_verified_tick(), 60)


func test_a_file_that_is_no_save_or_ticket_is_left_alone() -> void:
	FileAccess.open("user://notes.txt", FileAccess.WRITE).store_string("notes")
	for setting: String in ["save_file", "ticket_file"]:
		var made := game(_level, _player)
		made.set(setting, "notes.txt")
		check_equal(made.play_offline(), FAILED)
		expect("notes.txt")
	check_equal(FileAccess.get_file_as_string("user://notes.txt"), "notes")


func test_a_client_leaves_far_objects_out_of_its_prediction() -> void:
	var host := hosted()
	var client := joined(host, {prediction_radius = 3.0, frame_budget = 50.0})
	await until(func() -> bool: return client.get_verified_tick() > 120)
	check(client.get_statistics().culled_objects > 0)
	check_equal(client.set_profiling(true), OK)
	await frames(30)
	check(client.get_counters().Tick.calls >= 30)
	check(client.get_counters().Tick.total_usec > client.get_counters().Tick.self_usec)
	client.prediction_radius = 0
	await until(func() -> bool: return client.get_statistics().culled_objects == 0)
	client.prediction_radius = 3
	await until(func() -> bool: return client.get_statistics().culled_objects > 0)
	await finish(host, client)
