"""Whole kernels, profiles, lessons and standalone programs. Their PTX is assembled anywhere, but runs only on a card."""

import json
import re
import shutil
import subprocess

from harness import Picture, ProgramTest
from test_cuda_faults import driver
from test_learning import NeedsCompiler
from window import WindowTest

LESSONS = range(1, 11)
WHOLE = "__global__ void draw(uchar4 *pixels, int width, float gain) { pixels[width].x = gain; }\n"
PAINT = """__global__ void mark(int *trail, int width, float2 pointer) { trail[int(pointer.y) * width + int(pointer.x)] = -1; }
__global__ void show(int *pixels, const int *trail) { pixels[blockIdx.x] = trail[blockIdx.x]; }
//: int trail[width * height]; mark<<<1, 1>>>(trail, width, pointer); show<<<width * height, 1>>>(pixels, trail);
"""

# Lane k of each warp goes round k times, so the counts are known.
LOOP = """__device__ float twice(float value)
{
    return 2 * value;
}
__global__ void draw(uchar4 *pixels, int width)
{
    extern __shared__ float ours[];
    float sum = 0;
    for (int turn = 0; turn < threadIdx.x % 32; turn++) {
        sum = twice(sum) * 0.3 + 1;
        if (turn % 4 == 3)
            sum += 1;
    }
    ours[threadIdx.x] = sum;
    pixels[blockIdx.x * width + threadIdx.x].x = ours[threadIdx.x];
}
//: draw<<<height, width, width * sizeof(float)>>>(pixels, width);
"""

# Each comment starts with the number of a warp's lanes that run its line.
BRANCHES = """__device__ float2 choose(int lane)
{
    if (lane < 3)
        return make_float2(1, 2); // 3 return early
    float2 result = make_float2(0, 0); // 29 go on
    while (true) {
        if (lane & 1)
            break; // 15 break
        result.x = 5; // 14 are even
        return result; // 14 return it
    }
    return make_float2(3, 4); // 15 return late
}
__global__ void draw(float *pixels)
{
    int lane = threadIdx.x % 32; // 32 start
    float value = choose(lane).x;
    if (lane > 9 && lane < 20)
        value += 1; // 10 lie between
    else
        value *= 3; // 22 do not
    if (lane == 7)
        return; // 1 leaves
    pixels[threadIdx.x] = value; // 31 write
}
//: draw<<<8, 64>>>(pixels);
"""

SPILLS = """__global__ void __launch_bounds__(256, 8) draw(float *pixels, int width)
{
    __shared__ float ours[100];
    ours[threadIdx.x] = pixels[threadIdx.x];
    float kept[60];
#pragma unroll
    for (int index = 0; index < 60; index++)
        kept[index] = pixels[index + threadIdx.x];
    for (int turn = 0; turn < width; turn++)
#pragma unroll
        for (int index = 0; index < 60; index++)
            kept[index] = kept[index] * kept[(index + 7) % 60] + ours[turn];
#pragma unroll
    for (int index = 0; index < 60; index++)
        pixels[index + threadIdx.x] = kept[index];
}
//: draw<<<1, 96>>>(pixels, width);
"""


class LabTest(ProgramTest):
    card = None  # the environment that gives one

    def write(self, text):
        (self.folder / "my.cu").write_bytes(text.encode())

    def draw(self, text, *arguments, status=0):
        self.write(text)
        return self.run_program("render", "--kernel=my.cu", "--size=64x8", *arguments, "-o", "a.png", status=status,
                                environment=self.card).stderr

    def profile(self, text, **environment):
        self.write(text)
        rows = self.run_program("bench", "--kernel=my.cu", "--size=64x8", "--iterations=10", "--run-seconds=0.001", "--json",
                                environment={**(self.card or {}), **environment}).stdout
        return json.loads(rows)[-1]["profile"]

    def versions(self, number):
        self.run_program("lesson", str(number))
        return (self.folder / f"lesson-{number}.cu").read_text(), self.run_program("lesson", str(number), "--solution").stdout


