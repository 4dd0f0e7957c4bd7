using System;
using System.Collections.Generic;
using System.IO;
using System.Threading;
using Lockstride.Interop;
using Lockstride.Testing;

namespace Lockstride.Tests
{
    /// <summary>Mistakes give exceptions that say what to do, and never end the process.</summary>
    internal static class FailureTests
    {
        private struct Stick { }
        private struct Boom { }

        /// <summary>Throws in one callback.</summary>
        private sealed class Fuse
        {
            public Callback? Where;

            public void Burn(Callback callback)
            {
                if (callback == Where) throw new DivideByZeroException("planted");
            }
        }

        [Raises(typeof(Boom))]
        private sealed class Faulty : SimBehaviour<Stick, int>
        {
            public Fuse Fuse;

            protected override void OnCreate(ref int state, Sim sim) => Fuse.Burn(Callback.OnCreate);
            protected override void LateSimulate(in Stick input, ref int state, Sim sim) =>
                Fuse.Burn(Callback.LateSimulate);
            protected override void OnTriggerEntered(ObjectId other, ref int state, Sim sim) =>
                Fuse.Burn(Callback.OnTriggerEntered);
            protected override void OnTriggerExited(ObjectId other, ref int state, Sim sim) =>
                Fuse.Burn(Callback.OnTriggerExited);
            protected override void OnDelete(ref int state, Sim sim) => Fuse.Burn(Callback.OnDelete);
            protected override void UpdateInput(ref Stick input) => Fuse.Burn(Callback.UpdateInput);
            protected override void GetFinalInput(ref Stick input) => Fuse.Burn(Callback.GetFinalInput);
            protected override void SanitizeInput(ref Stick input) => Fuse.Burn(Callback.SanitizeInput);
            protected override void ModifyExtrapolatedInput(ref Stick input) =>
                Fuse.Burn(Callback.ModifyExtrapolatedInput);
            protected override void UpdateView(in int state, int? verified) => Fuse.Burn(Callback.UpdateView);
            protected override void OnShown() => Fuse.Burn(Callback.OnShown);
            protected override void OnHidden() => Fuse.Burn(Callback.OnHidden);

            protected override void Simulate(in Stick input, ref int state, Sim sim)
            {
                state++;
                sim.Motor.Step(FxVec3.Right);
                sim.Raise(new Boom());
                Fuse.Burn(Callback.Simulate);
            }
        }

        private sealed class FaultyBall : SimBehaviour<int>
        {
            public Fuse Fuse;

            protected override void OnContactEnter(in BodyContact contact, ref int state, Sim sim) =>
                Fuse.Burn(Callback.OnContactEnter);
            protected override void OnContactExit(in BodyContact contact, ref int state, Sim sim) =>
                Fuse.Burn(Callback.OnContactExit);
            protected override void OnJointBreak(in BrokenJoint joint, ref int state, Sim sim) =>
                Fuse.Burn(Callback.OnJointBreak);
            protected override void Subscribe(Subscriptions<int> signals) =>
                signals.On((in Boom boom, ref int state, Sim sim) => Fuse.Burn(Callback.OnSignal));
        }

        private sealed class FaultyRules : GameRules
        {
            public Fuse Fuse;

            protected override void OnStart(Sim sim) => Fuse.Burn(Callback.OnStart);
            protected override void OnLevelLoaded(Sim sim) => Fuse.Burn(Callback.OnLevelLoaded);
            protected override void OnPlayerJoined(PlayerId player, ReadOnlySpan<byte> payload, Sim sim) =>
                Fuse.Burn(Callback.OnPlayerJoined);
            protected override void OnPlayerReplaced(PlayerId player, ReadOnlySpan<byte> payload, Sim sim) =>
                Fuse.Burn(Callback.OnPlayerReplaced);
            protected override void OnPlayerLeft(PlayerId player, Sim sim) => Fuse.Burn(Callback.OnPlayerLeft);
            protected override void OnCommand(PlayerId player, ReadOnlySpan<byte> command, Sim sim) =>
                Fuse.Burn(Callback.OnCommand);
            protected override void HandleCommands(CommandHandlers commands) => commands.On<Boom>(OnBoom);

