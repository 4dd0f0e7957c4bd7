using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Net;
using System.Net.Sockets;
using UnityEngine;

namespace Lockstride
{
    /// <summary>
    /// Runs a match in its scene, which is level 0. It updates before other scripts, so they see this frame's poses.
    /// Switching it off stops the match, and so do leaving play mode and reloading scripts.
    /// </summary>
    [AddComponentMenu("Lockstride/Lockstride Manager")]
    [DefaultExecutionOrder(-1000), DisallowMultipleComponent, RequireComponent(typeof(LockstrideLevel))]
    public sealed class LockstrideManager : MonoBehaviour
    {
        private const string DefaultListenAddress = "127.0.0.1";
        private const ushort DefaultPort = 7777;
        internal const int DefaultMaxRewindMilliseconds = 500;

        [Header("Start")]
        [Tooltip("Otherwise the overlay or a script starts the match.")]
        [SerializeField] internal bool startsByItself = true;

        [Tooltip("What it starts as by itself.")]
        [SerializeField] internal SessionMode mode = SessionMode.Offline;

        [Tooltip("Start as a dedicated server, whatever is set above, when Unity runs in batch mode.")]
        [SerializeField] internal bool servesInBatchMode = true;

        [Tooltip("Your TURN server, as USER:PASSWORD@HOST, for players behind home routers. A host then has an " +
            "invitation in place of an address and a port. A player's -relay argument replaces it.")]
        [SerializeField] internal string relay = "";

        [Tooltip("The name or address of the host that a client connects to. With a relay, the host's invitation.")]
        [SerializeField] internal string address = "127.0.0.1";

        [Tooltip("Where a host listens: 127.0.0.1 for this machine alone, 0.0.0.0 to let others join. " +
            "A player's -listen argument replaces it.")]
        [SerializeField] internal string listenAddress = DefaultListenAddress;

        [Tooltip("The host's UDP port. A player's -port argument replaces it.")]
        [SerializeField] internal ushort port = DefaultPort;

        [Tooltip("The public key that a client requires of its server. Empty takes any server at that address.")]
        [SerializeField] internal string serverKey = "";

        [Tooltip("When a player's host leaves, a client takes over. Clients must be able to reach each other, as on " +
            "one network. With a relay they can, so there it is always on.")]
        [SerializeField] internal bool hostMigration;

        [Header("Game: the same on every machine")]
        [Tooltip("What can be created. The bake adds any prefab that a spawner, a rule or a predicted script " +
            "refers to.")]
        [SerializeField] internal List<LockstrideView> prefabs = new List<LockstrideView>();

        [Tooltip("Levels 1 and up, for sim.LoadLevel. Load a level's scene, additively, to see it. The match " +
            "runs without.")]
        [SerializeField] internal List<LockstrideLevelAsset> otherLevels = new List<LockstrideLevelAsset>();

        [Tooltip("Ticks in a second. Higher answers input sooner, and makes rollback dearer.")]
        [SerializeField, Range(1, 240)] internal int tickRate = 60;

        [Tooltip("On bodies, in metres a second squared. A motor has its own.")]
        [SerializeField] internal FxVec3 gravity = new FxVec3(0, -10, 0);

        [Tooltip("How far back a shot is judged, in a game with hitboxes. Too low, and players with a high ping " +
            "must lead their targets; too high, and their targets are hit long after they took cover.")]
        [SerializeField, Range(0, 2000)] internal int maxRewindMilliseconds = DefaultMaxRewindMilliseconds;

        [Tooltip("Names this version of your code: only equal ids play together. Empty stands for the player " +
            "settings' Version.")]
        [SerializeField] internal string buildId = "";

        [Header("Resuming")]
        [Tooltip("Where an offline game, a host or a server keeps its match, and goes on from. It is relative to " +
            "Application.persistentDataPath, and empty keeps none. A player's -saveFile argument replaces it.")]
        [SerializeField] internal string saveFile = "";

        [Tooltip("Seconds between saves to that file, besides the one as the match stops. 0 saves only then.")]
        [SerializeField, Range(0, 600)] internal int saveSeconds = 10;

        [Tooltip("Where this player's claim on their seats is kept, likewise. Two copies of the game on one " +
            "machine need a file each. A player's -ticketFile argument replaces it.")]
        [SerializeField] internal string ticketFile = "";

        [Tooltip("In a match that it hosts, the seats of players who leave wait for them.")]
        [SerializeField] internal bool keepSeats;

