using System;
using Lockstride.Interop;

namespace Lockstride
{
    public sealed unsafe partial class Session
    {
        /// <summary>Keeps the last part of the match in memory, for <see cref="Clip"/>. It costs a hash on each tick.</summary>
        /// <param name="durationUs">How much to keep, or 0 to stop.</param>
        /// <param name="maxBytes">It keeps less where it would take more, but always the last half second.</param>
        public void SetReplayBuffer(ulong durationUs, ulong maxBytes = 32 << 20) =>
            Api.lks_session_set_replay_buffer(Handle, durationUs, maxBytes);

        /// <summary>
        /// Cuts those ticks out of the replay buffer, as far as it has them, to play in a second session or to save. On
        /// a client it reaches to the predicted tick, so it holds every event that a listener has heard of.
        /// </summary>
        public Replay Clip(ulong fromTick, ulong toTick)
        {
            using ThreadContext.Scope scope = ThreadContext.Enter(Game, this);
            IntPtr clip;
            scope.Finish(Api.lks_session_clip(Handle, fromTick, toTick, &clip, Status.CallbackFailed));
            return new Replay(clip);
        }

        /// <summary>
        /// In playback, shows the match as a player saw it, or stops with none. The view calls their objects owned, and
        /// draws the others as far in the past as their own view did.
        /// </summary>
        public void Follow(PlayerId player)
        {
            using ThreadContext.Scope scope = ThreadContext.Enter(Game, this);
            scope.Finish(Api.lks_session_follow(Handle, player, Status.CallbackFailed));
            FollowedPlayer = player;
        }

        /// <summary>Whom this playback follows, or none.</summary>
        public PlayerId FollowedPlayer { get; private set; }

        /// <summary>The input that the followed player made while they saw this frame. Aim the camera by it.</summary>
        public TInput GetFollowedInput<TInput>() where TInput : unmanaged
        {
            TInput input;
            Api.lks_session_followed_input(Handle, Game.InputIdOf(typeof(TInput)), &input, (uint)sizeof(TInput));
            return input;
        }
    }
}
