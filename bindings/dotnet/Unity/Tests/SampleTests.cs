using System;
using System.Collections.Generic;
using System.Linq;
using Lockstride.Samples;
using Lockstride.Testing;
using UnityEngine;

namespace Lockstride.UnityTests
{
    /// <summary>
    /// Each sample as a user meets it: its menu item, then Play, with a host and two clients on a lossy link.
    /// </summary>
    internal static class SampleTests
    {
        internal static void Near(Vector3 expected, Vector3 actual, float within = 0.03f) =>
            Check.True((expected - actual).magnitude <= within, $"expected {expected}, found {actual}");

        [Test]
        private static void ThePlayableScenePlaysAtOnce() => Project.Run(project =>
        {
            Project.Menu("Set Up Playable Scene");
            Machine machine = project.Play();
            project.Wait(0.5);
            Check.True(machine.Visible<LockstrideSpawnPoint>().Any(point => (point.transform.position - machine.Own.transform.position).magnitude < 0.03),
                "the player should stand on a spawn point");
            machine.Stick = (0, -1);
            project.Wait(5);
            Check.True(Math.Abs(machine.Own.transform.position.z + 14.48) < 0.01,
                "it should have stopped at the south wall");
        });

        [Test]
        private static void SettingUpAgainOverwritesNothing() => Project.Run(project =>
        {
            Project.Menu("Set Up Walker Sample");
            Project.Menu("Set Up Walker Sample");
            Check.Equal(8, UnityEditor.AssetDatabase.Assets.Count);
            Check.Equal(4,
                UnityEditor.AssetDatabase.Assets.Keys.Count(
                path => path.StartsWith("Assets/Lockstride Walker 1/", StringComparison.Ordinal)));
        });

        [Test]
        private static void WalkersAgree() => Project.Run(project =>
        {
            Project.Menu("Set Up Walker Sample");
            Machine[] machines = project.PlayThree();
            Vector3[] starts = machines.Select(machine => machine.Own.Graphics.position).ToArray();
            Check.Equal(3, starts.Distinct().Count());

            // Each walks away from the middle, at 5 m/s for a second, and one jumps.
            foreach ((Machine machine, Vector3 start) in machines.Zip(starts, ValueTuple.Create))
            {
                machine.Stick = (start.x / 4, start.z / 4);
            }
            machines[1].Tap(KeyCode.Space);
            project.Wait(0.1);
            Check.True(machines[1].Own.Graphics.position.y > 1.2,
                "a client's own jump should show before the host can have answered");
            float highest = 0;
            project.Wait(0.9, () => highest = Math.Max(highest, machines[0].Sees(machines[1].Own.Id).y - starts[1].y));
            Check.True(highest > 0.9 && highest < 1.05, $"the host saw a jump of {highest} m");
            foreach (Machine machine in machines) machine.Stick = (0, 0);
            project.Wait(1);

            foreach ((Machine machine, Vector3 start) in machines.Zip(starts, ValueTuple.Create))
            {
                Near(Vector3.Scale(start, new Vector3(9 / 4f, 1, 9 / 4f)), machine.Own.Graphics.position, 0.3f);
                foreach (Machine other in machines)
                {
                    Near(machine.Own.Graphics.position, other.Sees(machine.Own.Id), 0.001f);
                }
            }
            Wander(project, KeyCode.Space);
            project.CheckAgreement();
        });

        [Test]
        private static void DashersAgree() => Project.Run(project =>
        {
            Project.Menu("Set Up Dash Sample");
            Machine[] machines = project.PlayThree();
            Machine dasher = machines[1];
            ObjectId id = dasher.Own.Id;
            Fx SpeedOnHost()
            {
                FxVec3 velocity = machines[0].Session.Verified.GetMotor(id).Status.Velocity;
                return new FxVec3(velocity.x, 0, velocity.z).Magnitude;
            }

            Vector3 start = dasher.Own.transform.position;
            dasher.Stick = (start.x > 1 ? 1 : -1, start.z > 1 ? 1 : -1);
            project.Wait(0.5);
            Check.True(Fx.Abs(SpeedOnHost() - 5) < 0.01m,
                $"a diagonal should be sanitised to 5 m/s, not {SpeedOnHost()}");

            dasher.Stick = (-dasher.Stick.X, -dasher.Stick.Z);
            dasher.Held.Add(KeyCode.LeftShift);
            Fx fastest = 0;
            project.Wait(0.5, () => fastest = Fx.Max(fastest, SpeedOnHost()));
            Check.True(fastest > 10 && fastest < 18,
                $"one dash should add up to 12 m/s, but the fastest was {fastest}");

            // Shift is still down when the client freezes, just before its cooldown ends. The stand-ins walk on, but do not dash.
            project.WaitUntil(() => dasher.Session.Predicted.GetState<DashState>(id).Cooldown < 0.08m, "the cooldown");
            project.Machines.Remove(dasher);
            project.WaitUntil(
                () => machines[0].Session.Verified.GetState<DashState>(id).Cooldown == 0, "a tick without a dash");
            Check.True(SpeedOnHost() > 4,
                $"the stand-in should walk on, but is at {machines[0].Sees(id)} with a speed of {SpeedOnHost()}");
            project.Wait(0.3);
            Check.Equal(Fx.Zero, machines[0].Session.Verified.GetState<DashState>(id).Cooldown);
            project.Machines.Add(dasher);

            Wander(project, KeyCode.Space);
            project.CheckAgreement();
        });

