using System.Collections.Generic;
using System.Linq;
using Lockstride.Testing;
using UnityEngine;
using static Lockstride.UnityTests.Project;

namespace Lockstride.UnityTests
{
    internal static class HitboxTests
    {
        private static LockstrideHitbox Under(Component parent, ulong tag, HitboxShape shape, float y)
        {
            var hitbox = Add<LockstrideHitbox>($"Hitbox {tag}");
            (hitbox.hitTag, hitbox.shape) = (tag, shape);
            hitbox.transform.SetParent(parent.transform, false);
            hitbox.transform.localPosition = new Vector3(0, y, 0);
            return hitbox;
        }

        private static List<Hitbox> HitboxesIn(Machine machine)
        {
            var hitboxes = new List<Hitbox>();
            ObjectId id = machine.Visible<LockstrideView>().Single(view => view.name == "Dummy").Id;
            machine.Manager.Session.Verified.GetHitboxes(id, hitboxes);
            return hitboxes;
        }

        [Test]
        private static void HitboxesAreBakedWithTheirObjectScaledAndInTheHierarchysOrder() => Run(project =>
        {
            Arena().maxRewindMilliseconds = 300;
            var dummy = Add<LockstrideView>("Dummy", 5, 0, 5);
            (dummy.transform.localScale, dummy.rewind) = (new Vector3(1, 2, 3), RewindMode.Predicted);
            LockstrideHitbox head = Under(dummy, 9, HitboxShape.Sphere, 2);
            head.gameObject.layer = 4;
            Under(head, 8, HitboxShape.Box, -1).center = FxVec3.Right;
            Under(dummy, 7, HitboxShape.Capsule, 0).height = 4;
            Under(dummy, 6, HitboxShape.Sphere, 0).gameObject.SetActive(false);
            project.Save();
            head.radius = 1;
            Machine machine = project.Play();
            project.Wait(0.2);

            List<Hitbox> baked = HitboxesIn(machine);
            Check.Equal("9 8 7", string.Join(" ", baked.Select(each => each.Surface.Tag)));
            Check.Equal((new FxVec3(5, 4, 5), (Fx)3, 4u),
                (baked[0].Pose.position, baked[0].Radius, baked[0].Surface.Layer));
            Check.Equal((new FxVec3(6, 2, 5), new FxVec3(1, 2, 3)), (baked[1].Pose.position, baked[1].BoxSize));
            Check.Equal(((Fx)1.5m, (Fx)8), (baked[2].Radius, baked[2].Height));
        });

        [Test]
        private static void AHitboxIsOutlinedAsItWillBeBaked() => Run(project =>
        {
            var dummy = Add<LockstrideView>("Dummy", 5, 0, 5);
            dummy.transform.localScale = new Vector3(1, 2, 4);
            EditorTests.Outlines(Under(dummy, 1, HitboxShape.Box, 1), new Vector3(4.5f, 1, 3), new Vector3(5.5f, 3, 7));
        });

        [Test]
        private static void AHitboxThatCannotTakeEffectIsNamed() => Run(project =>
        {
            Arena();
            var stray = Add<LockstrideHitbox>("Stray");
            project.Save();
            Check.True(Logged("Stray", "part of no object").Count > 0);
            stray.gameObject.AddComponent<LockstrideView>();
            stray.radius = 0;
            project.Save();
            Check.True(Logged("Stray", "no extent").Count > 0);
        });
    }
}
