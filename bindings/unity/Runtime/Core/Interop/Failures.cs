using System;

namespace Lockstride.Interop
{
    /// <summary>Exceptions that several places throw.</summary>
    internal static class Failures
    {
        public static Exception NotFromDefault(string type) =>
            new ArgumentException($"This {type} is blank. Start from {type}.Default, and change what you want.");

        public static Exception OutsideCallback() => new InvalidOperationException(
            "What a callback is given lasts only until it returns. Do not keep it; use the next callback's.");

        public static Exception NotFound(string message) => new LockstrideException(Status.NotFound, message);

        public static Exception Invalid(string message) => new LockstrideException(Status.InvalidArgument, message);
    }
}