            private void OnBoom(PlayerId player, in Boom boom, Sim sim)
            {
                Fuse.Burn(Callback.OnTypedCommand);
                sim.Broadcast(boom);
            }
        }

        private sealed class FaultyMarkers : IProfileMarkers
        {
            public Fuse Fuse;

            public void Begin(int counter) => Fuse.Burn(Callback.BeginMarker);
            public void End(int counter) => Fuse.Burn(Callback.EndMarker);
        }

        private sealed class SpitefulException : Exception
        {
            public override string Message => throw new NotSupportedException();
        }

        [Test]
        private static void AnExceptionInAnyCallbackReachesTheGame()
        {
            PlayThroughEveryCallback(new Fuse());
            foreach (Callback callback in (Callback[])Enum.GetValues(typeof(Callback)))
            {
                // It runs no script of its own. VirtualMatchTests throws from it.
                if (callback == Callback.VirtualFrame) continue;
                // It runs in a load, and in no match. PatchTests throws from it.
                if (callback == Callback.Migrate) continue;
                string name = callback == Callback.OnTypedCommand ? "The command Boom"
                    : callback == Callback.OnSignal ? "FaultyBall.OnSignal(Boom)" : callback.ToString();
                var failure = Check.Throws<CallbackException>(
                    () => PlayThroughEveryCallback(new Fuse { Where = callback }),
                    $"{name} threw DivideByZeroException: planted", "Fix the callback");
                Check.True(failure.InnerException is DivideByZeroException);
            }
        }

        [Test]
        private static void AFailedCallbackHasNoEffectAndItsExceptionComesOnceOnEachMachine()
        {
            var fuse = new Fuse();
            using Game game = Stage.Players(new Faulty { Fuse = fuse }).Build();
            using var table = new Table { Failures = new List<CallbackException>() };
            Session server = table.Add(game, SessionMode.Server), client = table.Add(game, SessionMode.Client);
            int booms = 0;
            server.Listen((in Boom boom, in EventInfo info) => booms++);
            table.Run(90);
            ObjectId id = server.Verified.Single<Faulty>();
            (FxPose pose, int before, ulong tick) = (server.Verified.GetObject(id).Pose, booms, server.Verified.Tick);

            fuse.Where = Callback.Simulate;
            table.Run(300);
            Check.True(server.Verified.Tick >= tick + 299 && client.Verified.Tick > tick + 280);
            Check.Equal((pose, before, before), (server.Verified.GetObject(id).Pose, booms, server.Verified.GetState<int>(id)));
            List<CallbackException> traced = table.Failures.FindAll(failure => failure.InnerException != null);
            Check.True(traced.Count == 2 && table.Failures.Count <= 8 && table.Failures.Exists(it => it.Count > 100));
            Check.True(traced[0].Object == id && traced[0].Tick == tick + 1 && traced[0].Count == 1);
            Check.True(traced[0].InnerException is DivideByZeroException && traced[0].InnerException.StackTrace != null);
            Check.Equal(server.Verified.Tick - tick, server.Stats.FailedCallbacks);
        }

        [Test]
        private static void AnExceptionOnAPredictedTickIsNotReported()
        {
            var probe = new Probe();
            using Game game = Stage.Players(probe).Build();
            using var table = new Table();
            Session server = table.Add(game, SessionMode.Server);
            table.Add(game, SessionMode.Client);
            table.Run(90);
            int thrown = 0;
            for (int frame = 0; frame < 30; frame++)
            {
                ulong lastSealed = server.Verified.Tick + 2;
                probe.OnTick = sim => _ = sim.Tick > lastSealed ? throw new TimeoutException($"{++thrown}") : 0;
                table.Run(1);
            }
            Check.True(thrown > 0);
            table.CheckAgreement();
        }

        [Test]
        private static void WithNoListenerAFailureGoesToTheErrorStream()
        {
            using Game game = Stage.Players(new Faulty { Fuse = new Fuse { Where = Callback.OnCreate } }).Build();
            using var session = new Session(game);
            (TextWriter console, StringWriter log) = (Console.Error, new StringWriter());
            Console.SetError(log);
            try
            {
                for (ulong frame = 0; frame < 5; frame++) session.Update(frame * Stage.FrameUs);
            }
            finally
            {
                Console.SetError(console);
            }
            Check.True(log.ToString().Contains("System.DivideByZeroException: planted"), log.ToString());
            Check.True(session.TryPollNotice(out Notice notice) && notice.Kind == NoticeKind.CallbackFailed);
        }