        [Header("This machine")]
        [Tooltip("Seats in a match that it hosts, bots included.")]
        [SerializeField, Range(1, 64)] internal int maxPlayers = 16;

        [Tooltip("Each tick of delay hides one of round trip from prediction, and makes the controls that much " +
            "slower.")]
        [SerializeField, Range(0, 30)] internal int inputDelayTicks;

        [Tooltip("Metres around this machine's players within which a client predicts; 0 for everywhere. The rest is " +
            "drawn a little late. Too small, and players run into what is drawn late.")]
        [SerializeField] internal Fx predictionRadius;

        [Tooltip("Milliseconds that a client may simulate in one frame; 0 for no limit. While rollbacks would take " +
            "longer, it adds input delay.")]
        [SerializeField, Range(0, 50)] internal float frameBudgetMilliseconds;

        [Tooltip("With host migration, the last player goes on alone. A broken link can then split a match of two " +
            "until it is back.")]
        [SerializeField] internal bool allowLoneSurvivor;

        [Tooltip("How much of the match is kept in memory for clips, as for a kill-cam. 0 keeps none, and costs nothing.")]
        [SerializeField, Range(0, 60)] internal int replayBufferSeconds;

        [Tooltip("A bad network to test with, in the editor and in development builds.")]
        [SerializeField] internal SimulatedLink simulatedLink = new SimulatedLink();

        [Tooltip("What the editor draws of the running match, as the simulation has it.")]
        [SerializeField]
        internal LineKinds gizmos = LineKinds.Colliders | LineKinds.AwakeBodies |
            LineKinds.SleepingBodies | LineKinds.Characters | LineKinds.Triggers | LineKinds.Contacts |
            LineKinds.Joints | LineKinds.Hitboxes | LineKinds.RewoundHitboxes;

        // None of these may survive a script reload, which by default keeps private fields too.
        [NonSerialized] private Match match;
        [NonSerialized] private bool isUpdating, isStopWanted;
        [NonSerialized] private int level;
        [NonSerialized] private string reportedInvitation;
        [NonSerialized] private RelayFault reportedFault;

        /// <summary>
        /// The value of a -port argument that is no port. It fails each start until code sets another.
        /// </summary>
        [NonSerialized] private string badPort;

        [NonSerialized] private Match startingMatch;

        /// <summary>The game is about to be made: add to it what no component offers.</summary>
        public event Action<GameBuilder> Building;

        /// <summary>
        /// The session is about to be made: set a seed, a payload, credentials, a save, a replay or any setting.
        /// </summary>
        public event Action<SessionOptions> Starting;

        /// <summary>The session exists and has not been updated: add listeners, samplers and bots.</summary>
        public event Action<Session> Started;

        /// <summary>The session has been disposed of.</summary>
        public event Action Stopped;

        /// <summary>Something has happened, such as a connection, a desync or a failed callback.</summary>
        public event Action<Notice> Noticed;

        /// <summary>A message has come. The manager takes them all, so the session has none left to poll.</summary>
        public event Action<SessionMessage> MessageReceived;

        /// <summary>A clip is about to be shown: add listeners to its session, or set its speed.</summary>
        public event Action<Session> ClipStarted;

        /// <summary>A clip's session has been disposed of.</summary>
        public event Action ClipStopped;

        /// <summary>
        /// The index of the level whose scene to load: once the match is running, and when it changes.
        /// </summary>
        public event Action<int> LevelChanged;

        /// <summary><see cref="Invitation"/> has come or changed: show it to the player.</summary>
        public event Action<string> InvitationChanged;

        /// <summary>The running match, or null. One that has ended or closed stays until <see cref="Stop"/>.</summary>
        public Session Session => match?.Session;

        /// <summary>The clip that is shown in place of the match, or null.</summary>
        public Session ClipSession => match?.Clips.Shown;

        /// <summary>How much of a match is kept in memory for clips. It takes effect when the next one starts.</summary>
        public int ReplayBufferSeconds { get => replayBufferSeconds; set => replayBufferSeconds = value; }

        /// <summary>Metres around its players within which a client predicts, or 0 for everywhere. It takes effect at once.</summary>
        public Fx PredictionRadius
        {
            get => predictionRadius;
            set
            {
                Session?.SetPredictionRadius(value);
                predictionRadius = value;
            }
        }

