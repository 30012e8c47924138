"""The Python module. SOFTFRAG names the command, whose pixels it must match."""

import json
import os
import subprocess
import tempfile
import time
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from numpy.testing import assert_array_equal

import softfrag

DOCS = Path(__file__).resolve().parents[2] / "docs"
COPY = """uniform sampler2D t;
void main() { gl_FragColor = texelFetch(t, ivec2(gl_FragCoord.xy), 0); }"""


def color(expression, declarations=""):
    return f"{declarations} void main() {{ gl_FragColor = vec4({expression}); }}"


def from_command(*arguments):
    done = subprocess.run([os.environ["SOFTFRAG"], "render", *arguments, "-s", "48x32",
                           "--format", "rgba", "-o", "-"], capture_output=True, check=True)
    return np.frombuffer(done.stdout, np.uint8).reshape(32, 48, 4)


class Rendering(unittest.TestCase):
    def test_each_kind_of_source_gives_the_commands_pixels(self):
        shapes = DOCS / "shaders/shapes.glsl"
        for source in "starfield", shapes, str(shapes), DOCS / "shaders/coral":
            assert_array_equal(softfrag.render(source, (48, 32), time=0.5),
                               from_command(source, "--time", "0.5"))
        assert_array_equal(softfrag.render(shapes.read_text(), (48, 32), aa=2),
                           from_command(shapes, "--aa", "2"))

    def test_a_mesh_has_a_camera(self):
        names = "model.frag", "model.vert", "star.obj"
        frag, vert, mesh = (DOCS / "triangles" / name for name in names)
        assert_array_equal(
            softfrag.render(frag, (48, 32), uniforms={"scene.yaw": 70}, vertex=vert, mesh=mesh),
            from_command(frag, "--vertex", vert, "--mesh", mesh, "-p", "scene.yaw=70"))

    def test_a_project_may_be_text(self):
        code = "void mainImage(out vec4 c, vec2 p) { c = vec4(0, 1, 0, 1); }"
        project = json.dumps({"renderpass": [{"type": "image", "code": code}]})
        self.assertEqual(softfrag.render(project, (1, 1)).tolist(), [[[0, 255, 0, 255]]])

    def test_a_projects_channel_takes_an_array_in_place_of_its_video(self):
        code = "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel1, p); }"
        video = {"channel": 1, "ctype": "video", "src": "/media/missing.webm"}
        project = json.dumps({"renderpass": [{"type": "image", "code": code, "inputs": [video]}]})
        shader = softfrag.Shader(project, {"iChannel1": np.uint8([[7]])})
        self.assertEqual(shader.render((1, 1)).tolist(), [[[7, 7, 7, 255]]])
        shader.set("iChannel1", np.uint8([[9]]))
        self.assertEqual(shader.render((1, 1)).tolist(), [[[9, 9, 9, 255]]])

    def test_a_transition_takes_two_arrays_and_a_second(self):
        source = "vec4 transition(vec2 p) { return mix(getFromColor(p), getToColor(p), progress); }"
        pictures = {"from": np.uint8([[0]]), "to": np.uint8([[200]])}
        self.assertEqual(softfrag.render(source, (1, 1), 0.25, pictures)[0, 0, 0], 50)

    def test_the_top_row_is_first_and_floats_are_not_clamped(self):
        pixels = softfrag.render(color("gl_FragCoord.xy, -k, 1", "uniform float k;"), (1, 2),
                                 uniforms={"k": 2}, dtype="float32")
        self.assertEqual(pixels.tolist(), [[[0.5, 1.5, -2, 1]], [[0.5, 0.5, -2, 1]]])

    def test_discarded_pixels_do_not_keep_old_values(self):
        source = "void main() { if (gl_FragCoord.x < 1.) discard; gl_FragColor = vec4(1); }"
        out = np.full((32, 48, 4), 7, np.uint8)
        self.assertIs(softfrag.Shader(source).render(out=out), out)
        self.assertEqual(out[0, :2].tolist(), [[0, 0, 0, 0], [255] * 4])

    def test_options_reach_the_compiler(self):
        pixels = softfrag.render(color("A, B, 0, 1"), (1, 1), dtype="float32",
                                 define=["A=2", "B=3"], interpret=np.True_, vertex=None)
        self.assertEqual(pixels.tolist(), [[[2, 3, 0, 1]]])

    def test_threads_may_share_a_shader(self):
        shader = softfrag.Shader(color("iTime, 0, 0, 1"))
        with ThreadPoolExecutor(4) as pool:
            reds = pool.map(lambda t: shader.render((8, 8), t, dtype="float32")[0, 0, 0], range(50))
        self.assertEqual(list(reds), list(range(50)))

    def test_a_thousand_shaders_take_under_five_seconds_of_processor_time(self):
        start = time.process_time()
        for i in range(1000):
            source = color(f"sin(gl_FragCoord.xy * {i}.5 + iTime), {i}, 1")
            self.assertEqual(softfrag.render(source, (64, 64), dtype="float32")[0, 0, 2], i)
        self.assertLess(time.process_time() - start, 5)


