// targets: essl100 essl300 glsl140 glsl450
#version 120
varying vec4 gl_TexCoord[3];

void main() {
    gl_FragData[0] = gl_Color + gl_TexCoord[gl_FragCoord.x > 8.0 ? 2 : 0] + gl_FogFragCoord;
}
