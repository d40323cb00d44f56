"""Memory, the disk and the CUDA driver give out, and input is past its limits."""

import resource
import zlib

from harness import BUILD, HEADLESS, ProgramTest, skip_if_sanitized
from fault_inject import FaultInjectTest
from scenes import FIXTURES
from test_cuda_faults import NeedsKernels, driver
from test_foreign import with_chunk

SMALL = ("--size=24x16", "--threads=1")
EVERY_OUTPUT = ("-o", "a.png", "--counts=a.npy", "--save-scene=a.json")
DEEP = ("--mandelbrot", "--center=0.001,1", "--zoom=1e30")


class Host(FaultInjectTest):
    def inject(self, kind, cause, *arguments, outputs=("a.png", "a.npy", "a.json"), **options):
        skip_if_sanitized(self)
        self.inject_each(kind, (*arguments, *SMALL, "--device=cpu"), outputs, cause,
                           {"LD_PRELOAD": str(BUILD / "tests/libfault_inject.so")}, **options)

    def has_exr(self):
        return "OpenEXR" in self.run_program(HEADLESS, program="ldd").stdout

    def test_each_write(self):
        self.inject("write", "No space left", "render", *EVERY_OUTPUT)
        self.inject("write", "No space left", "render", *DEEP, "--save-scene=a.kfr", outputs=["a.kfr"])
        for option, name in ("--save-scene", "a.f3.toml"), ("--channels", "a.npy"), ("-o", "a.jpg"), *[("-o", "a.exr")] * self.has_exr():
            self.inject("write", "No space left", "render", *DEEP, "--iterations=50", "-o", "a.png", option, name, outputs=["a.png", name])

    def test_each_allocation(self):
        for start in (DEEP, ["--formula=z^3-sin(z)+c", "--samples=2", "--colouring=relief"],
                      [FIXTURES / "version-1.json"], [FIXTURES / "version-1.png"], [FIXTURES / "turned.kfr"],
                      [FIXTURES / "single.par"], [FIXTURES / "turned.xpf", "--palette", FIXTURES / "three.map"]):
            with self.subTest(start):
                self.inject("allocation", "memory|cannot start \\d+ thread", "render", *start, *EVERY_OUTPUT, stride=7)

    def test_each_allocation_of_formulas_looks_and_imports(self):
        for start in ([*DEEP, "--formula=z^2+c;z^3-z/9+c", "--look=gold-leaf", "--iterations=40"], [FIXTURES / "hybrid.f3.toml", "--iterations=9"],
                      [FIXTURES / "rust.toml", "--iterations=9", "--palette", FIXTURES / "two.ggr"],
                      ["--formula=nova", "--iterations=9", "--look", FIXTURES / "gold.look"]):
            with self.subTest(start):
                self.inject("allocation", "memory|cannot start \\d+ thread", "render", *start, *EVERY_OUTPUT, stride=97)

    def test_each_allocation_of_other_outputs(self):
        for option, name in ("--channels", "a.npy"), ("-o", "a.jpg"), *[("-o", "a.exr")] * self.has_exr():
            with self.subTest(name):
                self.inject("allocation", "memory|cannot start \\d+ thread", "render", "--iterations=9", option, name, outputs=[name], stride=53)


class Cuda(FaultInjectTest, NeedsKernels):
    def test_each_call(self):
        for device in ("cuda", "auto"):
            self.inject_each("cuda", ("render", *SMALL, *DEEP, "--precision=f64", f"--device={device}", "-o", "a.png"),
                               ["a.png"], "CUDA cannot" if device == "cuda" else "never", driver(), stride=5)

    def test_each_call_for_a_formula_with_layers(self):
        view = "--formula=z^3+c", "--look=gold-leaf", "--iterations=40", "--precision=f64"
        self.inject_each("cuda", ("render", *SMALL, *view, "--device=cuda", "-o", "a.png"), ["a.png"], "CUDA cannot", driver(), stride=7)


