using System;
using Lockstride.Interop;

namespace Lockstride
{
    /// <summary>Fills an INPUT struct. Held fields keep their last values; presses are off on entry.</summary>
    public delegate void InputSampler<TInput>(ref TInput input, InputContext context) where TInput : unmanaged;

    /// <summary>Whose input is wanted. It lasts until the sampler returns.</summary>
    public sealed class InputContext
    {
        internal InputContext(Game game)
        {
            State = new StateReader(new Handle(), game);
        }

        public PlayerId Player { get; internal set; }
        public bool IsBot { get; internal set; }

        /// <summary>The newest tick on this machine.</summary>
        public StateReader State { get; }

        /// <summary>That tick's space, for queries such as a bot's line of sight or a cursor's ray.</summary>
        public CollisionSpace Space { get; } = new CollisionSpace(new Handle());
    }

    /// <summary>The callbacks that a session's update runs outside the simulation.</summary>
    internal sealed unsafe class SessionCallbacks
    {
        private readonly Game game;
        private readonly SessionView view;
        private readonly InputContext[] contexts = new InputContext[Handle.Turns];
        private readonly Sampler[] people, bots;
        private readonly Action<Applicant> admit;
        private readonly MessageFilter filterMessage;
        private readonly Action<StateReader> onVerifiedTick;
        private int turn;

        public SessionCallbacks(Game game, SessionView view, SessionOptions options)
        {
            this.game = game;
            this.view = view;
            for (int index = 0; index < contexts.Length; index++) contexts[index] = new InputContext(game);
            people = new Sampler[game.Inputs.Length];
            bots = new Sampler[game.Inputs.Length];
            admit = options.Admit;
            filterMessage = options.FilterMessage;
            onVerifiedTick = options.OnVerifiedTick;
        }

        /// <summary>Whether a person whose input nothing samples lets go of the controls, as while a clip is shown.</summary>
        public bool ReleasesUnsampled { get; set; }

        public static string ConsequenceOf(Callback callback) => callback switch
        {
            Callback.Admit => "The client was turned away.",
            Callback.FilterMessage => "The message was refused.",
            Callback.OnVerifiedTick => "The tick stands.",
            _ => "The rest of the update has run.",
        };

        public void SetSampler<TInput>(bool isForBots, InputSampler<TInput> update, InputSampler<TInput> final)
            where TInput : unmanaged
        {
            Sampler sampler = update == null && final == null
                ? null : new Sampler<TInput> { Update = update, Final = final };
            (isForBots ? bots : people)[game.InputIdOf(typeof(TInput)) - 1] = sampler;
        }

        public void Run(Callback callback, void* argument, void* input)
        {
            InputContext context = NextContext();
            try
            {
                if (callback == Callback.Admit) Admit((LksApplicant*)argument);
                else if (callback == Callback.FilterMessage) Filter((LksPendingMessage*)argument, context);
                else if (callback == Callback.OnVerifiedTick) ShowTick((IntPtr)argument, context);
                else Sample(callback, (LksInputContext*)argument, input, context);
            }
            finally
            {
                context.State.Handle.Pointer = context.Space.Handle.Pointer = default;
            }
        }

        private InputContext NextContext()
        {
            if (++turn == Handle.Turns) turn = 0;
            InputContext next = contexts[turn];
            return next.State.Handle.IsFree && next.Space.Handle.IsFree ? next : contexts[turn] = new InputContext(game);
        }

        private void ShowTick(IntPtr reader, InputContext context)
        {
            context.State.Handle.Pointer = reader;
            onVerifiedTick(context.State);
        }

        private void Sample(Callback callback, LksInputContext* given, void* input, InputContext context)
        {
            Sampler sampler = (given->IsBot ? bots : people)[given->Kind - 1];
            if (sampler == null)
            {
                if (!given->IsBot && ReleasesUnsampled)
                {
                    game.Inputs[given->Kind - 1].Release(input);
                }
                else if (!given->IsBot)
                {
                    view.Binder.FindSampler(given->Player, given->Kind, callback)?.Run(callback, input, null, null);
                }
                return;
            }
            (context.Player, context.IsBot) = (given->Player, given->IsBot);
            (context.State.Handle.Pointer, context.Space.Handle.Pointer) = (given->Reader, given->Space);
            sampler.Run(callback, input, context);
        }

        private void Admit(LksApplicant* given)
        {
            const int RefusalBytes = 256;
            var payload = new Span<byte>(given->Payload, SessionOptions.MaxPayloadBytes);
            var credentials = new Span<byte>(given->Credentials, (int)given->CredentialsLength);
            var applicant = new Applicant(given->Peer, (int)given->Players,
                payload.Slice(0, (int)given->PayloadLength).ToArray(), credentials.ToArray());
            (applicant.IsLocal, applicant.Waiting, applicant.Seats) = (given->IsLocal, given->Waiting, given->Seats);
            applicant.HasOtherPassword = given->HasOtherPassword;
            admit(applicant);
            given->Seats = applicant.Seats;
            ReadOnlySpan<byte> kept = applicant.Payload;
            if (!kept.TryCopyTo(payload)) throw new ArgumentException($"A payload has at most {payload.Length} bytes.");
            given->PayloadLength = (uint)kept.Length;
            Utf8.Write(applicant.Refusal ?? "", new Span<byte>(given->Refusal, RefusalBytes));
        }

        private void Filter(LksPendingMessage* given, InputContext context)
        {
            var room = new Span<byte>(given->Bytes, SessionMessage.MaxBytes);
            var message = new SessionMessage(given->Info, room.Slice(0, (int)given->Length).ToArray());
            context.State.Handle.Pointer = given->Reader;
            given->IsRefused = !filterMessage(message, context.State);
            ReadOnlySpan<byte> kept = message.Bytes;
            if (!kept.TryCopyTo(room)) throw new ArgumentException($"A message has at most {room.Length} bytes.");
            (given->Length, given->Info.To) = ((uint)kept.Length, message.To);
        }

        private abstract class Sampler
        {
            public abstract void Run(Callback callback, void* input, InputContext context);
        }

        private sealed class Sampler<TInput> : Sampler where TInput : unmanaged
        {
            public InputSampler<TInput> Update, Final;

            public override void Run(Callback callback, void* input, InputContext context) =>
                (callback == Callback.UpdateInput ? Update : Final)?.Invoke(ref *(TInput*)input, context);
        }
    }
}
