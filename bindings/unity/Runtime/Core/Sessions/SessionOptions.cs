using System;
using Lockstride.Interop;

namespace Lockstride
{
    /// <summary>
    /// How a session starts. The defaults give an offline game with one player. A key or credentials that the mode has
    /// no use for are refused, since they would protect nothing.
    /// </summary>
    public sealed unsafe class SessionOptions
    {
        /// <summary>The longest <see cref="Payload"/>.</summary>
        public const int MaxPayloadBytes = Constants.MaxPayloadBytes;

        /// <summary>The longest <see cref="Credentials"/>.</summary>
        public const int MaxCredentialsBytes = Constants.MaxCredentialsBytes;

        public SessionMode Mode { get; set; }

        /// <summary>Needed in every mode that has a network. The session does not dispose it.</summary>
        public ITransport Transport { get; set; }

        /// <summary>For a client or a spectator: the peer to connect to.</summary>
        public ulong Authority { get; set; }

        /// <summary>For an authority: what the world's random streams derive from.</summary>
        public ulong Seed { get; set; }

        /// <summary>For a client: how many seats it wants, as for a split screen.</summary>
        public int Players { get; set; } = 1;

        /// <summary>What this machine's players join with, for <see cref="Admit"/> and the rules. Everyone sees it.</summary>
        public byte[] Payload { get; set; }

        /// <summary>For a client: a password or a sign-in token, which only <see cref="Admit"/> sees.</summary>
        public byte[] Credentials { get; set; }

        /// <summary>
        /// For a host or a server: a key from <see cref="Keys.NewPrivateKey"/> that lasts from one session to the
        /// next, so that clients can pin it. With null, each session makes its own.
        /// </summary>
        public byte[] PrivateKey { get; set; }

        /// <summary>
        /// For a client: the public key that the authority must prove it holds, before it is sent anything. With null
        /// any key is taken at first, and the same one is required on a reconnect.
        /// </summary>
        public string ServerKey { get; set; }

        public SessionSettings? Settings { get; set; }

        /// <summary>For an authority: a save to go on from. Others' seats wait for their owners.</summary>
        public Snapshot Snapshot { get; set; }

        /// <summary>
        /// This player's, from <see cref="Keys.NewTicket"/> or <see cref="Session.GetTicket"/>, to get their seats back.
        /// With null, a host or an offline game plays the seats of the machine that made the save.
        /// </summary>
        public byte[] Ticket { get; set; }

        /// <summary>For playback: what to play.</summary>
        public Replay Replay { get; set; }

        /// <summary>On an authority, decides on each new client or requested player for which there may be room.</summary>
        public Action<Applicant> Admit { get; set; }

        /// <summary>On an authority, decides on each message of a player or a spectator.</summary>
        public MessageFilter FilterMessage { get; set; }

        /// <summary>Sees each tick that becomes final, except those skipped by loading a snapshot.</summary>
        public Action<StateReader> OnVerifiedTick { get; set; }

        internal bool Start(Game game, IntPtr* session)
        {
            if (Ticket != null && Ticket.Length != Keys.TicketBytes)
            {
                throw new ArgumentException($"A ticket has {Keys.TicketBytes} bytes, not {Ticket.Length}.");
            }
            using var pins = new Pins();
            SessionSettings settings = (Settings ?? SessionSettings.Default).Checked;
            LksSessionDef def = LksSessionDef.Default;
            def.Mode = Mode;
            def.Seed = Seed;
            def.Authority = Authority;
            def.Players = (uint)Players;
            def.Payload = pins.Bytes(Payload);
            def.PayloadLength = (uint)(Payload?.Length ?? 0);
            def.Credentials = pins.Bytes(Credentials);
            def.CredentialsLength = (uint)(Credentials?.Length ?? 0);
            def.PrivateKey = PrivateKey == null ? null : pins.Bytes(Keys.Checked(PrivateKey));
            def.ServerKey = pins.Text(ServerKey);
            def.Game = pins.Pointer(game.Handle);
            def.Settings = &settings;
            def.Snapshot = pins.Pointer(Snapshot?.Handle);
            def.Replay = pins.Pointer(Replay?.Handle);
            def.Ticket = pins.Bytes(Ticket);
            def.UpdateInput = Trampolines.PointerTo(Callback.UpdateInput);
            def.GetFinalInput = Trampolines.PointerTo(Callback.GetFinalInput);
            if (Admit != null) def.Admit = Trampolines.PointerTo(Callback.Admit);
            if (FilterMessage != null) def.FilterMessage = Trampolines.PointerTo(Callback.FilterMessage);
            if (OnVerifiedTick != null) def.OnVerifiedTick = Trampolines.PointerTo(Callback.OnVerifiedTick);
            return Api.lks_session_new(&def, session, Status.CallbackFailed);
        }
    }

    /// <summary>A client that wants to join, or one more player. It is accepted unless it is refused.</summary>
    public sealed class Applicant
    {
        internal Applicant(ulong peer, int players, byte[] payload, byte[] credentials)
        {
            Peer = peer;
            Players = players;
            Payload = payload;
            Credentials = credentials;
        }

        public ulong Peer { get; }

        /// <summary>Whether the player is at the authority's own machine.</summary>
        public bool IsLocal { get; internal set; }

        /// <summary>
        /// On a host that has taken over, and that joined with credentials: whether this is a newcomer with other
        /// ones. A session with no Admit refuses it.
        /// </summary>
        public bool HasOtherPassword { get; internal set; }

        /// <summary>The seats whose owners are away, whether or not a bot stands in.</summary>
        public PlayerSet Waiting { get; internal set; }

        /// <summary>
        /// The seats that its players take over, objects and all; the rest get new ones. At first these are the open
        /// seats. Put any waiting seat or any bot here.
        /// </summary>
        public PlayerSet Seats { get; set; }

        /// <summary>How many seats it wants; 0 for a spectator.</summary>
        public int Players { get; }

        /// <summary>Its join payload. What is left here reaches every machine and every replay.</summary>
        public byte[] Payload { get; set; }

        /// <summary>Its password or sign-in token, which goes no further. Empty if it sent none.</summary>
        public byte[] Credentials { get; }

        internal string Refusal { get; private set; }

        /// <summary>Turns it away, and tells it why.</summary>
        public void Refuse(string reason) => Refusal = string.IsNullOrEmpty(reason) ? "refused" : reason;
    }
}
