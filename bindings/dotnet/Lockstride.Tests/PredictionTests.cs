using Lockstride.Testing;

namespace Lockstride.Tests
{
    internal static class PredictionTests
    {
        private const ulong Second = 1_000_000;

        [Test]
        private static void AClientCullsWhatIsFarAndKeepsWithinABudget()
        {
            using Game game = Stage.Players(new Sprinter()).Build();
            using var match = new VirtualMatch(1);
            match.Add(game, new SessionOptions { Mode = SessionMode.Host });
            match.Add(game, new SessionOptions { Mode = SessionMode.Client }, Stage.BadLink());
            (Session client, PrefabId player) = (match.Sessions[1], PrefabId.Named("Player"));
            Check.Throws<LockstrideException>(() => client.SetPredictionRadius(-1), "radius");
            Check.Throws<LockstrideException>(
                () => client.SetPrefabPrediction(PrefabId.Named("Nothing"), PredictionMode.Always), "no prefab");

            // The two stand 5 m apart.
            client.SetPredictionRadius(3);
            match.RunFor(3 * Second);
            Check.True(client.Stats.CulledObjects == 1 && client.Stats.InputDelayTicks == 0);
            foreach (Shown shown in client.View.Shown) Check.Equal(!shown.IsOwner, client.IsCulled(shown.Id));

            client.SetFrameBudget(1);
            match.RunFor(3 * Second);
            Check.True(client.Stats.InputDelayTicks >= 4);
            client.SetPrefabPrediction(player, PredictionMode.Always);
            match.RunFor(Second);
            Check.True(client.Stats.CulledObjects == 0 && match.Finish());
        }
    }
}
