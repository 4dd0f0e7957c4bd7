using System;
using System.Runtime.ExceptionServices;
using Lockstride.Interop;

namespace Lockstride
{
    /// <summary>
    /// One machine's part in a match: offline, host, server, client, spectator or playback. The game's code is the
    /// same in each. It has no clock or thread, so call <see cref="Update"/> once a frame.
    /// </summary>
    public sealed unsafe partial class Session : NativeObject
    {
        /// <summary>The longest command.</summary>
        public const int MaxCommandBytes = Constants.MaxCommandBytes;

        internal readonly SessionCallbacks Callbacks;

        private readonly EventDispatcher events;
        private bool isUpdating;
        private Exception firstFailure;

        public Session(Game game, SessionOptions options = null) : this(game, options, needsTransport: true) { }

        /// <summary>A <see cref="VirtualMatch"/> moves its sessions' datagrams itself.</summary>
        internal Session(Game game, SessionOptions options, bool needsTransport)
        {
            options ??= new SessionOptions();
            Game = game ?? throw new ArgumentNullException(nameof(game));
            bool isNetworked = options.Mode != SessionMode.Offline && options.Mode != SessionMode.Playback;
            if (needsTransport && isNetworked && options.Transport == null)
            {
                throw new ArgumentException($"A session in mode {options.Mode} needs a Transport, such as a UdpTransport.");
            }
            transport = options.Transport;
            datagram = transport == null ? null : new byte[MaxDatagramBytes];
            View = new SessionView(this);
            Callbacks = new SessionCallbacks(game, View, options);
            events = new EventDispatcher(this);

            using ThreadContext.Scope scope = ThreadContext.Enter(game, this);
            IntPtr session;
            bool isStarted = options.Start(game, &session);
            if (isStarted) Own(session, pointer => Api.lks_session_free(pointer));
            scope.Finish(isStarted);
            Predicted = new StateReader(Lend(Api.lks_session_predicted(Handle)), game);
            Verified = new StateReader(Lend(Api.lks_session_verified(Handle)), game);
            Space = new CollisionSpace(Lend(Api.lks_session_space(Handle)));
        }

        public Game Game { get; }

        /// <summary>The newest tick on this machine. On a client it may yet be corrected.</summary>
        public StateReader Predicted { get; }

        /// <summary>The newest tick that is final. On an authority it is the predicted one.</summary>
        public StateReader Verified { get; }

        /// <summary>The predicted tick's space, for queries such as a camera's.</summary>
        public CollisionSpace Space { get; }

        /// <summary>What to draw, and where.</summary>
        public SessionView View { get; }

        /// <summary>The session as of its last update.</summary>
        public SessionInfo Info
        {
            get
            {
                SessionInfo info;
                Api.lks_session_info(Handle, &info);
                return info;
            }
        }

        public SessionPhase Phase => Info.Phase;

        /// <summary>Whether it seals ticks: offline, as a host or as a server.</summary>
        public bool IsAuthority => Info.IsAuthority;

        /// <summary>The first person who plays on this machine, or none.</summary>
        public PlayerId LocalPlayer => Info.LocalPlayer;
        public PlayerSet LocalPlayers => Info.LocalPlayers;

        /// <summary>
        /// Runs one frame: receives, samples input, runs the ticks that are due, rolls back if need be, sends, and
        /// then runs the views and the event listeners.
        /// </summary>
        /// <param name="nowUs">Microseconds from any start.</param>
        /// <exception cref="CallbackException">
        /// A callback outside the simulation threw. The rest of the frame has still run. The simulation's own go to
        /// <see cref="CallbackFailed"/>.
        /// </exception>
        public void Update(ulong nowUs)
        {
            if (isUpdating)
            {
                throw new InvalidOperationException("A session cannot be updated from inside its own update.");
            }
            isUpdating = true;
            try
            {
                lastUs = nowUs;
                Receive();
                Simulate();
                (transport as IDiallingTransport)?.ExchangeAddresses(this);
                Send();
                Record();
                Present();
                CollectNotices();
                ThrowFirstFailure();
            }
            finally
            {
                (isUpdating, firstFailure, caught) = (false, null, null);
            }
        }

        /// <summary>Samples an INPUT type for the people on this machine, in place of their views.</summary>
        /// <param name="update">Runs once a frame.</param>
        /// <param name="final">Runs once a tick, just before the input is sent.</param>
        public void SetSampler<TInput>(InputSampler<TInput> update, InputSampler<TInput> final = null)
            where TInput : unmanaged => Callbacks.SetSampler(false, update, final);

        /// <summary>
        /// The same for this authority's bots. It may use floats, since only its result is simulated.
        /// </summary>
        public void SetBotSampler<TInput>(InputSampler<TInput> update, InputSampler<TInput> final = null)
            where TInput : unmanaged => Callbacks.SetSampler(true, update, final);

        /// <summary>Hears events of one type after each update, until the result is disposed.</summary>
        /// <param name="listener">Gets each event as predicted, and again as confirmed or cancelled.</param>
        /// <param name="verifiedOnly">Hear each once instead, when it is confirmed.</param>
        public IDisposable Listen<TEvent>(EventListener<TEvent> listener, bool verifiedOnly = false)
            where TEvent : unmanaged =>
            events.Add(Game.EventOf(typeof(TEvent)), listener ?? throw new ArgumentNullException(nameof(listener)),
                verifiedOnly);