        [Test]
        private static void ATestCanStopAtTheFirstFailure()
        {
            SessionSettings settings = SessionSettings.Default;
            settings.StopOnFailure = true;
            using Game game = Stage.Players(new Faulty { Fuse = new Fuse { Where = Callback.Simulate } }).Build();
            using var session = new Session(game, new SessionOptions { Settings = settings });
            session.Update(0);
            var failure = Check.Throws<CallbackException>(() => session.Update(100_000), "Faulty.Simulate", "undone");
            Check.True(failure.InnerException is DivideByZeroException);
            Check.Equal(DisconnectCause.Failed, session.CloseReason.Cause);
        }

        [Test]
        private static void AWorldCanSkipWhatFailsWithTheMoveThatItHadPutOff()
        {
            var probe = new Probe();
            using Game game = Stage.Players(probe).Build();
            using World world = Stage.Joined(game), twin = Stage.Joined(game);
            using var input = new TickInput(game);
            probe.OnTick = sim => throw new TimeoutException();
            twin.Step(input, OnFailure.Skip);
            probe.OnTick = sim =>
            {
                sim.Character.Move(FxVec3.Right);
                throw new TimeoutException(new string('é', 2000));
            };
            world.Step(input, OnFailure.Skip);
            Check.True(world.State.Tick == 2 && world.State.Hash == twin.State.Hash);
            var failures = new List<CallbackException>();
            Check.True(world.GetFailures(failures) == 1 && failures[0].InnerException is TimeoutException);
            Check.Equal(0, world.State.GetState<int>(failures[0].Object));
        }

        [Test]
        private static void AStepIsUndoneByTheRuntimesOwnExceptionsAndOnesThatCannotBeDescribed()
        {
            var probe = new Probe();
            using Game game = Stage.Players(probe).Build();
            using World world = Stage.Joined(game);
            probe.OnTick = sim => _ = ((int[])null).Length;
            Check.Throws<CallbackException>(() => Stage.Step(world, game),
                "Probe.Simulate threw NullReferenceException");
            probe.OnTick = sim => throw new SpitefulException();
            Check.Equal(Status.CallbackFailed, Check.Throws<LockstrideException>(() => Stage.Step(world, game)).Status);
            probe.OnTick = sim => sim.Raise(new Boom());
            Check.Throws<CallbackException>(() => Stage.Step(world, game), "[Raises(typeof(Boom))]");
            probe.OnTick = sim => sim.State<int>(new ObjectId { raw = 5 })++;
            Check.Throws<CallbackException>(() => Stage.Step(world, game), "no object", "Exists");
            Check.Equal(1ul, world.State.Tick);
        }

        [Test]
        private static void UseAfterDisposeThrows()
        {
            Game game = Stage.Players(new Probe()).Build();
            var session = new Session(game);
            (World world, Shape shape, LevelBuilder builder) = (new World(game), Shape.Sphere(1), new LevelBuilder());
            (Snapshot snapshot, Level level) = (new Snapshot(world.State), builder.Build());
            IDisposable[] someTwice = { game, session, world, shape, snapshot, level, session, game };
            foreach (IDisposable each in someTwice) each.Dispose();

            Check.Throws<ObjectDisposedException>(() => session.Update(0), "This Session has been disposed",
                "Make a new one");
            Check.Throws<ObjectDisposedException>(() => _ = session.Predicted.Tick, "Session");
            Check.Throws<ObjectDisposedException>(() => session.Space.CastRay(FxVec3.Up, FxVec3.Down, 5, out _),
                "Session");
            Check.Throws<ObjectDisposedException>(() => _ = session.View.Shown.Length, "Session");
            Check.Throws<ObjectDisposedException>(() => _ = world.State.Hash, "World");
            Check.Throws<ObjectDisposedException>(() => new World(snapshot), "Snapshot");
            Check.Throws<ObjectDisposedException>(() => new Session(game), "Game");
            Check.Throws<ObjectDisposedException>(() => builder.Add(shape, FxPose.Identity), "Shape");
            Check.Throws<ObjectDisposedException>(() => level.ToBytes(), "Level");
        }