        /// <summary>How long a client may simulate in one frame, or 0 for no limit. It takes effect at once.</summary>
        public float FrameBudgetMilliseconds
        {
            get => frameBudgetMilliseconds;
            set
            {
                Session?.SetFrameBudget(Microseconds.Of(value / 1000));
                frameBudgetMilliseconds = value;
            }
        }

        /// <summary>The match's game, from <see cref="Starting"/> on, or null. A save is loaded into it.</summary>
        public Game Game => (match ?? startingMatch)?.Game;

        /// <summary>Levels 1 and up. Level 0 is the manager's own scene.</summary>
        public IReadOnlyList<LockstrideLevelAsset> OtherLevels => otherLevels;

        /// <summary>The name or address of the host that a client connects to, or with a relay its invitation.</summary>
        public string Address { get => address; set => address = value; }

        /// <summary>
        /// The game's TURN server, as "USER:PASSWORD@HOST", or empty for none. It starts as a player's -relay argument,
        /// if there is one.
        /// </summary>
        public string Relay { get => relay; set => relay = value; }

        /// <summary>What a friend needs to join, while this machine hosts through a relay; otherwise null.</summary>
        public string Invitation => Session != null && Session.IsAuthority ? match.Udp?.Invitation : null;

        /// <summary>What keeps the match from reaching others through its relay. It goes on trying.</summary>
        public RelayFault RelayFault => match?.Udp?.RelayFault ?? RelayFault.None;

        /// <summary>Whether a client takes over when a player's host leaves. With a relay, one always does.</summary>
        public bool HostMigration { get => hostMigration; set => hostMigration = value; }

        internal bool HasRelay => !string.IsNullOrWhiteSpace(relay);

        /// <summary>
        /// The IP address at which a host or a server listens: 127.0.0.1 for this machine alone, 0.0.0.0 for any IPv4
        /// address, or :: for any at all. It starts as a player's -listen argument, if there is one.
        /// </summary>
        public string ListenAddress { get => listenAddress; set => listenAddress = value; }

        /// <summary>
        /// The host's UDP port. It starts as a player's -port argument, if there is one. With 0, a host takes any that
        /// is free.
        /// </summary>
        public ushort Port { get => port; set => (port, badPort) = (value, null); }

        /// <summary>The address and port that the match's UDP socket has, or null if it has none.</summary>
        public IPEndPoint LocalEndPoint => match?.LocalEndPoint;

        /// <summary>The public key that a client requires of its server, or empty to take any.</summary>
        public string ServerKey { get => serverKey; set => serverKey = value; }

        /// <summary>
        /// Where an authority keeps its match and goes on from, or empty. It is relative to
        /// <c>Application.persistentDataPath</c>, and takes effect at the next start.
        /// </summary>
        public string SaveFile { get => saveFile; set => saveFile = value; }

        /// <summary>Where this player's ticket is kept, likewise. A new file gets a new ticket.</summary>
        public string TicketFile { get => ticketFile; set => ticketFile = value; }

        /// <summary>Whether the seats of players who leave wait for them, in the next match that it hosts.</summary>
        public bool KeepSeats { get => keepSeats; set => keepSeats = value; }

        internal bool HasSeats => match != null && match.Options.Mode != SessionMode.Playback;

        /// <summary>
        /// Writes the verified world to <see cref="SaveFile"/> now. A client can too, and can host it another time.
        /// </summary>
        public void Save()
        {
            string path = MatchFiles.PathOf(saveFile) ?? throw new InvalidOperationException("Save File is empty.");
            // Until a client has joined, its world is a new one, which would replace a real save.
            if (Session == null || (!Session.IsAuthority && Session.Verified.Tick == 0))
            {
                throw new InvalidOperationException("There is no match to save yet.");
            }
            MatchFiles.Write(path, Session.Verified.ToBytes());
        }

        /// <summary>Asks for one more local player. <see cref="Noticed"/> gives the answer.</summary>
        /// <param name="payload">What the player joins with.</param>
        /// <param name="credentials">Null for those that this machine joined with.</param>
        /// <returns>The notice's <see cref="Notice.Request"/>.</returns>
        public uint RequestPlayer(byte[] payload = null, byte[] credentials = null)
        {
            if (match == null) throw new InvalidOperationException("No match is running.");
            return Session.RequestPlayer(payload, credentials ?? match.Options.Credentials);
        }

