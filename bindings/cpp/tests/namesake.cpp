// A type with the name of one in world.cpp, which a game must not take for that one.

#include <lockstride.hpp>

namespace {

struct Gone {};

} // namespace

void add_namesake(lks::GameBuilder &builder) { builder.resource(Gone()); }
