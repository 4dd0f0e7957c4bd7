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

    /// <summary>One of the game's callbacks threw the inner exception.</summary>
    public sealed class CallbackException : LockstrideException
    {
        internal CallbackException(string callback, Exception cause, string consequence)
            : base(Status.CallbackFailed, Describe(callback, cause, consequence), cause) { }

        private static string Describe(string callback, Exception cause, string consequence) =>
            $"{callback} threw {cause.GetType().Name}: {cause.Message.TrimEnd('.')}. {consequence} " +
            "Fix the callback, or catch the exception inside it.";
    }

    /// <summary>The native library is missing, or is not the one that this package needs.</summary>
    public sealed class LibraryException : LockstrideException
    {
        internal LibraryException(string message, Exception cause = null) : base(Status.NotFound, message, cause) { }
    }
}
