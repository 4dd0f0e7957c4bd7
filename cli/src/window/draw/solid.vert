attribute vec4 position; // w: which way the stretch moves it
attribute vec3 normal;

void main() {
#ifdef SKY
    place = (model * vec4(position.xy, 0.0, 1.0)).xyz;
    gl_Position = vec4(position.xy, 0.999999, 1.0);
#else
    own_place = position.xyz * scale.xyz + vec3(0.0, position.w * scale.w, 0.0);
    own_facing = normal / scale.xyz;
    place = (model * vec4(own_place, 1.0)).xyz;
    facing = (model * vec4(own_facing, 0.0)).xyz;
#if defined(SHADOW)
    gl_Position = light * vec4(place, 1.0);
#elif defined(CREASES)
    // A little nearer, so that a line's own faces do not hide it.
    gl_Position = camera * vec4(place * 0.996, 1.0);
#else
    gl_Position = camera * vec4(place, 1.0);
#endif
#endif
}
