/*{ "ISFVSN": "2", "INPUTS": [{"NAME": "inputImage", "TYPE": "image"},
                              {"NAME": "amount", "TYPE": "float", "DEFAULT": 0.02}] }*/
void main() {
    vec2 at = isf_FragNormCoord + amount * sin(20.0 * isf_FragNormCoord.yx + TIME);
    gl_FragColor = IMG_NORM_PIXEL(inputImage, at);
}
