using System;
using Lockstride.Interop;

namespace Lockstride
{
    /// <summary>Everything from outside that one tick depends on, for <see cref="World.Step(TickInput)"/>.</summary>
    public sealed unsafe class TickInput : NativeObject
    {
        private readonly Game game;

        /// <summary>Neutral input for everybody, and no joins, leaves or commands.</summary>
        public TickInput(Game game)
        {
            IntPtr tick;
            Api.lks_tick_input_new(HandleOf(game, nameof(game)), &tick);
            Own(tick, pointer => Api.lks_tick_input_free(pointer));
            this.game = game;
        }

        /// <summary>Makes it as new, and keeps its memory.</summary>
        public void Clear() => Api.lks_tick_input_clear(Handle);

        /// <summary>No callback runs, so sanitize first what came from another machine.</summary>
        public void Set<TInput>(PlayerId player, in TInput input) where TInput : unmanaged
        {
            fixed (TInput* bytes = &input)
            {
                Api.lks_tick_input_set(Handle, player, game.InputIdOf(typeof(TInput)), bytes, (uint)sizeof(TInput));
            }
        }

        /// <summary>
        /// For <see cref="Sim.Rewind"/>: how many ticks before the end of this one the player's view drew its predicted
        /// objects, and its verified ones.
        /// </summary>
        public void SetViewLag(PlayerId player, Fx predictedTicks, Fx verifiedTicks) =>
            Api.lks_tick_input_set_view_lag(Handle, player, predictedTicks, verifiedTicks);

        public void Join(PlayerId player, ReadOnlySpan<byte> payload = default, bool isBot = false)
        {
            fixed (byte* bytes = payload) Api.lks_tick_input_join(Handle, player, isBot, bytes, (uint)payload.Length);
        }

        /// <summary>Leaves come before joins, so a seat can change hands in one tick.</summary>
        public void Leave(PlayerId player) => Api.lks_tick_input_leave(Handle, player);

        /// <summary>Adds a typed command.</summary>
        public void Send<TCommand>(PlayerId player, in TCommand command) where TCommand : unmanaged
        {
            uint kind = game.Messages.CommandOf(typeof(TCommand));
            fixed (TCommand* bytes = &command) Api.lks_tick_input_send(Handle, player, kind, bytes, (uint)sizeof(TCommand));
        }

        public void Command(PlayerId player, ReadOnlySpan<byte> command)
        {
            fixed (byte* bytes = command) Api.lks_tick_input_command(Handle, player, bytes, (uint)command.Length);
        }
    }
}
