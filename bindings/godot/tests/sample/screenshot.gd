extends SceneTree
## Plays the sample for a moment, and saves the screen to the file after [code]--[/code].


func _initialize() -> void:
	var main: Node = load("res://main.tscn").instantiate()
	var game: LockstrideMatch = main.get_node("Match")
	root.add_child(main)
	seed(1)
	# A software renderer is slow, so only the last frames are drawn.
	RenderingServer.render_loop_enabled = false
	await process_frame
	game.play_offline()
	for bot in 2:
		game.add_bot()
	Input.action_press(&"right", 0.4)
	for frame in 100:
		await process_frame
	RenderingServer.render_loop_enabled = true
	Input.action_release(&"right")
	Input.action_press(&"fire")
	for frame in 4:
		await RenderingServer.frame_post_draw
	quit(root.get_texture().get_image().save_png(OS.get_cmdline_user_args()[0]))
