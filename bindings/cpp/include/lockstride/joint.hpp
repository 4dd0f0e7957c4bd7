// Shorthands for describing joints. Metres, radians and seconds.

#pragma once

#include "structs.hpp"

namespace lks {

/// A joint at the origin of `object`, with no limits, motor or spring. A `connected` of none is the
/// world. `axis` is in the coordinates of `object`; zero stands for +y, or +x for a wheel.
inline Joint make_joint(JointKind kind, ObjectId object, ObjectId connected = {}, Vec3 axis = {}) {
    Joint joint;
    joint.kind = kind;
    joint.object = object;
    joint.connected = connected;
    joint.axis = axis;
    return joint;
}

/// The same joint, held between two angles, travels or lengths.
inline Joint with_limits(Joint joint, Fx min, Fx max) {
    joint.has_limits = true;
    joint.min_limit = min;
    joint.max_limit = max;
    return joint;
}

} // namespace lks