        [Test]
        private static void ShootersAgree() => Project.Run(project =>
        {
            Project.Menu("Set Up Projectile Sample");
            var heard = new Dictionary<Machine, List<(ProjectileHit Hit, EventInfo Info)>>();
            Machine[] machines = project.PlayThree(machine =>
            {
                heard[machine] = new List<(ProjectileHit, EventInfo)>();
                machine.Manager.Started += session =>
                    session.Listen((in ProjectileHit hit, in EventInfo info) => heard[machine].Add((hit, info)));
            });
            // Spawn points face the middle, and two of the three players are opposite each other.
            Vector3 Place(Machine machine) => machine.Own.transform.position;
            bool AreOpposite(Machine a, Machine b) => (Place(a) + Place(b)).magnitude < 1;
            Machine shooter = machines.Skip(1).First(a => machines.Any(b => AreOpposite(a, b)));
            Machine target = machines.Single(other => AreOpposite(shooter, other));
            Vector3 before = Place(target);

            shooter.Tap(KeyCode.F);
            project.Wait(0.05);
            Check.Equal(1, shooter.Visible<Projectile>().Length);
            Check.Equal(0, machines[0].Visible<Projectile>().Length);
            var flinched = new HashSet<Machine>();
            project.Wait(2, () => flinched.UnionWith(machines.Where(machine =>
                machine.Manager.TryGetView(target.Own.Id, out LockstrideView view) && view.Graphics.localScale.y < 1)));

            Check.Equal(3, flinched.Count);
            Check.True(Place(target).magnitude > before.magnitude + 3,
                $"the target went from {before} to {Place(target)}");
            foreach (Machine machine in machines)
            {
                Check.Equal(1, heard[machine].Count(news => news.Info.IsFirst));
                (ProjectileHit hit, EventInfo last) = heard[machine].Last();
                Check.Equal((shooter.Own.Id, target.Own.Id, EventStatus.Confirmed),
                    (hit.Shooter, hit.Target, last.Status));
                Check.Equal(1, machine.Session.Verified.GetState<ShootState>(target.Own.Id).HitsTaken);
                Check.Equal(0, machine.Visible<Projectile>().Length);
            }
            Check.Equal(EventStatus.Predicted, heard[shooter][0].Info.Status);

            Wander(project, KeyCode.F);
            project.Wait(2.5);
            Check.True(machines.All(machine => machine.Visible<Projectile>().Length == 0),
                "every projectile should have deleted itself");
            int instances = Project.All<Projectile>(shooter.Scene).Length;
            Check.True(instances > 2 && instances < 16,
                $"some 40 shots should share a few pooled instances, not {instances}");
            project.CheckAgreement();
        });

