#version 100
// Draws a slate stone, a clamshell stone or a flat disc, lit from the upper left.
precision highp float;

// The offset from the stone's centre, in radii.
varying vec2 local;
// x is 1 for white, y is the radius in pixels, z is the grain's seed from 0 to 1, and w is 1 for a flat disc.
varying vec4 parameters;
varying vec4 colour;

const vec3 LIGHT = vec3(-0.40, -0.52, 0.755);
const vec3 HALFWAY = vec3(-0.25, -0.33, 0.91);

void main() {
    float r = length(local);
    float r2 = min(r * r, 1.0);
    float convexity = 0.62 + 0.36 * r2 * r2 * r2;
    float bevel = 0.07 + 0.8 * smoothstep(0.80, 1.02, r);
    vec2 slope = local * mix(convexity, bevel, parameters.w);
    vec3 normal = vec3(slope, sqrt(max(1.0 - dot(slope, slope), 0.0)));
    float diffuse = max(dot(normal, LIGHT), 0.0);
    float facing = max(dot(normal, HALFWAY), 0.0);
    float sheen = pow(facing, 14.0) * (1.0 - 0.6 * parameters.w);
    float gleam = sheen * sheen * sheen * sheen;
    // This approximates the light that the board reflects on to the unlit side.
    float bounce = r2 * r2 * max(dot(local, vec2(0.6, 0.8)), 0.0) * (1.0 - parameters.w);

    vec3 slate = vec3(0.045, 0.048, 0.058) + 0.075 * diffuse + vec3(0.17, 0.18, 0.20) * sheen + 0.09 * gleam
        + vec3(0.075, 0.055, 0.03) * bounce;

    float angle = 6.2832 * parameters.z;
    vec2 direction = vec2(cos(angle), sin(angle));
    float growth = length(local + 2.6 * direction) * (19.0 + 10.0 * parameters.z);
    float band = sin(growth + 1.7 * sin(0.37 * growth));
    float grain = band * smoothstep(10.0, 30.0, parameters.y) * (1.0 - parameters.w);
    vec3 shell = mix(vec3(0.60, 0.59, 0.57), vec3(0.975, 0.968, 0.945), sqrt(diffuse)) + 0.035 * gleam
        + vec3(0.07, 0.05, 0.015) * bounce - vec3(0.007, 0.008, 0.011) * grain;

    float coverage = clamp((1.0 - r) * parameters.y + 0.5, 0.0, 1.0);
    gl_FragColor = vec4(mix(slate, shell, parameters.x), colour.a * coverage);
}
