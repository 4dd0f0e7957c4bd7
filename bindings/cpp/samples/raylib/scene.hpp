// Draws a session. Floats are welcome here: nothing flows back into the simulation.

#pragma once

#include <raylib.h>

#include "../match/coins.hpp"

class Scene {
  public:
    explicit Scene(const std::vector<lks::Vec3> &level_corners);

    /// Call it once after each update.
    void draw(lks::Session &session);

  private:
    struct Triangle {
        Vector3 a, b, c;
        Color colour;
    };
    struct Flash {
        std::uint64_t serial;
        Vector3 where;
        Color colour;
        double started;
    };

    void listen(lks::Session &session);
    void draw_world(lks::Session &session) const;
    static void draw_text(lks::Session &session);

    std::vector<Triangle> level_;
    std::vector<Flash> flashes_;
    Vector3 focus_{0, 0, 0};
};