class Anywhere(LabTest, NeedsCompiler):
    def setUp(self):
        super().setUp()
        self.card = driver()

    def red(self, text, *arguments):
        """The fake driver adds each block's width to the first byte."""
        self.write(text)
        return self.render("--kernel=my.cu", "--size=64x8", *arguments, environment=self.card).at(0, 0)[0]

    def test_the_hosts_lines_are_worked_out_as_c_would(self):
        for lines, threads in (("draw<<<1, (width + 15) / 16 * 3 - -1>>>(pixels, 0, 0);", 13),
                               ("dim3 b(height, 2); int n = b.x * b.y / 3.0f; draw<<<b, n>>>(pixels, n, 1e-3); // why", 5),
                               ("int Side = slider(4, 1, 20);\r\n  //: draw<<<1, Side>>>(pixels, 1, time);", 4)):
            self.assertEqual(self.red(f"{WHOLE}//: {lines}"), threads, lines)
        for value, threads in (9, 9), (99, 20):
            self.assertEqual(self.red(f"{WHOLE}//: {lines}", f"--param=side={value}"), threads)
        self.assertIn("no slider 'sid'", self.draw(f"{WHOLE}//: {lines}", "--param=sid=2", status=2))
        self.assertEqual(self.red("#include <cuda_runtime.h>\n__global__ void draw(unsigned char *ptr) {}"), 1)

    def test_a_film_gives_it_the_time(self):
        self.write(WHOLE + "//: int threads = 10 * time; draw<<<1, threads>>>(pixels, 0, 0);")
        self.run_program("video", "--kernel=my.cu", "--size=8x8", "--param=time=1", "--seconds=1", "--fps=2", "-o", "f%d.png", environment=self.card)
        self.assertEqual([Picture(self.folder / name).at(0, 0)[0] for name in ("f0.png", "f1.png")], [10, 15])

    def test_a_fault_in_them_is_named_with_its_line(self):
        for line, words in (("draw<<<1, 1>>>(pixels, 1)", "; is missing"), ("draw<<<1, dim3(64, 32)>>>(pixels);", "2048 threads"),
                            ("draw<<<width / 99, 1>>>(pixels);", "at least 1"), ("draw<<<1, 1>>>(pixel);", "declares pixel"),
                            ("draw<<<1, 1>>>(pixels, 1);", "has 3 parameters"), ("drew<<<1, 1>>>(pixels);", "named drew"),
                            ("draw<<<1, 1>>>(pixels, pixels, 1);", "argument 2 is a pointer"), ("int n = 1 / 0;", "divided by 0"),
                            ("draw<<<1, 1>>>(pixels, 1, c);", "argument 3 is a float2"), ("float big[width * 9999999];", "1024 MB"),
                            ("float gain = slider(1, 2, 2);", "MIN below MAX"), ("int width = 3;", "already"),
                            ("int n = frame + 1; float kept[n];", "cannot follow"),
                            ("int n = " + "(" * 99999, "nest")):
            self.assertRegex(self.draw(f"{WHOLE}//: {line}", status=2), f"line 2: .*{words}")
        self.assertIn("say what they get", self.draw(WHOLE, status=2))

    def test_a_missing_function_is_reported_in_the_users_terms(self):
        for text in "// shade\n__device__ Sample shader(Pixel p) { return inside(); }", "__device__ int shade(Pixel p) { return 0; }":
            self.assertRegex(self.draw(text, status=2), r"\A[^\n]*your file must define `__device__ Sample shade[^\n]*\n\Z")

    def test_a_profile_lists_the_ptx_and_the_doubles_of_each_line(self):
        profile = self.profile(LOOP)
        self.assertEqual([line["line"] for line in profile["lines"] if line["makes_doubles"]], [10])
        self.assertIn("st.shared.f32", " ".join(profile["lines"][13]["ptx"]))
        launch, = profile["launches"]
        self.assertEqual((launch["grid"], launch["block"], launch["spill_bytes"]), ([8, 1, 1], [64, 1, 1], 0))
        self.assertGreater(self.profile(SPILLS)["launches"][0]["spill_bytes"], 0)
        self.assertFalse(any(line["makes_doubles"] for line in self.profile(self.starter)["lines"]))

    def test_the_counters_assemble(self):
        if not shutil.which("ptxas"):
            self.skipTest("needs ptxas")
        for text in LOOP, self.starter, self.versions(10)[1]:
            self.profile(text, FAKE_CUDA_PTX=str(self.folder / "last.ptx"))
            self.assertIn("activemask", (self.folder / "last.ptx").read_text())
            subprocess.run(["ptxas", "-arch=sm_80", "last.ptx"], cwd=self.folder, check=True)

    def test_each_lesson_has_two_versions_that_compile_cleanly(self):
        self.assertEqual(len(re.findall(r"(?m)^ ?\d+  ", self.run_program("lesson").stdout)), len(LESSONS))
        for number in LESSONS:
            starter, solution = self.versions(number)
            self.assertTrue("TASK" in starter and starter != solution and "SOLUTION" not in starter + solution)
            for text in starter, solution:
                self.assertNotIn("warning", self.draw(text, "--size=256x256"))
        self.assertIn("no lesson", self.run_program("lesson", "11", status=2).stderr)

    def test_a_lesson_keeps_the_answer_and_shows_its_wrong_pixels(self):
        answer = self.versions(1)[0].replace("block(16, 16)", "block(8, 16)")
        (self.folder / "lesson-1.cu").write_text(answer)
        result = self.run_program("lesson", "lesson-1.cu", status=1, environment=self.card)
        self.assertRegex(result.stdout + result.stderr, r"(?s)1920x1024 pixels, draw gets 120x64 blocks of 8x16 threads: 960x1024 threads in all.*x = 0, y = 0 is \(8, 0, 0\).* 1 of \d+ pixels are wrong")
        self.assertIn("lesson-1-wrong.png", self.files())
        self.assertEqual((self.folder / "lesson-1.cu").read_text(), answer)

    def test_nvcc_builds_a_standalone_program(self):
        if not shutil.which("nvcc"):
            self.skipTest("needs nvcc")
        self.write(self.versions(10)[1])
        for source in "--example=newton", "--example=whole", "--kernel=my.cu":
            (self.folder / "main.cu").write_text(self.run_program("kernel", "--standalone", source, "-o", "-").stdout)
            subprocess.run(["nvcc", "--allow-unsupported-compiler", "-Werror=all-warnings", "-Wno-deprecated-gpu-targets", "-c", "main.cu"],
                           cwd=self.folder, check=True)


