using System;

namespace Lockstride.Testing
{
    internal static class TestRelay
    {
        /// <summary>The TURN server on this machine that runs for as long as the tests do.</summary>
        public static string Text => Environment.GetEnvironmentVariable("LOCKSTRIDE_TEST_RELAY")
            ?? throw new InvalidOperationException("This test needs the relay that `cargo xtask test dotnet` starts.");
    }
}
