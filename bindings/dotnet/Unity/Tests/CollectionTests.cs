using System.Linq;
using Lockstride.Editing;
using Lockstride.Testing;
using UnityEditor;
using UnityEngine;
using static Lockstride.UnityTests.Project;

namespace Lockstride.UnityTests
{
    /// <summary>Collections in the inspector and in CONFIG, and Unity's scripts for signals and typed commands.</summary>
    internal static class CollectionTests
    {
        [Test]
        private static void TheInspectorEditsTextAndCutsItBetweenCharacters() => Run(project =>
        {
            var shop = Add<Shop>("Shop");
            shop.Sign = "Zoë";
            Check.True(!Draw(shop, nameof(Shop.Sign)), "looking should write nothing");
            Check.Equal("Zoë", EditorGUI.Shown[nameof(Shop.Sign)]);
            EditorGUI.Typed[nameof(Shop.Sign)] = "漢字漢字漢字";
            Draw(shop, nameof(Shop.Sign));
            Check.Equal("漢字漢字漢", shop.Sign.ToString());
        });

        [Test]
        private static void TheInspectorKeepsKeysDistinctAndInOrder() => Run(project =>
        {
            var shop = Add<Shop>("Shop");
            foreach ((string key, string price) in new[] { ("rope", "1"), ("axe", "2"), ("map", "3"), ("axe", null) })
            {
                EditorGUI.Typed["New Key"] = key;
                Draw(shop, nameof(Shop.Prices));
                Draw(shop, nameof(Shop.Prices), "Add");
                if (price == null) continue;
                EditorGUI.Typed[$"Value {shop.Prices.TakeWhile(entry => entry.Key != key).Count()}"] = price;
                Draw(shop, nameof(Shop.Prices));
            }
            Check.Equal("{[axe, 2], [map, 3], [rope, 1]}", shop.Prices.ToString());
            Draw(shop, nameof(Shop.Prices), "Remove");
            Check.Equal("{[map, 3], [rope, 1]}", shop.Prices.ToString());
            Check.Equal(shop.Prices, UnityEngine.Object.Instantiate(shop).Prices);
        });

        [Test]
        private static void TheInspectorEditsLongListsAndOptionalValues() => Run(project =>
        {
            var shop = Add<Shop>("Shop");
            for (int index = 0; index < 70; index++) shop.Shelves.Add(index);
            Draw(shop, nameof(Shop.Shelves), "Add");
            EditorGUI.Typed["Element 70"] = "0.5";
            Draw(shop, nameof(Shop.Shelves));
            Draw(shop, nameof(Shop.Shelves), "Remove");
            Check.True(shop.Shelves.Count == 70 && shop.Shelves[63] == 64 && shop.Shelves[69] == 0.5m);
            Draw(shop, nameof(Shop.Discount), nameof(Shop.Discount));
            EditorGUI.Typed["Value"] = "0.25";
            Draw(shop, nameof(Shop.Discount));
            Check.Equal<Fx>(0.25m, shop.Discount.Value);
        });

        [Test]
        private static void ATypedCommandSignalsAScriptWhoseConfigHasCollections() => Run(project =>
        {
            var shop = Add<Shop>("Shop");
            shop.Prices["axe"] = 7;
            // As the inspector leaves a key that was typed and never added.
            shop.Prices.items[1] = "stale";
            using Game game = new GameBuilder().AddPrefab(new Prefab("Shop").With(shop.NewBehaviour()))
                .AddPlayerSpawner(PrefabId.Named("Shop")).AddRules(Add<Till>("Till").NewRules()).Build();
            using var session = new Session(game);
            session.Send(session.LocalPlayer, new Buy { Item = "axe" });
            for (ulong frame = 0; frame < 9; frame++) session.Update(frame * 16_667);
            Check.Equal<Fx>(7, session.Verified.GetState<Fx>(session.Verified.Single<Shop>()));
        });

        /// <summary>Gives whether it wrote anything.</summary>
        private static bool Draw(Shop shop, string field, string clicked = null)
        {
            var inspector = new SerializedObject(shop);
            SerializedProperty property = inspector.FindProperty(field);
            (property.isExpanded, GUI.Clicked) = (true, clicked);
            EditorGUI.Drawers = typeof(FxDrawer).Assembly;
            var label = new GUIContent(field);
            EditorGUI.PropertyField(new Rect(0, 0, 300, EditorGUI.GetPropertyHeight(property, label, true)), property, label, true);
            GUI.Clicked = null;
            return inspector.ApplyModifiedPropertiesWithoutUndo();
        }

        private struct Buy { public FixedText16 Item; }

        private sealed class Shop : Predicted<Fx>
        {
            public FixedText16 Sign;
            public FixedMap8<FixedText16, Fx> Prices = default;
            public FixedList128<Fx> Shelves = default;
            public Optional<Fx> Discount = default;

            protected override void Subscribe(Subscriptions<Fx> signals) =>
                signals.On((in Buy buy, ref Fx takings, Sim sim) => takings += Prices[buy.Item]);
        }

        private sealed class Till : PredictedRules
        {
            protected override void HandleCommands(CommandHandlers commands) =>
                commands.On((PlayerId player, in Buy buy, Sim sim) => sim.Broadcast(buy));
        }
    }
}