        [Test]
        private static void WhatIsInUseOutlivesItsGameAndTheGarbageCollector()
        {
            Game game = Stage.Players(new Probe { OnTick = sim => GC.Collect() }).Build();
            var session = new Session(game);
            StateReader orphan = Stage.Joined(game).State;
            for (int index = 0; index < 20; index++) _ = new Session(game);
            game.Dispose();
            for (ulong frame = 0; frame < 5; frame++)
            {
                session.Update(frame * Stage.FrameUs);
                GC.WaitForPendingFinalizers();
            }
            Check.True(session.Predicted.Tick == 4 && orphan.Tick == 1);
        }

        [Test]
        private static void ACallbackCannotPullItsOwnSessionAway()
        {
            var probe = new Probe();
            using var table = new Table();
            Session session = table.Add(Stage.Players(probe).Build(), SessionMode.Offline);
            table.Run(3);
            probe.OnTick = sim => session.Dispose();
            Check.Throws<CallbackException>(() => table.Run(1), "after Update has returned");
            probe.OnTick = sim => session.Update(0);
            Check.Throws<CallbackException>(() => table.Run(1), "inside its own update");
            probe.OnTick = sim => _ = session.Predicted.Tick;
            Check.Throws<CallbackException>(() => table.Run(1), "LKS_BUSY");

            using World world = Stage.Joined(session.Game);
            probe.OnTick = sim => world.Dispose();
            Check.Throws<CallbackException>(() => Stage.Step(world, session.Game), "This World is in use");
            probe.OnTick = null;
            table.Run(1);
            Stage.Step(world, session.Game);
        }

        [Test]
        private static void ASimIsOfNoUseOutsideItsCallback()
        {
            Sim kept = null;
            Exception elsewhere = null;
            void UseOnAnotherThread()
            {
                try { kept.Delete(); } catch (Exception thrown) { elsewhere = thrown; }
            }
            using Game game = Stage.Players(new Probe
            {
                OnTick = sim =>
                {
                    kept = sim;
                    var thread = new Thread(UseOnAnotherThread);
                    thread.Start();
                    thread.Join();
                },
            }).Build();
            using World world = Stage.Joined(game);
            Stage.Step(world, game);

            Check.Equal(Status.WrongPhase, ((LockstrideException)elsewhere).Status);
            Check.Throws<InvalidOperationException>(() => kept.Character.Move(FxVec3.Up), "Do not keep it");
            Check.Throws<InvalidOperationException>(() => kept.Random.NextFx(), "Do not keep it");
            Check.Throws<InvalidOperationException>(() => kept.Single<Probe>(), "Do not keep it");
            Check.Throws<InvalidOperationException>(() => _ = kept.Tick, "Do not keep it");
        }

        [Test]
        private static void ASimIsOfNoUseInALaterCallback()
        {
            Sim kept = null;
            int refused = 0;
            using Game other = Stage.Players(new Probe()).Build();
            using World inner = Stage.Joined(other);
            using Game game = Stage.Players(new Probe
            {
                OnTick = sim =>
                {
                    if (kept == null)
                    {
                        kept = sim;
                        ObjectId id = sim.Id;
                        Stage.Step(inner, other, 2 * Handle.Turns);
                        Check.Equal(id, sim.Id);
                        return;
                    }
                    Check.Throws<InvalidOperationException>(() => kept.Delete(), "Do not keep it");
                    Check.Throws<InvalidOperationException>(() => _ = kept.Space, "Do not keep it");
                    Check.True(sim.Self.Exists);
                    refused++;
                },
            }).Build();
            using World world = Stage.Joined(game);
            Stage.Step(world, game, 1 + 2 * Handle.Turns);
            Check.Equal(2 * Handle.Turns, refused);
        }

