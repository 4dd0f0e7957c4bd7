extends "suite.gd"
## Fx against Godot's own floats, which also shows that its axes and angles are Godot's.

const Inspector := preload("res://addons/lockstride/editor/fx_inspector.gd")


func test_arithmetic_matches_floats() -> void:
	check_equal(Fx.mul(Fx.of(1.5), Fx.of(-2.25)), Fx.of(-3.375))
	check_equal(Fx.div(Fx.of(1), Fx.of(8)), Fx.of(0.125))
	check_equal(Fx.mul(-3, Fx.HALF), -Fx.mul(3, Fx.HALF))
	check_equal([Fx.PI, Fx.TAU], [Fx.of(PI), Fx.of(TAU)])
	check_equal(Fx.to_int(Fx.of(-2.6)), -3)
	for name: String in ["sqrt", "exp", "log", "sin", "cos", "tan", "asin", "acos", "deg_to_rad"]:
		var exact := Expression.new()
		exact.parse("%s(0.75)" % name)
		var found: int = ClassDB.class_call_static("Fx", name, Fx.of(0.75))
		check_near(Fx.to_float(found), exact.execute(), 0.0001)
	check_near(Fx.to_float(Fx.atan2(Fx.ONE, Fx.of(-2))), atan2(1, -2), 0.0001)


func test_vectors_and_rotations_are_in_godots_axes() -> void:
	var a := Vector3(1, 2, -3)
	var b := Vector3(-0.4, 1.1, 0.7)
	var fixed_a := Fx.of_vector(a)
	var fixed_b := Fx.of_vector(b)
	var turn := Fx.from_euler(fixed_b)
	check_near(Fx.to_vector3(Fx.cross(fixed_a, fixed_b)), a.cross(b))
	check_near(Fx.to_vector3(Fx.bounce(fixed_a, Fx.normalized(fixed_b))), a.bounce(b.normalized()))
	check_near(Fx.to_vector3(Fx.slide(fixed_a, Fx.normalized(fixed_b))), a.slide(b.normalized()))
	check_near(Fx.to_vector3(Fx.rotated(fixed_a, turn)), Basis.from_euler(b) * a)
	check_near(Fx.to_vector3(Fx.forward(turn)), -Basis.from_euler(b).z)
	check_near(Fx.to_quaternion(Fx.looking_at(fixed_a)) * b, Basis.looking_at(a) * b)
	check_near(Fx.to_quaternion(Fx.from_yaw(Fx.ONE)) * a, a.rotated(Vector3.UP, 1))
	check_near(Fx.to_float(Fx.get_yaw(turn)), b.y)
	var both := Fx.compose(turn, Fx.from_axis_angle(fixed_a, Fx.ONE))
	check_near(Fx.to_quaternion(both) * b, Basis.from_euler(b) * b.rotated(a.normalized(), 1))


func test_a_vector_that_does_not_fit_is_an_error() -> void:
	Fx.scale(Fx.vector(30000, 0, 0), Fx.of(2))
	expect("(60000, 0, 0) is too long")


func test_the_inspector_knows_fixed_point_variables() -> void:
	var weapon: Script = load("res://weapon.gd")
	check(Inspector.is_fixed_point(weapon, "reach"))
	check(not Inspector.is_fixed_point(weapon, "damage"))
	check(Inspector.is_fixed_point(preload("res://door.gd"), "travel"))
