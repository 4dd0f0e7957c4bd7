using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using Lockstride.Interop;

namespace Lockstride
{
    /// <summary>
    /// An authority and its clients in one thread, on simulated links and a virtual clock, to test a game with. It
    /// runs as fast as the processor allows, and the same seed gives the same match. The authority is machine 0.
    /// </summary>
    public sealed unsafe class VirtualMatch : NativeObject
    {
        /// <summary>The match whose frames this thread is running.</summary>
        [ThreadStatic] private static VirtualMatch running;

        private readonly List<Session> sessions = new List<Session>();
        private bool isRunning;
        /// <summary>What a frame threw. It waits here until the native frames have returned.</summary>
        private Exception failure;

        public VirtualMatch(ulong seed = 0)
        {
            IntPtr match;
            Api.lks_virtual_match_new(seed, Trampolines.PointerTo(Callback.VirtualFrame), null, &match);
            Own(match, pointer => Api.lks_virtual_match_free(pointer));
        }

        /// <summary>After each frame, with the index of the machine that ran it.</summary>
        public event Action<int> FrameEnded;

        /// <summary>Each machine's session, in the order added. Disposing one is a crash of its machine.</summary>
        public IReadOnlyList<Session> Sessions => sessions;

        /// <summary>Machine 0, or after a host migration the living host of the highest epoch.</summary>
        public int Authority
        {
            get
            {
                uint machine;
                Api.lks_virtual_match_authority(Handle, &machine);
                return (int)machine;
            }
        }

        /// <summary>The virtual time since the match was made.</summary>
        public ulong NowUs
        {
            get
            {
                ulong nowUs;
                Api.lks_virtual_match_now(Handle, &nowUs);
                return nowUs;
            }
        }

        /// <summary>Starts a session as the next machine. The match updates it, and disposes it.</summary>
        /// <param name="game">What is played.</param>
        /// <param name="options">For a host or a server first, and then for clients and spectators, with no transport.</param>
        /// <param name="link">Each direction of a client's connection. Null is a perfect link.</param>
        public Session Add(Game game, SessionOptions options, LinkSettings? link = null)
        {
            if (options?.Transport != null)
            {
                throw new ArgumentException("A virtual match is its sessions' transport.", nameof(options));
            }
            LinkSettings settings = (link ?? LinkSettings.Default).Checked;
            var session = new Session(game, options, needsTransport: false);
            try
            {
                Api.lks_virtual_match_add(Handle, session.Handle, &settings, null);
            }
            catch
            {
                session.Dispose();
                throw;
            }
            sessions.Add(session);
            return session;
        }

        /// <summary>Changes a client's links. Null leaves that one as it is.</summary>
        /// <param name="machine">Its index.</param>
        /// <param name="uplink">To the authority. For the authority, what all its datagrams cross first.</param>
        /// <param name="downlink">From the authority, which has none of its own.</param>
        public void SetLinks(int machine, LinkSettings? uplink = null, LinkSettings? downlink = null)
        {
            LinkSettings up = uplink?.Checked ?? default, down = downlink?.Checked ?? default;
            Api.lks_virtual_match_set_links(
                Handle, (uint)machine, uplink.HasValue ? &up : null, downlink.HasValue ? &down : null);
        }

        /// <summary>A machine's address and timing.</summary>
        public MatchMachine GetMachine(int machine)
        {
            MatchMachine state;
            Api.lks_virtual_match_machine(Handle, (uint)machine, &state);
            return state;
        }

        /// <summary>Changes them, as to freeze a machine or move it to another network.</summary>
        public void SetMachine(int machine, MatchMachine state) =>
            Api.lks_virtual_match_set_machine(Handle, (uint)machine, &state);

        /// <summary>Runs every frame in this much time. What a frame throws is thrown from here.</summary>
        public void RunFor(ulong durationUs) => Run(durationUs, null);

        /// <summary>
        /// Ends the match. Gives whether every client that was still in it verified the final tick, with the
        /// authority's hash.
        /// </summary>
        public bool Finish()
        {
            uint allAgree = 0;
            Run(0, &allAgree);
            return allAgree != 0;
        }

        /// <summary>Disposes its sessions too.</summary>
        public override void Dispose()
        {
            CheckIdle();
            base.Dispose();
            sessions.ForEach(session => session.Dispose());
        }

        /// <summary>What the library calls for each frame. It never throws.</summary>
        internal static Status RunFrame(uint machine, ulong nowUs)
        {
            VirtualMatch match = running;
            try
            {
                match.sessions[(int)machine].Update(nowUs);
                match.FrameEnded?.Invoke((int)machine);
                return Status.Ok;
            }
            catch (Exception cause)
            {
                match.failure = cause;
                return Status.CallbackFailed;
            }
        }

        private void CheckIdle()
        {
            if (isRunning) throw new InvalidOperationException("This VirtualMatch is running one of its frames.");
        }

        /// <summary>Finishes the match if <paramref name="allAgree"/> is given.</summary>
        private void Run(ulong durationUs, uint* allAgree)
        {
            CheckIdle();
            VirtualMatch outer = running;
            (running, isRunning) = (this, true);
            try
            {
                if (allAgree == null) Api.lks_virtual_match_run_for(Handle, durationUs);
                else Api.lks_virtual_match_finish(Handle, allAgree);
            }
            catch (LockstrideException) when (failure != null)
            {
                ExceptionDispatchInfo.Capture(failure).Throw();
            }
            finally
            {
                (running, isRunning, failure) = (outer, false, null);
            }
        }
    }
}