class Window(WindowTest, NeedsCompiler):
    def test_each_save_gets_a_time_and_its_change(self):
        self.open("--kernel", self.kernel.name, "--iterations=20", size="160x120", environment=driver())
        self.wait_until(lambda: "a frame" in self.title())
        self.assertNotIn("since", self.title())
        self.kernel.write_text(self.starter + "// edited")
        self.wait_until(lambda: "% since the last save" in self.title())
        self.keys("plus")
        self.wait_until(lambda: "a frame" in self.title() and "since" not in self.title())

    def test_frames_are_counted_until_the_view_changes_and_space_pauses_them(self):
        self.kernel.write_text(WHOLE + "//: int kept[4]; draw<<<1, 1>>>(pixels, frame, time);")
        self.open("--kernel", self.kernel.name, size="160x120", environment=driver(), settle=False)
        self.wait_until(lambda: "a frame" in self.title())
        self.keys("space", "ctrl+s")
        self.wait_until(lambda: "Saved" in self.errors_so_far())
        self.assertRegex(next(self.folder.glob("juliascope-*.json")).read_text(), r"frame=[1-9]\d*,0;time=")
        self.keys("plus")
        self.settle()
        self.quit()
        self.assertIn("--param=frame=0,0", " ".join(self.words))

    def test_a_screenshot_has_what_the_buffers_remember(self):
        self.kernel.write_text(PAINT)
        self.open("--kernel", self.kernel.name, size="160x120", environment={} if self.shares_display else driver(), settle=False)
        self.wait_until(lambda: "a frame" in self.title())
        self.xdotool(*(word for x in range(20, 140, 20) for word in ("mousemove", x, 60, "sleep", 0.2)))
        self.keys("space")
        window = self.bare_picture()
        self.keys("s")
        self.wait_until(lambda: "Saved" in self.errors_so_far())
        self.assertGreater(len(window.colours()), 1)
        self.assert_same_picture(Picture(next(self.folder.glob("juliascope-*.png"))), window)


class OnACard(LabTest):
    def setUp(self):
        super().setUp()
        try:
            messages = self.draw(LOOP, "--device=cuda")
        except AssertionError as refusal:
            if "needs CUDA and NVRTC" not in str(refusal):
                raise
            self.skipTest("needs an NVIDIA card and NVRTC")
        # Unchecked, the bad kernels would really fault.
        if "without checks" in messages:
            self.skipTest("needs a driver that is as new as NVRTC")

    def test_the_counts_of_a_known_loop_are_exact(self):
        lines = {line["line"]: line for line in self.profile(LOOP)["lines"]}
        warps, turns = 16, sum(range(32))
        expected = {8: 32, 9: turns + 32, 10: turns, 3: turns, 11: turns, 12: sum(lane // 4 for lane in range(32)), 14: 32, 15: 32}
        self.assertEqual({number: lines[number]["executions"] / warps for number in expected}, expected)
        for number, lanes in (8, 1), (10, turns / 31 / 32), (14, 1), (15, 1):
            self.assertAlmostEqual(lines[number]["live_lanes"], lanes, 4)

    def test_each_way_out_of_a_branch_or_a_function_has_its_own_count(self):
        counts = {line["source"].partition("// ")[2]: line["executions"] for line in self.profile(BRANCHES)["lines"] if "// " in line["source"]}
        self.assertEqual(counts, {text: 16 * int(text.split()[0]) for text in counts})

    def test_whole_kernels_are_stopped_at_their_line(self):
        for good, bad, fault in (("blockIdx.x * width", "blockIdx.x * width + 1", "line 15: it wrote"),
                                 ("width * sizeof", "63 * sizeof", "line 14: it wrote"), ("width * sizeof(float)", "0", "line 14: it wrote"),
                                 ("(pixels, width);", "(0, width);", "line 15: it wrote")):
            self.assertIn(fault, self.draw(LOOP.replace(good, bad), status=1))

    def test_a_buffer_lasts_from_frame_to_frame(self):
        text = "__global__ void draw(int *pixels, int *sum, int frame) { pixels[0] = %s; }\n//: int sum[1]; draw<<<1, 1>>>(pixels, sum, frame);"
        pictures = []
        for value in "*sum += frame", "5000 * 5001 / 2":
            self.draw(text % value, "--param=frame=5000")
            pictures.append((self.folder / "a.png").read_bytes().partition(b"IDAT")[2])
        self.assertEqual(*pictures)

    def test_each_starter_fails_and_each_solution_passes(self):
        for number in LESSONS:
            with self.subTest(number):
                solution = self.versions(number)[1]
                self.assertIn("not yet", self.run_program("lesson", str(number), status=1).stderr)
                (self.folder / f"lesson-{number}.cu").write_text(solution)
                self.assertIn("Passed", self.run_program("lesson", str(number)).stdout)
