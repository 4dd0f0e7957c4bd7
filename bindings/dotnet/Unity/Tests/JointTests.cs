using System.Linq;
using Lockstride.Editing;
using Lockstride.Testing;
using UnityEditor;
using UnityEngine;
using static Lockstride.UnityTests.Project;
using static Lockstride.UnityTests.SampleTests;

namespace Lockstride.UnityTests
{
    internal static class JointTests
    {
        [Test]
        private static void AScaledDoorTurnsAboutItsAnchorToItsLimit() => Run(project =>
        {
            Arena();
            var hinge = Body<BoxCollider>("Door", 1, 3).AddComponent<LockstrideHingeJoint>();
            hinge.transform.localScale = new Vector3(2, 2, 0.1f);
            (hinge.anchor, hinge.axis) = (FxVec3.Left / 2, FxVec3.Up);
            (hinge.useLimits, hinge.limits.max) = (true, 90);
            (hinge.useMotor, hinge.motor.targetVelocity, hinge.motor.force) = (true, 90, 50);
            Machine machine = project.Play();
            project.Wait(0.5);
            var shown = machine.Visible<LockstrideHingeJoint>().Single();
            Check.Near(1.571, machine.Session.Predicted.GetJointStatus(shown.Id).Speed, 0.02);
            project.Wait(1.5);
            Near(new Vector3(0, 3, -1), shown.transform.position);
        });

        [Test]
        private static void JointsBetweenAScenesObjectsAreBakedAndBreak() => Run(project =>
        {
            Arena();
            GameObject beam = Body<BoxCollider>("Beam", 0, 9), lamp = Body<SphereCollider>("Lamp", 0, 7);
            beam.AddComponent<LockstrideFixedJoint>();
            lamp.transform.SetParent(Add<LockstrideView>("Fitting").transform, false);
            lamp.AddComponent<Mourns>();
            var rope = lamp.AddComponent<LockstrideDistanceJoint>();
            (rope.connectedBody, rope.limits.max) = (beam.GetComponent<LockstrideView>(), 3);
            Machine machine = project.Play();
            project.Wait(2);
            Near(new Vector3(0, 6, 0), machine.Visible<Mourns>().Single().transform.position);

            EditorApplication.isPlaying = false;
            All<LockstrideDistanceJoint>(UnityEngine.SceneManagement.SceneManager.GetActiveScene())[0].breakForce = 5;
            machine = project.Play();
            project.Wait(3);
            Mourns fallen = machine.Visible<Mourns>().Single();
            Near(new Vector3(0, 0.5f, 0), fallen.transform.position);
            Check.Equal(1UL, machine.Session.Predicted.GetState<ulong>(fallen.View.Id));
        });

        [Test]
        private static void AHierarchyOfBodiesIsOneCarThatEachPlayerDrives() => Run(project =>
        {
            Arena(Car());
            for (int i = 0; i < 3; i++) Add<LockstrideSpawnPoint>("Point", x: 6 * i, y: 1);
            project.Save();
            Machine[] machines = project.PlayThree();
            machines[1].Stick = (0, 1);
            project.Wait(1.5);
            machines[1].Stick = (0, 0);
            project.Wait(2);
            ObjectId driven = machines[1].Own.Id;
            foreach (Machine machine in machines)
            {
                Check.Equal(12, machine.Visible<LockstrideWheelJoint>().Length);
                Driver car = machine.Visible<Driver>().Single(each => each.transform.position.z > 2);
                Check.Equal(driven, car.View.Id);
                for (int i = 0; i < 4; i++)
                {
                    ObjectId wheel = driven.Child($"Wheel {i}");
                    Check.Equal(wheel, car.wheels[i].GetComponent<LockstrideView>().Id);
                    Near(machine.Session.Predicted.GetObject(wheel).Pose.position.ToVector3(), machine.Sees(wheel));
                }
            }
            project.CheckAgreement();
        });