        /// <summary>Both strafe, and the shooter steers the mouse by nothing but the transforms that it draws.</summary>
        [Test]
        private static void RiflemenHitTheHeadThatTheyDraw() => Project.Run(project =>
        {
            Project.Menu("Set Up Hitscan Sample");
            Machine[] machines = project.PlayThree();
            (Machine host, Machine shooter, Machine target) = (machines[0], machines[1], machines[2]);
            var shots = new List<RifleShot>();
            host.Session.Listen((in RifleShot shot, in EventInfo info) => shots.Add(shot));
            Transform Part(Machine machine, Machine of, string name) => machine.Visible<Transform>()
                .SingleOrDefault(part => part.name == name && part.IsChildOf(ViewOn(machine, of).transform));
            Transform camera = shooter.Visible<Camera>().Single().transform, head = Part(shooter, target, "Head");

            // The pointer starts over the overlay, where a shot would stop the match were the cursor not locked.
            foreach (Machine machine in machines) machine.Held.Add(KeyCode.Mouse1);
            var tracedOn = new HashSet<Machine>();
            for (int frame = 1; frame < 12 * 60 + 50; frame++)
            {
                (target.Stick, shooter.Stick) = ((frame / 23 % 2 * 2 - 1, 0), (frame / 37 % 2 * 2 - 1, 0));
                // Every third shot passes 5 cm over the head.
                Vector3 point = head.position + Vector3.up * (frame / 60 % 3 == 0 ? 0.25f : 0);
                shooter.Devices.MouseDelta = MouseToward(point - camera.position, camera.rotation * Vector3.forward);
                if (frame % 60 == 0) shooter.Tap(KeyCode.Mouse0);
                project.Wait(0);
                tracedOn.UnionWith(machines.Where(machine => frame < 120 && Part(machine, shooter, "Tracer") != null));
            }
            Check.Equal("HH-HH-HH-HH-", string.Concat(shots.Select(
                shot => shot.Target != target.Own.Id ? '-' : shot.IsHeadShot ? 'H' : 'B')));
            Check.Equal((4, 3), (host.Session.Verified.GetState<RifleState>(shooter.Own.Id).Kills, tracedOn.Count));

            shooter.Devices.MouseDelta = new Vector2(100, 200);
            project.Wait(1);
            Vector3 aim = camera.rotation * Vector3.forward;
            Check.True(aim.y > 0.4, $"the mouse should have raised the aim to 30 degrees, not to {aim}");
            Near(aim, Part(target, shooter, "Head").rotation * Vector3.forward, 0.001f);

            Wander(project, KeyCode.Mouse0);
            project.CheckAgreement();
        });

        [Test]
        private static void ASteadyFrameOfAReleaseBuildAllocatesNothing() => Project.Run(project =>
        {
            Debug.isDebugBuild = false;
            Project.Menu("Set Up Projectile Sample");
            Machine client = project.PlayThree()[1];
            Wander(project, KeyCode.F);
            // The stand-in's player loop allocates, so the client's manager is updated without it.
            var update = (Action)Delegate.CreateDelegate(typeof(Action), client.Manager, "Update");
            foreach (Machine machine in project.Machines) machine.Stick = (0, 0);
            project.Wait(2.5);
            project.Machines.Remove(client);
            (long bytes, ulong rollbacks) = (0, client.Session.Stats.Rollbacks);
            for (int frame = 0; frame < 150; frame++)
            {
                project.Machines[0].Stick = (frame / 10 % 2 - 0.5f, 0);
                project.Wait(0);
                long before = GC.GetAllocatedBytesForCurrentThread();
                update();
                bytes += GC.GetAllocatedBytesForCurrentThread() - before;
            }
            Check.True(client.Session.Stats.Rollbacks > rollbacks + 5, "the frames should have had rollbacks");
            Check.Equal(0, bytes);
        });

        /// <summary>
        /// Six seconds in which everybody keeps changing their mind, so that predictions keep failing.
        /// </summary>
        internal static void Wander(Project project, KeyCode key)
        {
            var random = new System.Random(5);
            for (int turn = 0; turn < 30; turn++)
            {
                foreach (Machine machine in project.Machines)
                {
                    machine.Stick = (random.Next(-1, 2), random.Next(-1, 2));
                    if (random.Next(2) == 0) machine.Tap(key);
                }
                project.Wait(0.2);
            }
        }

        private static LockstrideView ViewOn(Machine machine, Machine owner) =>
            machine.Visible<LockstrideView>().Single(view => view.Id == owner.Own.Id);

        /// <summary>The move of the mouse that turns a rifleman from one direction to another.</summary>
        private static Vector2 MouseToward(Vector3 wanted, Vector3 ahead)
        {
            const double PixelsPerRadian = 180 / Math.PI / 0.15;
            double right = Math.Atan2(wanted.x, wanted.z) - Math.Atan2(ahead.x, ahead.z);
            double up = Math.Asin(wanted.y / wanted.magnitude) - Math.Asin(ahead.y);
            return new Vector2((float)(right * PixelsPerRadian), (float)(up * PixelsPerRadian));
        }
    }
}
