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
            BakeTests.Refuses(() => Add<LockstrideBody>("Ghost"), "'Ghost'", "has 0");
            BakeTests.Refuses(() => Body<BoxCollider>("Table", 0).With(body => body.gameObject.AddComponent<BoxCollider>()), "'Table'", "has 2");
            BakeTests.Refuses(
                () => Body<MeshCollider>("Rock", 0).GetComponent<MeshCollider>(), "'Rock'", "cannot shape a body");
            BakeTests.Refuses(() => Body<BoxCollider>("Crate", 0).GetComponent<BoxCollider>().With(box => box.center = Vector3.up), "'Crate'", "centred");
            BakeTests.Refuses(
                () => Body<BoxCollider>("Door", 0).gameObject.AddComponent<LockstrideCollider>(), "'Door'", "only one");
        }

        private static LockstrideBody Body<T>(string name, float x) where T : Collider =>
            Add<T>(name, x, 3).gameObject.AddComponent<LockstrideBody>();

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