        /// <summary>Starts a match. If that fails, nothing is left running and the exception says why.</summary>
        /// <param name="mode">This machine's part in it.</param>
        /// <param name="transport">Null for UDP. The manager disposes of it when the match stops or fails to start.</param>
        public void StartMatch(SessionMode mode, ITransport transport = null)
        {
            var starting = new Match(transport);
            try
            {
                if (match != null)
                {
                    throw new InvalidOperationException(
                        "A match is running. Call Stop first, and not from one of its callbacks.");
                }
                if (!Application.isPlaying || !enabled || !gameObject.activeInHierarchy)
                {
                    throw new InvalidOperationException(
                        "A match needs play mode, and a manager that is active and enabled.");
                }
                starting.BuildGame(this, Building);
                starting.Connect(() => OpenUdp(mode), simulatedLink);
                if (hostMigration && starting.Transport != null)
                {
                    (starting.Udp ?? throw new InvalidOperationException("Host Migration is for the UDP transport. " +
                        "Clear it: a transport of your own gives the session its addresses.")).HostMigration = true;
                }
                SessionOptions options = NewOptions(mode, starting.Transport);
                startingMatch = starting;
                bool decides = mode == SessionMode.Offline || Listens(mode);
                starting.SavePath = decides ? MatchFiles.PathOf(saveFile) : null;
                starting.SavedAt = Time.unscaledTimeAsDouble;
                using Snapshot save = MatchFiles.ReadSave(starting.SavePath, starting.Game);
                options.Snapshot = save;
                Starting?.Invoke(options);
                starting.Begin(options);
                starting.Session.SetPredictionRadius(predictionRadius);
                starting.Session.SetFrameBudget(Microseconds.Of(frameBudgetMilliseconds / 1000));
                starting.Session.SetReplayBuffer((ulong)replayBufferSeconds * 1_000_000);
            }
            catch
            {
                starting.Dispose();
                throw;
            }
            finally
            {
                startingMatch = null;
            }
            (match, level, reportedInvitation, reportedFault) = (starting, -1, null, RelayFault.None);
            Session.CallbackFailed += Report;
            starting.Clips.Started += clip => ClipStarted?.Invoke(clip);
            starting.Clips.Stopped += () => ClipStopped?.Invoke();
            // Otherwise a window that loses the focus stops updating, and its peers time out.
            if (starting.Transport != null) Application.runInBackground = true;
            if (Listens(mode) && LocalEndPoint != null && !HasRelay)
            {
                string reach = IPAddress.IsLoopback(LocalEndPoint.Address) ? ", for this machine alone" : "";
                Debug.Log($"Lockstride: listening on {LocalEndPoint}{reach}.", this);
            }
            // With no display to wait for, a server would use a whole core.
            if (Application.isBatchMode && Application.targetFrameRate <= 0) Application.targetFrameRate = 2 * tickRate;
            Started?.Invoke(Session);
        }

        /// <summary>
        /// Says goodbye to the peers and frees everything. With host migration, a host hands the match over. From a
        /// callback, it takes effect after the update.
        /// </summary>
        public void Stop()
        {
            isStopWanted = isUpdating;
            if (match == null || isUpdating) return;
            Match stopping = match;
            SaveByItself();
            match = null;
            try
            {
                stopping.Dispose();
            }
            finally
            {
                Stopped?.Invoke();
            }
        }

        /// <summary>
        /// From the next frame on, shows a clip in place of the match, which goes on unseen. Meanwhile no script of the
        /// match's objects samples input, so the local players let go of their controls, unless the session has a sampler.
        /// </summary>
        /// <param name="clip">From <see cref="Session.Clip"/>, or a file. It may be disposed of at once.</param>
        /// <param name="followed">The player through whose eyes it is seen, and whose objects are the owned ones.</param>
        /// <param name="holdSeconds">How long its last frame stays.</param>
        public void PlayClip(Replay clip, PlayerId followed = default, double holdSeconds = 0.5)
        {
            if (match == null) throw new InvalidOperationException("A clip is played during a match, and none is running.");
            match.Clips.Play(clip ?? throw new ArgumentNullException(nameof(clip)), followed, holdSeconds);
        }

        /// <summary>Goes back to the match on the next frame, if a clip is shown.</summary>
        public void StopClip() => match?.Clips.Stop();

        /// <summary>Finds the instance that shows an object on this frame.</summary>
        public bool TryGetView(ObjectId id, out LockstrideView view)
        {
            view = Session != null && (ClipSession ?? Session).View.TryGetView(id,
                out IView found) ? (found as ViewInstance)?.View : null;
            return view != null;
        }

