// Colours are mixed as squares of what the screen is given, which is near enough to linear.
const vec3 ZENITH = vec3(0.10, 0.27, 0.66);
const vec3 HORIZON = vec3(0.64, 0.76, 0.89);
const vec3 NADIR = vec3(0.20, 0.30, 0.47);
const vec3 FLAT = vec3(0.58, 0.60, 0.62);
const vec3 SAND = vec3(0.70, 0.56, 0.36);
const vec3 RAMP = vec3(0.33, 0.60, 0.36);
const vec3 STEEP = vec3(0.86, 0.38, 0.15);
const vec3 WALL = vec3(0.23, 0.30, 0.44);
const float SHADOW_PIXELS = 2048.0;

vec3 sky(vec3 ray) {
    return mix(HORIZON, ray.y > 0.0 ? ZENITH : NADIR, 1.0 - exp(-3.0 * abs(ray.y)));
}

// How much of a surface shows through the haze.
float clarity(float range) {
    return exp(-range / (220.0 + look.z * 8.0));
}

#ifdef FACES
uniform highp sampler2D shadow_map;

// From 0 in shadow to 1, softened over three of the map's pixels.
float sunlight(vec3 normal) {
    if (sun.w == 0.0) return 1.0;
    vec3 at = (light * vec4(place + normal * sun.w * 2.2, 1.0)).xyz;
    float inside = 1.0 - smoothstep(0.85, 1.0, max(max(abs(at.x), abs(at.y)), abs(at.z)));
    at = at * 0.5 + 0.5;
    vec2 pixel = at.xy * SHADOW_PIXELS;
    vec2 middle = floor(pixel) + 0.5;
    float lit = 0.0;
    for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++) {
            vec2 tap = middle + vec2(x, y);
            vec2 weight = clamp(1.5 - abs(tap - pixel), 0.0, 1.0);
            float depth = texture2D(shadow_map, tap / SHADOW_PIXELS).r;
            lit += weight.x * weight.y * step(at.z - 0.0001, depth);
        }
    }
    return mix(1.0, lit / 4.0, inside);
}

// Tiles of a metre, which fade before they would shimmer.
float tiles(vec3 at, vec3 normal, float pixel) {
    vec3 lean = abs(normal);
    vec2 on = lean.y > 0.5 ? at.xz : lean.x > lean.z ? at.zy : at.xy;
    vec2 wave = clamp((abs(fract(on * 0.5 + 0.25) - 0.5) - 0.25) * 4.0 / pixel, -1.0, 1.0);
    return 1.0 + 0.075 * wave.x * wave.y * (1.0 - smoothstep(0.3, 1.2, pixel));
}

vec3 ground(float upward) {
    // The tint changes with height, so that a ledge stands out from the floor behind it.
    vec3 level = mix(FLAT, SAND, abs(sin((place.y + grid.y) * 3.14159 / 8.0)));
    vec3 walkable = mix(RAMP, level, smoothstep(0.9, 0.999, upward));
    vec3 other = mix(WALL, STEEP, smoothstep(0.08, 0.3, upward));
    return upward > look.y - 0.001 ? walkable : other;
}

vec3 shade(vec3 ray, float range) {
    vec3 paint = colour.rgb * colour.rgb;
    if (look.x > 3.5) return paint;

    vec3 normal = normalize(facing);
    float shine = 0.0;
    if (look.x < 1.5) {
        // Triangles have two sides.
        normal = faceforward(normal, ray, normal);
        float pixel = range * grid.w / max(-dot(normal, ray), 0.08);
        paint = look.x < 0.5
            ? ground(normal.y) * tiles(place + grid.xyz, normal, pixel)
            : paint * tiles(own_place * 2.0, normalize(own_facing), pixel * 2.0);
        vec3 off = place - spot.xyz;
        float under = 1.0 - smoothstep(0.4, 1.3, length(off) / max(spot.w, 0.0001));
        paint *= 1.0 - 0.5 * under;
    } else {
        shine = 1.0;
        if (look.x > 2.5 && own_place.x * own_place.y * own_place.z > 0.0) paint = vec3(0.85);
    }

    float direct = max(dot(normal, sun.xyz), 0.0) * sunlight(normal);
    // The sky is brighter on one side, so that no two walls of a room look alike.
    vec3 ambient = mix(vec3(0.28, 0.26, 0.25), vec3(0.42, 0.46, 0.55), normal.y * 0.5 + 0.5)
        * (1.0 + dot(normal, vec3(0.1, 0.0, -0.22)));
    // A lamp at the eye gives depth to what the sun does not reach.
    ambient += (1.0 - direct) * 0.3 * max(-dot(normal, ray), 0.0) * exp(-range / (look.z * 3.0));
    float glint = pow(max(dot(normal, normalize(sun.xyz - ray)), 0.0), 48.0) * direct * 0.5;
    float rim = pow(clamp(1.0 + dot(normal, ray), 0.0, 1.0), 3.0) * 0.14;
    return paint * (ambient + direct * vec3(0.88, 0.80, 0.64)) + shine * (glint + rim);
}
#endif

void main() {
    float range = length(place);
    vec3 ray = place / range;
#if defined(SHADOW)
    gl_FragColor = vec4(1.0);
#elif defined(SKY)
    gl_FragColor = vec4(sqrt(sky(ray)), 1.0);
#elif defined(CREASES)
    // An unlit solid's lines keep their own colour.
    gl_FragColor = look.x > 3.5
        ? colour
        : vec4(0.08, 0.11, 0.18, 0.5 * exp(-range / (35.0 + look.z * 2.0)));
#elif defined(GHOST)
    float square_on = -dot(normalize(facing), ray);
    if (square_on < -0.1) discard;
    float rim = pow(clamp(1.0 - square_on, 0.0, 1.0), 2.2);
    gl_FragColor = vec4(colour.rgb, colour.a * (0.1 + 0.9 * rim));
#else
    gl_FragColor = vec4(sqrt(mix(sky(ray), shade(ray, range), clarity(range))), 1.0);
#endif
}