        [Test]
        private static void APooledHierarchyComesBackWhole() => Run(project =>
        {
            Arena();
            Add<Scrapyard>("Yard", y: 1).car = Car();
            Machine machine = project.Play();
            var counts = new System.Collections.Generic.List<int> { 0 };
            project.Wait(1, () =>
            {
                int count = machine.Visible<LockstrideWheelJoint>().Length;
                if (count != counts.Last()) counts.Add(count);
            });
            Check.Equal("0 4 3 0 4", string.Join(" ", counts));
            Check.Equal(1, machine.Process.Scenes.SelectMany(All<Driver>).Count(car => car.name.Contains("Clone")));
        });

        [Test]
        private static void AJointThatCannotBeUsedIsNamed()
        {
            BakeTests.Refuses(() => Body<BoxCollider>("Door", 0, 0).AddComponent<LockstrideHingeJoint>()
                .With(hinge => (hinge.useLimits, hinge.limits.min) = (true, 10)), "'Door'", "limits");
            BakeTests.Refuses(() => Body<BoxCollider>("Door", 0, 0).AddComponent<LockstrideFixedJoint>()
                .With(weld => weld.connectedBody = Prefab(Add<LockstrideView>("Frame"))), "'Frame'", "same scene");
            BakeTests.Refuses(() => Body<BoxCollider>("Door", 0, 0).AddComponent<LockstrideFixedJoint>()
                .With(weld => weld.connectedBody = weld.GetComponent<LockstrideView>()), "'Door'", "its own object");
        }

        [Test]
        private static void GizmosShowTheLimits() => Run(project =>
        {
            var hinge = Body<BoxCollider>("Door", 1, 0).AddComponent<LockstrideHingeJoint>();
            (hinge.anchor, hinge.axis, hinge.useLimits, hinge.limits.max) = (FxVec3.Left, FxVec3.Up, true, 90);
            var slider = Body<BoxCollider>("Lift", 5, 0).AddComponent<LockstrideSliderJoint>();
            (slider.useLimits, slider.limits.max) = (true, 4);
            var ball = Body<BoxCollider>("Lamp", 0, 5).AddComponent<LockstrideBallJoint>();
            (ball.useSwingLimit, ball.swingLimit) = (true, 90);
            foreach ((LockstrideJoint joint, Vector3 end) in new (LockstrideJoint, Vector3)[]
                { (hinge, new Vector3(0, 0, -0.3f)), (slider, new Vector3(9, 0, 0)), (ball, new Vector3(0, 5.3f, 0)) })
            {
                Gizmos.Points.Clear();
                JointGizmos.DrawJoint(joint, GizmoType.Selected);
                Check.True(Gizmos.Points.Any(point => (point - end).magnitude < 0.001f), $"no line ends at {end}");
            }
        });

        private static GameObject Body<T>(string name, float x, float y, float z = 0) where T : Collider =>
            Add<T>(name, x, y, z).gameObject.AddComponent<LockstrideBody>().gameObject;

        private static LockstrideView Car()
        {
            GameObject chassis = Body<BoxCollider>("Car", 0, 0);
            chassis.GetComponent<BoxCollider>().size = new Vector3(1.5f, 0.4f, 3);
            chassis.GetComponent<LockstrideBody>().mass = 20;
            var driver = chassis.AddComponent<Driver>();
            driver.wheels = Enumerable.Range(0, 4).Select(i =>
            {
                GameObject wheel = Body<SphereCollider>($"Wheel {i}", i % 2 * 2 - 1, -0.3f, i / 2 * 2 - 1);
                wheel.transform.SetParent(chassis.transform, false);
                return wheel.AddComponent<LockstrideWheelJoint>()
                    .With(joint => joint.connectedBody = chassis.GetComponent<LockstrideView>());
            }).ToArray();
            return Prefab(driver);
        }

        private sealed class Scrapyard : Predicted<ObjectId>
        {
            public LockstrideView car;

            protected override void Simulate(ref ObjectId state, Sim sim)
            {
                if (sim.Tick == 10 || sim.Tick == 40) state = sim.Create(car, sim.Pose);
                if (sim.Tick == 20) sim.Delete(state.Child("Wheel 2"));
                if (sim.Tick == 30) sim.Delete(state);
            }
        }

        private sealed class Mourns : Predicted<ulong>
        {
            protected override void OnJointBreak(in BrokenJoint joint, ref ulong state, Sim sim) => state = joint.Key;
        }
    }
}