        /// <summary>How datagrams reach a peer at present, or null if the match's UDP socket does not know it.</summary>
        public PeerRoute? RouteOf(ulong peer) => match?.Udp?.RouteOf(peer);

        internal void ReadCommandLine(string[] arguments)
        {
            relay = CommandLine.ValueOf(arguments, "relay") ?? relay;
            listenAddress = CommandLine.ValueOf(arguments, "listen") ?? listenAddress;
            saveFile = CommandLine.ValueOf(arguments, "saveFile") ?? saveFile;
            ticketFile = CommandLine.ValueOf(arguments, "ticketFile") ?? ticketFile;
            if (!(CommandLine.ValueOf(arguments, "port") is string text)) return;
            if (ushort.TryParse(text, NumberStyles.None, CultureInfo.InvariantCulture, out ushort given)) Port = given;
            else badPort = text;
        }

        private static bool Listens(SessionMode mode) => mode == SessionMode.Host || mode == SessionMode.Server;

        // This runs before the game's own Awake, so that code has the last word.
        private void Awake()
        {
            if (!Application.isEditor) ReadCommandLine(Environment.GetCommandLineArgs());
        }

        private void Start()
        {
            if (match != null) return;
            if (servesInBatchMode && Application.isBatchMode) Serve();
            else if (startsByItself) StartMatch(mode);
        }

        private void Serve()
        {
            try
            {
                StartMatch(SessionMode.Server);
            }
            catch (Exception failure) when (match == null)
            {
                // A server that stayed up with no match would look healthy to whatever runs it.
                Debug.LogException(failure, this);
                Application.Quit(1);
            }
        }

        private void Update()
        {
            Match current = match;
            if (current == null) return;
            isUpdating = true;
            try
            {
                current.Update();
            }
            catch (LockstrideException failure)
            {
                // The rest of the frame has run. Stopping would let one player's bad input end the match.
                Debug.LogException(failure, this);
            }
            finally
            {
                isUpdating = false;
                if (isStopWanted) Stop();
            }
            // A listener may stop this match and start another.
            while (match == current && current.Session.TryPollNotice(out Notice notice)) Report(notice);
            while (match == current && current.Session.TryPollMessage(out SessionMessage message)) MessageReceived?.Invoke(message);
            if (match == current) ReportLevel();
            if (match == current) ReportRelay();
            bool isSaveDue = saveSeconds > 0 && Time.unscaledTimeAsDouble - current.SavedAt >= saveSeconds;
            if (match == current && isSaveDue) SaveByItself();
        }

        private void ReportRelay()
        {
            if (reportedFault != RelayFault && (reportedFault = RelayFault) != RelayFault.None)
            {
                Debug.LogWarning($"Lockstride: {UdpTransport.Describe(reportedFault)}", this);
            }
            if (reportedInvitation == Invitation || (reportedInvitation = Invitation) == null) return;
            // A player's log is no place for a secret, but a server has nowhere else to show it.
            if (Application.isBatchMode) Debug.Log($"Lockstride: the invitation is {reportedInvitation}", this);
            InvitationChanged?.Invoke(reportedInvitation);
        }

        /// <summary>A full disk must not stop the match.</summary>
        private void SaveByItself()
        {
            match.SavedAt = Time.unscaledTimeAsDouble;
            try
            {
                if (match.SavePath != null) MatchFiles.Write(match.SavePath, Session.Verified.ToBytes());
            }
            catch (Exception failure)
            {
                Debug.LogError($"Lockstride: cannot save to '{match.SavePath}': {failure.Message}", this);
            }
        }

        private void ReportLevel()
        {
            // Until a client has joined, its world is a new one, and it would load the first map for nothing.
            if (Session.Phase is SessionPhase.Connecting or SessionPhase.Loading or SessionPhase.Closed) return;
            if (level == Session.Predicted.Level) return;
            level = Session.Predicted.Level;
            LevelChanged?.Invoke(level);
        }

        // Unity calls this before a script reload too. The editor never unloads the native library, so whatever is
        // not freed here, the port included, stays taken.
        private void OnDisable() => Stop();