        /// <summary>On an authority, adds a person who plays on this machine and joins in the next tick.</summary>
        public PlayerId AddPlayer(ReadOnlySpan<byte> payload = default) => Add(false, payload);

        /// <summary>The same for a bot, whose input comes from <see cref="SetBotSampler{TInput}"/>.</summary>
        public PlayerId AddBot(ReadOnlySpan<byte> payload = default) => Add(true, payload);

        /// <summary>Makes a local player leave. An authority can also remove a bot, or free a waiting seat.</summary>
        public void RemovePlayer(PlayerId player) => Api.lks_session_remove_player(Handle, player);

        /// <summary>Sends a command from a local player or a bot. Commands arrive once each, in order.</summary>
        /// <remarks>The authority can also send as <see cref="PlayerId.Authority"/>, which no client can.</remarks>
        public void SendCommand(PlayerId player, ReadOnlySpan<byte> command)
        {
            fixed (byte* bytes = command) Api.lks_session_send_command(Handle, player, bytes, (uint)command.Length);
        }

        /// <summary>The same for a type that the rules name in HandleCommands, in one order with those.</summary>
        public void Send<TCommand>(PlayerId player, in TCommand command) where TCommand : unmanaged
        {
            uint kind = Game.Messages.CommandOf(typeof(TCommand));
            fixed (TCommand* bytes = &command) Api.lks_session_send(Handle, player, kind, bytes, (uint)sizeof(TCommand));
        }

        /// <summary>Changes <see cref="SessionSettings.InputDelayTicks"/>. No press is lost or doubled.</summary>
        public void SetInputDelay(int ticks) => Api.lks_session_set_input_delay(Handle, (uint)ticks);

        /// <summary>On an authority, makes this tick the final one. Keep updating until the phase is Ended.</summary>
        public void EndMatch() => Api.lks_session_end_match(Handle);

        /// <summary>
        /// Leaves, and delivers the commands that were accepted. Go on updating while <see cref="IsClosing"/>.
        /// </summary>
        public void Close()
        {
            Api.lks_session_close(Handle);
            Send();
            CollectNotices();
            if (!isUpdating) ThrowFirstFailure();
        }

        /// <summary>
        /// Cancels the events that are still predicted, ends any recording and hides every view. Call
        /// <see cref="Close"/> first to tell the other end.
        /// </summary>
        public override void Dispose()
        {
            if (IsDisposed) return;
            if (ThreadContext.Current.Session == this)
            {
                throw new InvalidOperationException("This Session is in use. Dispose it after Update has returned.");
            }
            try
            {
                if (events.HasPending && !isUpdating) CancelPending();
                HideViews();
            }
            finally
            {
                try { if (recording != null) StopRecording(); }
                finally { base.Dispose(); }
            }
        }

        /// <summary>
        /// For a session that gets no more frames. An authority seals its last commands and sends them, with no views.
        /// </summary>
        internal void CloseForGood()
        {
            Close();
            if (!IsAuthority || !IsClosing) return;
            Simulate();
            Send();
            Record();
        }

        /// <summary>Hides them all, even if one throws.</summary>
        internal void HideViews()
        {
            View.Binder.HideAll();
            if (!isUpdating) ThrowFirstFailure();
        }

        /// <summary>
        /// Keeps the first exception of a frame for its end, so that the rest of the frame is not lost.
        /// </summary>
        internal void Report(string callback, Exception cause) =>
            firstFailure ??= new CallbackException(callback, cause, "The simulation is not affected.");

        // A closed session's next update settles them. Nothing is sent.
        private void CancelPending()
        {
            isUpdating = true;
            try
            {
                Api.lks_session_close(Handle);
                Simulate();
                events.Collect();
                events.Deliver();
            }
            finally
            {
                isUpdating = false;
            }
        }

        private void ThrowFirstFailure()
        {
            Exception failure = firstFailure;
            firstFailure = null;
            if (failure != null) ExceptionDispatchInfo.Capture(failure).Throw();
        }

        private PlayerId Add(bool isBot, ReadOnlySpan<byte> payload)
        {
            PlayerId player;
            fixed (byte* bytes = payload)
            {
                Api.lks_session_add_player(Handle, isBot, bytes, (uint)payload.Length, &player);
            }
            return player;
        }

        private void Simulate()
        {
            View.Binder.NoteUpdate();
            using ThreadContext.Scope scope = ThreadContext.Enter(Game, this);
            try
            {
                firstFailure = scope.FailureOf(Api.lks_session_update(Handle, lastUs, Status.CallbackFailed));
            }
            catch (LockstrideException finding) when (finding.Status == Status.SyncTestFailed)
            {
                firstFailure = finding;
            }
            caught = scope.Caught;
        }

        // An object's view hears its last events before it is hidden.
        private void Present()
        {
            events.Collect();
            View.Binder.ShowAndPlace();
            events.Deliver();
            View.Binder.HideMissing();
            View.Binder.UpdateViews();
        }
    }
}