class Parameters(unittest.TestCase):
    def test_any_image_comes_back_from_a_sampler(self):
        random = np.random.default_rng(1)
        shader = softfrag.Shader(COPY)
        for dtype in ["uint8", "uint16", "float32"] * 10:
            height, width = random.integers(1, 4, 2)
            whole = random.integers(0, 256, (2 * height, width, 4)).astype(dtype)
            image = whole[::-2]
            assert_array_equal(shader.render((width, height), 0, {"t": image}, dtype), image)

    def test_grey_and_rgb_images_are_opaque(self):
        for image, expected in [(np.uint8([[51]]), [51, 51, 51, 255]),
                                ([[[1.0, 0.0, 0.2]]], [255, 0, 51, 255])]:
            pixels = softfrag.render(COPY, (1, 1), uniforms={"t": image})
            self.assertEqual(pixels[0, 0].tolist(), expected)

    def test_a_sampler_has_options(self):
        shader = softfrag.Shader(color("texture(iChannel0, vec2(1.25, .5))"))
        for sampler, red in ("nearest", 10), ("nearest:clamp", 20):
            shader.set("iChannel0", np.uint8([[10, 20]]), sampler)
            self.assertEqual(shader.render((1, 1))[0, 0, 0], red)

    def test_a_channel_is_a_cubemap_from_a_file_or_by_its_kind(self):
        source = color("texture(iChannel0, vec3(0, 1, 0))")
        strip = np.full((1, 6, 3), 51, np.uint8)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "sky.ppm")
            path.write_bytes(b"P6 6 1 255\n" + strip.tobytes())
            from_file = softfrag.render(source, (1, 1), uniforms={"iChannel0": f"{path}:cube"})
        from_array = softfrag.render(source, (1, 1), uniforms={"iChannel0": strip}, kind0="cube")
        self.assertEqual([from_file[0, 0, 0], from_array[0, 0, 0]], [51, 51])

    def test_keys_move_a_value(self):
        shader = softfrag.Shader("gaussian", {"color": "#ff0000"})
        shader.add_key("center", 2, (1, 3))
        shader.add_key("center", 0, 0)
        self.assertEqual(shader.get("center", time=1).tolist(), [0.5, 1.5])
        shader.clear_keys("center")
        self.assertEqual(shader.get("center", time=1).tolist(), [0.5, 0.5])
        self.assertEqual(shader.get("color").tolist(), [1, 0, 0])

    def test_parameters_are_described(self):
        params = softfrag.Shader(color("m[1][0], 1", "uniform mat2x3 m[5]; uniform int n;")).params
        m, n = params["m"], params["n"]
        self.assertEqual((m.type, m.count, m.rows, m.columns, m.length, m.used),
                         ("float", 30, 3, 2, 5, True))
        self.assertEqual((n.type, n.role, n.used), ("int", "none", False))
        self.assertEqual(softfrag.Shader("hash").params["mode"].choices[:2], ("grey", "pair"))


class Mistakes(unittest.TestCase):
    def test_the_library_names_them(self):
        for words, source, more in [
            ("did you mean 'starfield'", "starfeld", {}),
            ("shader:1:", color("nothing"), {}),
            ("cannot read", Path("no {such}.glsl"), {}),
            ("did you mean 'glow'", "starfield", {"uniforms": {"glw": 1}}),
            ("takes 2 numbers, not 3", "gaussian", {"uniforms": {"center": (1, 2, 3)}}),
            ("did you mean 'define'", "hash", {"defines": ["A"]}),
            ("each side must be", "hash", {"size": (0, 4)}),
        ]:
            with self.assertRaisesRegex(softfrag.Error, words):
                softfrag.render(source, **more)

    def test_bad_arrays_and_texts_never_reach_it(self):
        shader = softfrag.Shader(COPY)
        self.assertRaises(TypeError, shader.render, dtype="float64")
        self.assertRaises(TypeError, shader.set, "t", np.zeros((2, 2, 4), np.int64))
        self.assertRaises(ValueError, shader.set, "t", np.zeros((2, 2, 5), np.uint8))
        self.assertRaises(ValueError, shader.render, out=np.zeros((2, 4, 4), np.uint8)[:, ::2])
        self.assertRaises(ValueError, softfrag.Shader, "hash\0")

    def test_a_closed_shader_is_refused(self):
        with softfrag.Shader("hash") as shader:
            pass
        shader.close()
        self.assertRaisesRegex(ValueError, "closed", shader.render)