        private void Report(Notice notice)
        {
            if (notice.Kind == NoticeKind.Desync) Debug.LogError($"Lockstride: {notice.Text}", this);
            else if (notice.Kind == NoticeKind.Disconnected)
            {
                Debug.Log($"Lockstride: disconnected: {notice.Text}", this);
            }
            else if (notice.Kind == NoticeKind.BecameHost || notice.Kind == NoticeKind.HostChanged
                || notice.Kind == NoticeKind.Reset || notice.Kind == NoticeKind.PlayerRefused)
            {
                Debug.Log($"Lockstride: {notice.Text}", this);
            }
            else if (notice.Kind == NoticeKind.LinkTooSlow || notice.Kind == NoticeKind.RecordingFull
                || notice.Kind == NoticeKind.MessageUndelivered || notice.Kind == NoticeKind.MessagesMissed
                || notice.Kind == NoticeKind.ReplayGap)
            {
                Debug.LogWarning($"Lockstride: {notice.Text}", this);
            }
            Noticed?.Invoke(notice);
        }

        private void Report(CallbackException failure)
        {
            UnityEngine.Object context = TryGetView(failure.Object, out LockstrideView view) ? view : (Component)this;
            if (failure.InnerException != null) Debug.LogException(failure, context);
            else Debug.LogError($"Lockstride: {failure.Message}", context);
        }

        private SessionOptions NewOptions(SessionMode mode, ITransport transport)
        {
            SessionSettings settings = SessionSettings.Default;
            settings.MaxPlayers = (uint)maxPlayers;
            settings.InputDelayTicks = (uint)inputDelayTicks;
            settings.AllowLoneSurvivor = allowLoneSurvivor;
            settings.KeepSeats = keepSeats;
            bool plays = mode == SessionMode.Offline || mode == SessionMode.Host || mode == SessionMode.Client;
            string ticketPath = plays ? MatchFiles.PathOf(ticketFile) : null;
            ulong seed = BitConverter.ToUInt64(Guid.NewGuid().ToByteArray(), 0);
            bool joins = mode == SessionMode.Client || mode == SessionMode.Spectator;
            string pinned = joins && !string.IsNullOrWhiteSpace(serverKey) ? serverKey : null;
            return new SessionOptions
            {
                Mode = mode,
                Transport = transport,
                Settings = settings,
                Seed = seed,
                Ticket = ticketPath == null ? null : MatchFiles.ReadOrMakeTicket(ticketPath),
                ServerKey = pinned,
            };
        }

        private UdpTransport OpenUdp(SessionMode mode)
        {
            bool listens = Listens(mode);
            if (!listens && mode != SessionMode.Client && mode != SessionMode.Spectator) return null;
            if (HasRelay) return OpenWithRelay(listens);
            if (badPort != null)
            {
                throw new IOException($"The argument -port takes a number from 0 to 65535, and was given '{badPort}'.");
            }
            try
            {
                return listens
                    ? UdpTransport.Listen(new IPEndPoint(ParseListenAddress(), port))
                    : UdpTransport.Connect(address.Trim(), port);
            }
            catch (Exception cause) when (cause is SocketException || cause is FormatException
                || cause is ArgumentException)
            {
                string what = listens ? $"listen at '{listenAddress}'" : $"reach '{address}'";
                throw new IOException($"Cannot {what}, port {port}: {cause.Message}", cause);
            }
        }

        private UdpTransport OpenWithRelay(bool listens)
        {
            if (listens && (listenAddress != DefaultListenAddress || port != DefaultPort || badPort != null))
            {
                throw new IOException("With a Relay, a host is reached only by its invitation. Clear Relay, or leave " +
                    $"Listen Address at {DefaultListenAddress} and Port at {DefaultPort}.");
            }
            try
            {
                return listens ? UdpTransport.ListenWithRelay(relay) : UdpTransport.ConnectWithRelay(relay, address);
            }
            catch (Exception cause) when (cause is SocketException || cause is ArgumentException)
            {
                throw new IOException($"Cannot {(listens ? "host" : "join")} through the relay: {cause.Message}", cause);
            }
        }

        private IPAddress ParseListenAddress()
        {
            // TryParse alone would take "7777" as 0.0.30.97, and drop the port from "[::]:7777".
            string text = (listenAddress ?? "").Trim();
            bool isWhole = text.Contains(":") ? !text.Contains("]:") : text.Split('.').Length == 4;
            if (isWhole && IPAddress.TryParse(text, out IPAddress parsed)) return parsed;
            throw new FormatException("Listen Address, or -listen, takes an IP address with no port, such as 0.0.0.0.");
        }
    }
}
