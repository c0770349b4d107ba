#version 120
attribute vec2 corner;

void main() {
    gl_FrontColor = vec4(corner * 0.2 + 0.3, 0.5, 1.0);
    gl_BackColor = vec4(0.25);
    for (int set = 0; set < 3; set++) gl_TexCoord[2] = vec4(corner * float(set), 1.0, 2.0);
    gl_TexCoord[0] = corner.xyxy;
    gl_FogFragCoord = corner.y;
    gl_Position = vec4(corner, 0.0, 1.0);
}
