using System;
using Lockstride.Testing;

namespace Lockstride.Tests
{
    /// <summary>The functions that the library computes get the right arguments, in the right order and unit.</summary>
    internal static class MathTests
    {
        private const double Close = 1e-6;

        [Test]
        private static void FunctionsMatchThoseOfDoubles()
        {
            Fx x = 0.6m;
            (Fx, double)[] pairs =
            {
                (Fx.Pi, Math.PI), (Fx.Exp(x), Math.Exp(0.6)), (Fx.Log(x), Math.Log(0.6)),
                (Fx.Log2(8), 3), (Fx.Pow(2, 5), 32),
                (Fx.Sin(x), Math.Sin(0.6)), (Fx.Cos(x), Math.Cos(0.6)), (Fx.Tan(x), Math.Tan(0.6)),
                (Fx.Asin(x), Math.Asin(0.6)), (Fx.Acos(x), Math.Acos(0.6)), (Fx.Atan(x), Math.Atan(0.6)),
                (Fx.Atan2(1, 2), Math.Atan2(1, 2)), (Fx.Atan2Degrees(1, 0), 90), (Fx.SinDegrees(30), 0.5),
                (Fx.CosDegrees(60), 0.5), (Fx.TanDegrees(45), 1),
                (Fx.ToRadians(180), Math.PI), (Fx.ToDegrees(Fx.Pi), 180),
            };
            foreach ((Fx actual, double expected) in pairs) Check.Near(expected, actual, Close);
        }

        [Test]
        private static void VectorsAndRotationsFollowUnity()
        {
            FxVec3 slope = new FxVec3(3, 4, 0), right = FxVec3.Right, forward = FxVec3.Forward;
            FxQuat quarter = FxQuat.AngleAxis(90, FxVec3.Up), none = FxQuat.Identity;
            Fx halfPi = Fx.Pi / 2;
            Check.Near(new FxVec3(0.6m, 0.8m, 0), slope.Normalized, Close);
            Check.Near(new FxVec3(6, 8, 0), slope.WithMagnitude(10), Close);
            Check.Near(new FxVec3(0, 4, 0), FxVec3.Project(slope, FxVec3.Down), Close);
            Check.Near(new FxVec3(3, 0, 0), FxVec3.ProjectOnPlane(slope, FxVec3.Up), Close);
            Check.Near(new FxVec3(-3, 4, 0), FxVec3.Reflect(slope, FxVec3.Left), Close);
            Check.Near(new FxVec3(2.4m, 3.2m, 0), FxVec3.MoveTowards(slope, FxVec3.Zero, 1), Close);
            Check.Near(right, FxVec3.RotateTowards(forward, new FxVec3(1, 0, -1), halfPi), Close);
            Check.Near(180, FxVec3.Angle(forward, FxVec3.Back), Close);
            Check.Near(Math.PI / 2, FxVec3.AngleRadians(forward, right), Close);

            FxQuat half = FxQuat.FromYawDegrees(160), back = FxQuat.FromYawDegrees(20);
            FxQuat[] quarters =
            {
                quarter, FxQuat.AngleAxisRadians(halfPi, FxVec3.Up), FxQuat.Euler(0, 90, 0),
                FxQuat.EulerRadians(FxVec3.Up * halfPi),
                FxQuat.FromYawRadians(halfPi), FxQuat.FromToRotation(forward, right), FxQuat.LookRotation(right),
                FxQuat.Lerp(back, half, Fx.Half), FxQuat.Slerp(none, FxQuat.FromYawDegrees(120), 0.75m),
                FxQuat.RotateTowards(none, half, 90), FxQuat.FromFloats(0, 0.70710677f, 0, 0.70710677f),
                FxPose.Lerp(new FxPose(right, back), new FxPose(right, half), Fx.Half).rotation,
            };
            foreach (FxQuat turn in quarters) Check.Near(right, turn * forward, Close);
            Check.Near(new FxVec3(10, 20, 30), FxQuat.Euler(10, 20, 30).EulerAngles, Close);
            Check.Near(90, quarter.YawDegrees, Close);
            Check.Near(Math.PI / 2, quarter.YawRadians, Close);
            Check.Near(90, FxQuat.Angle(none, quarter), Close);
            Check.Near(Math.PI / 2, FxQuat.AngleRadians(none, quarter), Close);
        }

        [Test]
        private static void TextIsExact()
        {
            Check.Equal("-12.3", ((Fx)(-12.3m)).ToString());
            Check.Equal(Fx.FromRatio(1, 1000), Fx.Parse(" 1e-3 "));
            foreach (Fx edge in Cases.Edges) Check.Equal(edge, Fx.Parse(edge.ToString()));
            foreach (string text in new[] { null, "", "1,5", "1\0", "3e9", "NaN" })
            {
                Check.True(!Fx.TryParse(text, out _), text);
            }
            Check.Throws<FormatException>(() => Fx.Parse("fast"), "\"fast\"");
        }

        [Test]
        private static void ACastKeepsTheFraction()
        {
            Check.Equal(Fx.Half, (Fx)0.5f);
            Check.Equal(0.5m, (decimal)Fx.Half);
            Check.Equal(0.5f, (float)Fx.Half);
            Check.Equal(-1, (int)(Fx)(-1.9m));
        }

        [Test]
        private static void InputFieldsReadLikeNumbers()
        {
            Axis stick = 7f, idle = float.NaN;
            Check.True(stick == 1 && stick > 0 && -stick < 0 && idle == 0 && stick * 3 == 3 && stick != idle);
            Press press = false;
            press |= true;
            Check.True(press);
            Check.Equal((Fx)(-90), Angle.FromDegrees(270).Degrees);
            Check.Equal(Angle.FromDegrees(90f), Angle.FromRadians(Fx.Pi / 2));
            Check.Near(Math.PI / 2, Angle.FromDegrees(90).Radians, Close);
        }

        [Test]
        private static void AShuffleKeepsEveryItem()
        {
            var dice = new Rng(1);
            int[] items = { 0, 1, 2, 3, 4, 5, 6, 7, 8, 9 };
            dice.Shuffle<int>(items);
            Check.True(string.Concat(items) != "0123456789");
            Array.Sort(items);
            Check.Equal("0123456789", string.Concat(items));
            Check.Near(1, dice.Direction().Magnitude, Close);
        }
    }
}
