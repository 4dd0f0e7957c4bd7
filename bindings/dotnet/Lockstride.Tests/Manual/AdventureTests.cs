using System.IO;
using Lockstride.Testing;

namespace Lockstride.Tests.Manual
{
    /// <summary>The scripts of the manual's pages on collections, commands and signals.</summary>
    internal static class AdventureTests
    {
        [Test]
        private static void ThePagesShowTheseScripts()
        {
            string scripts = File.ReadAllText(Repository.Path("bindings/dotnet/Lockstride.Tests/Manual/Adventure.cs"));
            foreach (string page in new[] { "docs/collections.md", "docs/commands-and-signals.md" })
            {
                string code = File.ReadAllText(Repository.Path(page)).Split("```csharp")[1].Split("```")[0];
                Check.True(scripts.Replace("\n    ", "\n").Contains(code), $"Adventure.cs lacks the code of {page}");
            }
        }

        [Test]
        private static void TheyFillABagAndTakeDamage()
        {
            using Game game = Stage.Players(new Bag(), new Health { Armour = 20 }).AddRules(new Arena()).Build();
            using World world = Stage.Joined(game);
            using var input = new TickInput(game);
            ObjectId hero = world.State.Single<Bag>();
            input.Send(Stage.First, new Strike { Target = hero });
            world.Step(input);
            BagState bag = world.State.GetState<BagState>(hero);
            Check.True(bag.InHand.Value.Count == 6 && bag.Scores["Guest1"] == 10);
            Check.Equal(60, world.State.GetState<int>(hero));
        }
    }
}
