// Lockstride for C++17: deterministic 3D character movement, prediction and rollback.
//
// The wrapper is header-only and needs neither exceptions nor RTTI. Link with lockstride_ffi.
// lockstride.h has the full terms of each call. What is in lks::detail may change between releases.
//
// SPDX-License-Identifier: MIT OR Apache-2.0

#pragma once

#include "lockstride/collections.hpp"
#include "lockstride/detail/layout.hpp"
#include "lockstride/functions.hpp"
#include "lockstride/joint.hpp"
#include "lockstride/session.hpp"
#include "lockstride/virtual_match.hpp"
#include "lockstride/world.hpp"
