using Lockstride;

public struct JumperInput { public Axis X, Z; public Press Jump; }
public struct JumperState { public int Jumps; }
public struct Jumped { public PlayerId Player; public int Count; }

[Raises(typeof(Jumped))]
public sealed class Jumper : SimBehaviour<JumperInput, JumperState>
{
    public Fx Pace = 0.8m;   // CONFIG

    protected override void Simulate(in JumperInput input, ref JumperState state, Sim sim)
    {
        FxVec3 stick = FxVec3.ClampMagnitude(new FxVec3(input.X, 0, input.Z), 1);
        sim.Motor.Step(stick * Pace, input.Jump);
        if (sim.Motor.HasJumped) sim.Raise(new Jumped { Player = sim.Owner, Count = ++state.Jumps });
    }

    public static Game BuildGame()
    {
        using Shape slab = Shape.Box(new FxVec3(100, 1, 100));
        using var geometry = new LevelBuilder();
        geometry.Add(slab, new FxPose(new FxVec3(0, -0.5m, 0)));
        using Level level = geometry.Build();

        var player = new Prefab("Player") { Character = CharacterSettings.Default, Motor = MotorSettings.Default };
        return new GameBuilder()
            .AddLevel(level)
            .AddPrefab(player.With(new Jumper()))
            .AddPlayerSpawner(player.Id, new FxPose(FxVec3.Left), new FxPose(FxVec3.Right))
            .Build();
    }
}
