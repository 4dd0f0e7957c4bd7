namespace Lockstride
{
    /// <summary>A transport over which clients can reach each other, as host migration needs.</summary>
    public interface IDiallingTransport : ITransport
    {
        /// <summary>
        /// Runs after each of the session's updates. Give it this machine's address with
        /// <see cref="Session.SetLocalAddress"/>, and answer what <see cref="Session.TryPollDial"/> gives.
        /// </summary>
        void ExchangeAddresses(Session session);
    }
}
