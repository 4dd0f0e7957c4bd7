// Fields made for INPUT structs: small on the wire, and the way from a device's float into the
// simulation.

#pragma once

#include "fx.hpp"

namespace lks {

/// A value from -1 to 1, in steps of 1/32767. It reads as an Fx.
class Axis {
  public:
    constexpr Axis() = default;

    /// The nearest step, held within -1 to 1.
    static Axis from_fx(Fx value) { return from_raw(lks_axis_from_fx(value.raw())); }
    static Axis from_double(double value) { return from_fx(Fx::from_double(value)); }
    static constexpr Axis from_raw(LksAxis raw) {
        Axis axis;
        axis.raw_ = raw;
        return axis;
    }

    operator Fx() const { return Fx::from_raw(lks_axis_to_fx(raw_)); }
    constexpr LksAxis raw() const { return raw_; }

  private:
    LksAxis raw_ = 0;
};

/// A direction that wraps, in 65,536 steps to the turn. It keeps its value when extrapolation ends.
class Angle {
  public:
    constexpr Angle() = default;

    static Angle from_degrees(Fx value) { return from_raw(lks_angle_from_degrees(value.raw())); }
    static Angle from_radians(Fx value) { return from_raw(lks_angle_from_radians(value.raw())); }
    static constexpr Angle from_raw(LksAngle raw) {
        Angle angle;
        angle.raw_ = raw;
        return angle;
    }

    /// From -180 up to 180.
    Fx degrees() const { return Fx::from_raw(lks_angle_degrees(raw_)); }
    Fx radians() const { return Fx::from_raw(lks_angle_radians(raw_)); }
    constexpr LksAngle raw() const { return raw_; }

  private:
    LksAngle raw_ = 0;
};

/// A one-shot button. Each press is applied in exactly one tick and is never extrapolated.
class Press {
  public:
    constexpr Press(bool is_pressed = false) : raw_(is_pressed) {}
    constexpr operator bool() const { return raw_ != 0; }
    constexpr Press &operator|=(bool is_pressed) { return *this = is_pressed || raw_ != 0; }

  private:
    LksPress raw_;
};

/// A field that keeps its value when extrapolation ends, such as a choice of weapon.
template <class T> struct Kept { T value{}; };

} // namespace lks