class Limits(ProgramTest):
    def test_each_is_refused_within_a_second_of_work_and_a_gigabyte(self):
        skip_if_sanitized(self)

        def cap():
            resource.setrlimit(resource.RLIMIT_AS, (1 << 30,) * 2)
            resource.setrlimit(resource.RLIMIT_CPU, (1, 1))

        packer = zlib.compressobj(1)
        bomb = b"".join(packer.compress(bytes([32]) * (1 << 20)) for _ in range(64)) + packer.flush()
        png = (FIXTURES / "version-1.png").read_bytes()
        scene = b'{"format": "juliascope-scene", "version": 1, "center": %s}'
        files = {"digits.json": (scene % (b'"0.%s,0"' % (b"7" * 2_500_001)), "2500000"),
                 "nested.json": (scene % (b"[" * 1_000_000), "line 1"),
                 "nested.frm": (b"a {\nz=0:z=" + b"(" * 1_000_000 + b"\n|z|<4\n}", "long|deep|nest"),
                 "long.frm": (b"a {\nz=0:\n" + b"z=z*z+pixel\n" * 1_000_000 + b"|z|<4\n}", "long|many"),
                 "nested.toml": (b"a = " + b"[" * 1_000_000, "no location"),
                 "phases.toml": (b"[location]\nzoom = '1'\n" + b"[[formula]]\npower = 2\n" * 500_000, "32|many"),
                 "large.kfr": (b"Re: 0\n" * 3_000_000, "16 MB"),
                 "boast.png": (png[:33] + b"\x7f\xff\xff\xfftEXtJuliascope\0{", "damaged"),
                 "bomb.png": (with_chunk(png, b"zTXt", b"Juliascope\0\0" + bomb).replace(b"tEXt", b"teXt"), "16 MB|no scene")}
        cases = [(["render", "/dev/zero"], "16 MB"), (["render", "--palette=/dev/zero"], "16 MB"),
                 (["render", "--kernel=/dev/zero"], "16 MB"), (["render", "--size=131073x1"], "131072"),
                 (["render", "--iterations=1000000000000000001"], "1e18"), (["render", "--zoom=1e1000001"], "1e1000000"),
                 (["render", "--center=1e999999999,0"], "1000000"), (["render", "--center=1e-999999999,0"], "2500000"),
                 (["render", "--samples=1025"], "1024"), (["render", "--threads=1025"], "1024"),
                 (["render", "--formula=" + "(" * 10_000], "4096"), (["render", "--formula=" + "(" * 33 + "z" + ")" * 33], "32"),
                 (["render", "--formula=z^1e9^1e9+c"], "column"), (["render", "--palette=" + "#123456," * 5000], "colours"),
                 (["video", "--seconds=1e5"], "1000000"), (["video", "--fps=241"], "240"),
                 (["video", "--size=8193x8"], "8192"), (["bench", "--size=16385x8"], "16384"),
                 (["render", "--formula=" + "z^2+c;" * 32 + "z^2+c"], "32"), (["render", "--look=" + "smooth;" * 9], "8 layers"),
                 (["render", "--look=" + "(" * 50_000], "255"), (["render", "--start=" + "1+" * 600 + "1"], "1024"),
                 (["render", "--formula=z^2+c" + "".join(f"+asin(z+{n})" for n in range(300))], "operations"),
                 (["render", *(f"--param=a{n}=1" for n in range(17))], "16"), (["video", "--timeline=/dev/zero"], "16 MB"),
                 (["render", "--look=/dev/zero"], "16 MB")]
        for name, (content, limit) in files.items():
            (self.folder / name).write_bytes(content)
            cases.append((["render", name], limit))
        output = {"render": ["-o", "no.png"], "video": ["-o", "no.mp4"], "bench": []}
        for arguments, limit in cases:
            with self.subTest(" ".join(arguments)[:60]):
                self.assertRegex(self.run_program(*arguments, *output[arguments[0]], status=2, preexec_fn=cap).stderr, limit)
        self.assertEqual(self.files(), sorted(files))