        [Test]
        private static void AReaderIsOfNoUseInALaterCallback()
        {
            StateReader first = null;
            int refused = 0;
            void Look(StateReader state)
            {
                first ??= state;
                if (state.Tick < 3) return;
                Check.Throws<InvalidOperationException>(() => _ = first.Tick, "Do not keep it");
                refused++;
            }
            using Game game = Stage.Players(new Probe()).Build();
            using var table = new Table();
            table.Add(game, SessionMode.Offline, new SessionOptions { OnVerifiedTick = Look });
            table.Run(3 * Handle.Turns);
            Check.True(refused > 2 * Handle.Turns);
        }

        [Test]
        private static void BadArgumentsAreNamed()
        {
            using Game game = new GameBuilder().Build();
            CharacterSettings thin = CharacterSettings.Default;
            thin.Radius = 0;
            Check.Throws<LockstrideException>(() => new Character(1, FxVec3.Zero, thin), "radius");
            Check.Throws<ArgumentException>(() => new Motor(new MotorSettings { Speed = 3 }), "MotorSettings.Default");
            Check.Throws<ArgumentException>(() => new Session(game, new SessionOptions { Mode = SessionMode.Host }),
                "Transport");
            Check.Throws<ArgumentException>(() => new Session(game, new SessionOptions { Ticket = new byte[3] }),
                "16 bytes");
            Check.Throws<ArgumentException>(() => new Prefab("a\0b"), "zero character");
            Check.Throws<ArgumentNullException>(() => new World((Game)null), "game");
            Check.Throws<LockstrideException>(() => new GameBuilder { TickRate = -1 }.Build(), "tick rate");
            Check.Throws<LockstrideException>(() => Shape.Mesh(new FxVec3[3], new[] { 0, 1, -1 }));
            Check.Equal(Status.BadData, Check.Throws<LockstrideException>(() => Level.FromBytes(new byte[9])).Status);
            Check.Equal(Status.BadData,
                Check.Throws<LockstrideException>(() => Snapshot.FromBytes(game, default)).Status);
        }

        private static void PlayThroughEveryCallback(Fuse fuse)
        {
            using LevelBuilder level = Stage.Floor();
            level.AddPlacement("Zone", Stage.At(2, 1, 0));
            ObjectId ball = ObjectId.OfPlacement(level.AddPlacement("Ball", Stage.At(0, 2, -9)));
            level.AddJoint(new JointSettings(JointKind.Fixed, ball) { BreakForce = 1 });
            BodySettings bouncy = BodySettings.Default;
            bouncy.Restitution = 0.8m;
            var player = new Prefab("Player") { Character = CharacterSettings.Default, Motor = MotorSettings.Default };
            var zone = new Prefab("Zone") { Trigger = new MovingCollider(Shape.Box(FxVec3.One), isTrigger: true) };
            using Game game = new GameBuilder()
                .AddLevel(level.Build()).AddPrefab(player.With(new Faulty { Fuse = fuse })).AddPrefab(zone)
                .AddPrefab(new Prefab("Ball") { Body = bouncy }.With(new FaultyBall { Fuse = fuse }))
                .AddPlayerSpawner(player.Id, Stage.At(0, 0.02m, 0), Stage.At(0, 0.02m, 5))
                .AddRules(new FaultyRules { Fuse = fuse })
                .Build();
            using var table = new Table();
            Session host = table.Add(game, SessionMode.Host, new SessionOptions
            {
                Admit = applicant => fuse.Burn(Callback.Admit),
                FilterMessage = (message, state) =>
                {
                    fuse.Burn(Callback.FilterMessage);
                    return true;
                },
                OnVerifiedTick = state => fuse.Burn(Callback.OnVerifiedTick),
            });
            host.SetClock(() =>
            {
                fuse.Burn(Callback.ReadClock);
                return 0;
            });
            host.SetProfiling(true);
            host.SetMarkers(new FaultyMarkers { Fuse = fuse });
            Session client = table.Add(game, SessionMode.Client);
            host.SendCommand(host.LocalPlayer, new byte[1]);
            host.Send(host.LocalPlayer, new Boom());
            client.SendMessage(PlayerId.None, Recipients.All, new byte[1]);
            table.Run(90);
            host.OpenSeat(host.AddBot());
            table.Run(2);
            host.AddPlayer();
            client.Close();
            table.Run(30);
        }
    }
}
