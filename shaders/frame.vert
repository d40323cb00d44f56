#version 120
// Lays a frame drawn for one view over the present one. A vertex is an offset from the middle of
// the viewport, in its heights.

uniform vec2 to_clip;
uniform mat2 to_frame;  // scale, rotation and stretch into the frame's view
uniform vec2 shift;
uniform vec4 to_texture;  // scale, then offset

varying vec2 texture_coord;

void main()
{
    vec2 offset = gl_Vertex.xy;
    vec2 in_frame = shift + to_frame * offset;
    texture_coord = in_frame * to_texture.xy + to_texture.zw;
    gl_Position = vec4(offset * to_clip, 0.0, 1.0);
}
