using System;
using Lockstride.Testing;
using UnityEngine;
using static Lockstride.UnityTests.Project;

namespace Lockstride.UnityTests
{
    /// <summary>Which objects ask to be detected by triggers.</summary>
    internal static class TriggerTests
    {
        private sealed class Rocket : Predicted<int>
        {
            protected override void Simulate(ref int gates, Sim sim) => sim.Position += FxVec3.Forward * 5;
            protected override void OnTriggerEntered(ObjectId other, ref int gates, Sim sim) => gates++;
        }

        /// <summary>Adds a component as the Add Component menu does.</summary>
        private static void Added<T>(GameObject holder) where T : Component => holder.AddComponent<T>();

        /// <summary>As loading does with a component that was saved without the field: it gets no Reset.</summary>
        private static void Saved<T>(GameObject holder) where T : Component
        {
            if (!holder.TryGetComponent(out LockstrideView _)) holder.AddComponent<LockstrideView>();
            holder.Attach(typeof(T));
        }

        private static void Fly(int wanted, Action<GameObject> collider, Action<GameObject> trigger) => Run(project =>
        {
            Arena();
            Saved<LockstrideTrigger>(Add<BoxCollider>("Gate", y: 5, z: 12)
                .With(box => (box.isTrigger, box.size) = (true, new Vector3(2, 2, 0.01f))).gameObject);
            GameObject rocket = Add<Rocket>("Rocket", y: 5).gameObject;
            if (collider != null) rocket.AddComponent<SphereCollider>();
            if (trigger != null) rocket.AddComponent<SphereCollider>().isTrigger = true;
            collider?.Invoke(rocket);
            trigger?.Invoke(rocket);
            project.Save();
            Machine machine = project.Play();
            project.Wait(0.2);
            StateReader state = machine.Session.Verified;
            Check.Equal(wanted, state.GetState<int>(state.Single<Rocket>()));
        });

        [Test]
        private static void ANewComponentAsks()
        {
            Fly(1, Added<LockstrideCollider>, null);
            Fly(1, null, Added<LockstrideTrigger>);
        }

        [Test]
        private static void OneThatWasSavedWithoutTheFieldDoesNot()
        {
            Fly(0, Saved<LockstrideCollider>, null);
            Fly(0, null, Saved<LockstrideTrigger>);
        }

        [Test]
        private static void OfAColliderAndATriggerTheColliderDecides()
        {
            Fly(0, Saved<LockstrideCollider>, Added<LockstrideTrigger>);
            Fly(1, Added<LockstrideCollider>, Saved<LockstrideTrigger>);
        }
    }
}
