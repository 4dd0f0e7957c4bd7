using System;
using Lockstride.Interop;
using Lockstride.Testing;

namespace Lockstride.Tests
{
    /// <summary>`cargo xtask test dotnet` starts each test that runs alone beside the library that it names.</summary>
    internal static class LibraryTests
    {
        [Test]
        private static void TheRightLibraryIsAccepted()
        {
            Library.Require();
            Check.Equal(Constants.Version, Library.Version);
            Check.Equal((uint)Constants.AbiVersion, Api.lks_abi_version());
            Check.True(Library.SimulationRevision > 0);
        }

        [Test(RunsAlone = true)]
        private static void AMissingLibraryIsExplained() =>
            EveryWayInSays("cannot be loaded", "beside the program", "tarball");

        [Test(RunsAlone = true)]
        private static void AnotherAbiIsExplained() =>
            EveryWayInSays($"ABI version {Constants.AbiVersion + 1}", "restart the editor");

        [Test(RunsAlone = true)]
        private static void AnOlderReleaseIsExplained() =>
            EveryWayInSays("0.0.1", Constants.Version, "restart the editor");

        [Test(RunsAlone = true)]
        private static void ALaterReleaseIsExplained() =>
            EveryWayInSays("999.0.0", Constants.Version, "restart the editor");

        [Test(RunsAlone = true)]
        private static void AMissingFunctionIsExplained() =>
            EveryWayInSays("lacks a function", "lks_", "restart the editor");

        private static void EveryWayInSays(params string[] words)
        {
            Action[] ways =
            {
                () => Fx.Sin(1),
                () => Fx.Parse("1"),
                () => _ = CharacterSettings.Default,
                () => new LevelBuilder(),
                () => new Prefab("Player"),
                () => new GameBuilder().Build(),
                () => Packing.Pack(FxVec3.One),
                Library.Require,
            };
            foreach (Action way in ways) Check.Throws<LibraryException>(way, words);

            // A script's field initializers must work without it.
            Fx speed = 5.5m;
            Check.Equal(11L << 32, (speed * Fx.Sqrt(4)).raw);
            GC.Collect();
            GC.WaitForPendingFinalizers();
        }
    }
}
