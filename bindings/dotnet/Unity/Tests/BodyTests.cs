using System.Linq;
using Lockstride.Testing;
using UnityEngine;
using static Lockstride.UnityTests.Project;
using static Lockstride.UnityTests.SampleTests;

namespace Lockstride.UnityTests
{
    internal static class BodyTests
    {
        [Test]
        private static void BodiesTakeTheirShapesFromTheirScaledColliders() => Run(project =>
        {
            Arena();
            Body<BoxCollider>("Crate", 0).transform.localScale = new Vector3(3, -2, 3);
            Body<SphereCollider>("Ball", 5).transform.localScale = new Vector3(1, 1, 3);
            Body<CapsuleCollider>("Barrel", 10).With(body =>
                (body.GetComponent<CapsuleCollider>().height, body.transform.localScale, body.locks) =
                    (2, new Vector3(1, 2, 1), BodyLocks.TurnX | BodyLocks.TurnZ));
            Machine machine = project.Play();
            project.Wait(2);
            Vector3[] places = machine.Visible<LockstrideBody>().Select(body => body.transform.position).ToArray();
            Near(new Vector3(0, 1, 0), places[0]);
            Near(new Vector3(5, 1.5f, 0), places[1]);
            Near(new Vector3(10, 2, 0), places[2]);
        });

        [Test]
        private static void ChildCollidersMakeACompoundAndAConvexMeshAHull() => Run(project =>
        {
            Arena();
            Transform bench = Add<LockstrideBody>("Bench", 0, 3).transform;
            foreach (float x in new[] { -1f, 1f })
            {
                Transform leg = Add<BoxCollider>("Leg").transform;
                leg.SetParent(bench, false);
                leg.localPosition = new Vector3(x, -1, 0);
            }
            bench.localScale = new Vector3(1, 2, 1);
            Rock("Rock", 5);
            Body<BoxCollider>("Crate", 10).GetComponent<BoxCollider>().center = new Vector3(0, -1, 0);
            Body<CapsuleCollider>("Log", 15).GetComponent<CapsuleCollider>()
                .With(capsule => (capsule.height, capsule.direction) = (3, 0));
            Machine machine = project.Play();
            project.Wait(2);
            Vector3 PlaceOf(string name) =>
                machine.Visible<LockstrideBody>().Single(body => body.name == name).transform.position;
            Near(new Vector3(0, 3, 0), PlaceOf("Bench"));
            Near(new Vector3(5, 1, 0), PlaceOf("Rock"));
            Near(new Vector3(10, 1.5f, 0), PlaceOf("Crate"));
            Near(new Vector3(15, 0.5f, 0), PlaceOf("Log"));
        });

        [Test]
        private static void TheViewFollowsABodysScaleAndTheCentreOfMassCanBeGiven() => Run(project =>
        {
            Arena();
            LockstrideBody crate = Body<BoxCollider>("Crate", 0);
            (crate.automaticCenterOfMass, crate.centerOfMass) = (false, FxVec3.Down / 4);
            crate.transform.localScale = new Vector3(2, 1, 1);
            crate.gameObject.AddComponent<Swells>();
            Machine machine = project.Play();
            project.Wait(2);
            Swells shown = machine.Visible<Swells>().Single();
            Near(new Vector3(4, 2, 2), shown.transform.localScale);
            Near(Vector3.up, shown.transform.position);
            Near(Vector3.up * 0.5f, machine.Session.Verified.GetState<FxVec3>(shown.View.Id).ToVector3());
        });

        [Test]
        private static void APlayerPushesACrateThatFeelsItOnEveryMachine() => Run(project =>
        {
            Arena(Prefab(Add<Walker>("Walker")));
            for (int i = 0; i < 3; i++) Add<LockstrideSpawnPoint>("Point", x: 4 * i, z: -3);
            for (int i = 0; i < 3; i++)
            {
                Body<BoxCollider>("Crate", 4 * i).With(body => body.mass = 20).gameObject.AddComponent<Feels>();
            }
            project.Save();
            Machine[] machines = project.PlayThree();
            machines[1].Stick = (0, 1);
            project.Wait(1.5);
            machines[1].Stick = (0, 0);
            project.Wait(2);
            foreach (Machine machine in machines)
            {
                Feels pushed = machine.Visible<Feels>().Single(crate => crate.transform.position.z > 1);
                Touches touches = machine.Session.Verified.GetState<Touches>(pushed.View.Id);
                Check.Equal((machines[1].Own.Id, machines[1].Own.Id), (touches.Met, touches.Left));
            }
            project.CheckAgreement();
        });

        [Test]
        private static void ATetherHoldsABodyAgainstTheManagersGravity() => Run(project =>
        {
            Arena().gravity = new FxVec3(10, 0, 0);
            Body<SphereCollider>("Kite", 0).gameObject.AddComponent<Tied>();
            Machine machine = project.Play();
            project.Wait(2);
            Near(new Vector3(2, 3, 0), machine.Visible<Tied>().Single().transform.position);
        });

        [Test]
        private static void ABodyOfNoUsableShapeIsNamed()
        {
            BakeTests.Refuses(() => Add<LockstrideBody>("Ghost"), "'Ghost'", "has no shape");
            BakeTests.Refuses(() => Rock("Rock", 0).With(mesh => mesh.convex = false), "'Rock'", "unless Convex is on");
            BakeTests.Refuses(
                () => Rock("Cliff", 0).GetComponent<LockstrideBody>().With(body => body.transform.localScale = Vector3.one * 50),
                "'Cliff'", "40 m across");
            BakeTests.Refuses(
                () => Body<BoxCollider>("Door", 0).gameObject.AddComponent<LockstrideCollider>(), "'Door'", "only one");
        }

        private static LockstrideBody Body<T>(string name, float x) where T : Collider =>
            Add<T>(name, x, 3).gameObject.AddComponent<LockstrideBody>();

        /// <summary>A pyramid whose base is 1 m below its origin.</summary>
        private static MeshCollider Rock(string name, float x)
        {
            Vector3[] points =
            {
                new Vector3(-1, -1, -1), new Vector3(1, -1, -1), new Vector3(1, -1, 1), new Vector3(-1, -1, 1), Vector3.up,
            };
            var mesh = new Mesh { Vertices = points, SubMeshes = new[] { (MeshTopology.Triangles, new[] { 0, 1, 2 }) } };
            return Body<MeshCollider>(name, x).GetComponent<MeshCollider>()
                .With(hull => (hull.convex, hull.sharedMesh) = (true, mesh));
        }

        private sealed class Swells : Predicted<FxVec3>
        {
            protected override void OnCreate(ref FxVec3 centre, Sim sim) => sim.Body.SetScale(FxVec3.One * 2);
            protected override void Simulate(ref FxVec3 centre, Sim sim) => centre = sim.Body.CentreOfMass;
        }

        private struct Touches
        {
            public ObjectId Met, Left;
        }

        private sealed class Feels : Predicted<Touches>
        {
            protected override void OnContactEnter(in BodyContact contact, ref Touches state, Sim sim)
            {
                if (!contact.Other.IsNone) state.Met = contact.Other;
            }

            protected override void OnContactExit(in BodyContact contact, ref Touches state, Sim sim)
            {
                if (!contact.Other.IsNone) state.Left = contact.Other;
            }
        }

        [RequireComponent(typeof(LockstrideTether))]
        private sealed class Tied : Predicted<byte>
        {
            protected override void OnCreate(ref byte state, Sim sim) =>
                sim.Self.SetTether(Tether.Rope(TetherAnchor.On(sim.Id), TetherAnchor.At(sim.Position), 2));
        }
    }
}
