using System;

namespace Lockstride
{
    /// <summary>A call that Lockstride refused.</summary>
    public class LockstrideException : Exception
    {
        internal LockstrideException(Status status, string message, Exception cause = null) : base(message, cause)
        {
            Status = status;
        }

        /// <summary>The kind of failure.</summary>
        public Status Status { get; }
    }

    /// <summary>A struct or a script has a field that cannot be simulated. The message names it.</summary>
    public sealed class SchemaException : LockstrideException
    {
        internal SchemaException(string message) : base(Status.InvalidArgument, message) { }
    }

    /// <summary>One of the game's callbacks failed. What it threw is the inner exception.</summary>
    public sealed class CallbackException : LockstrideException
    {
        internal CallbackException(string report, string consequence, Exception cause)
            : base(Status.CallbackFailed, $"{report.TrimEnd('.')}. {consequence}{Advice(cause)}", cause) { }

        internal CallbackException(string callback, Exception cause, string consequence)
            : this(Describe(callback, cause), consequence, cause) { }

        /// <summary>For a failure that its tick went on from.</summary>
        internal CallbackException(in Notice notice, Exception cause)
            : this(notice.Text, notice.Count > 1 ? $"{notice.Count} like it had no effect." : "It had no effect.", cause)
        {
            (Tick, Object, Count) = (notice.Tick, notice.Object, notice.Count);
        }

        /// <summary>If it was skipped, the tick that it failed on.</summary>
        public ulong Tick { get; }

        /// <summary>If it was skipped, the object that it ran for, or none.</summary>
        public ObjectId Object { get; }

        /// <summary>How many failures this stands for. The rest is about the first of them.</summary>
        public ulong Count { get; } = 1;

        internal static string Describe(string callback, Exception cause) =>
            $"{callback} threw {cause.GetType().Name}: {cause.Message}".Replace('\0', ' ');

        private static string Advice(Exception cause) =>
            cause == null ? "" : " Fix the callback, or catch the exception inside it.";
    }

    /// <summary>The native library is missing, or is not the one that this package needs.</summary>
    public sealed class LibraryException : LockstrideException
    {
        internal LibraryException(string message, Exception cause = null) : base(Status.NotFound, message, cause) { }
    }
}
