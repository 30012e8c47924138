/*{ "INPUTS": [{"NAME": "k", "TYPE": "float", "MIN": 1, "MAX": 4, "DEFAULT": 2},
  {"NAME": "m", "TYPE": "long", "VALUES": [1, 5], "LABELS": ["a", "b"]},
  {"NAME": "c", "TYPE": "color", "DEFAULT": [1, 0, 0, 1]}, {"NAME": "inputImage", "TYPE": "image"}],
  "PASSES": [{"TARGET": "t", "PERSISTENT": true, "FLOAT": 1, "WIDTH": "max(floor($WIDTH/$k),1)"}, {}] }*/
void main() { gl_FragColor = IMG_THIS_PIXEL(t) + (PASSINDEX == m ? c : IMG_THIS_PIXEL(inputImage)); }
