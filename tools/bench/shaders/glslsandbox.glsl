uniform float time;
uniform vec2 resolution;
uniform sampler2D backbuffer;
varying vec2 surfacePosition;
void main() {
    float glow = 0.02 / distance(surfacePosition, 0.3 * vec2(cos(time), sin(time)));
    gl_FragColor = 0.9 * texture2D(backbuffer, gl_FragCoord.xy / resolution) + glow;
}
