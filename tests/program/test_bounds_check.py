"""The checks that are written into the user's kernel. They are assembled anywhere, and run only on a real card."""

import re
import shutil
import subprocess

from harness import ProgramTest, read_counts
from test_cuda_faults import driver
from test_learning import NeedsCompiler

# The statements stand on line 11. The compiler cannot know that `ten` is 10.
KERNEL = """__device__ int counter, table[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
__constant__ int squares[4] = {0, 1, 4, 9};
__device__ __noinline__ int fetch(const int *from, int place) { return from[place]; }
__device__ __noinline__ int relay(int place) { int own[3] = {place, 5, 6}; return fetch(own, place); }
__device__ int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
__device__ Sample shade(Pixel pixel)
{
    int ten = pixel.limit, result = 0;
    int mine[4] = {ten, 7, 8, 9};
    __shared__ int ours[8];
    %s
    return escaped(result, 1e5f);
}
"""

GOOD = {
    "result = mine[ten - 7] + mine[ten - 10];": 19,
    "result = table[ten + 5] + squares[ten - 7] + table[1];": 25,
    "ours[ten - 3] = 6; result = ((volatile int *)ours)[ten - 3];": 6,
    "atomicAdd(&counter, 1); result = __ldg(&table[ten]);": 10,
    "const int *any = pixel.in_middle ? mine : ten > 9 ? squares : table; result = any[ten - 7];": 9,
    "ours[0] = 2; result = fetch(mine, ten - 7) + fetch(table, ten) + fetch(squares, 2) + fetch(ours, 0);": 25,
    "result = relay(ten - 8) + fib(ten);": 61,
    "volatile int *heap = new int[4]; heap[ten - 7] = 3; result = heap[3]; delete[] heap;": 3,
    "result = 100 * sin(ten * 1e10) * sinf(ten * 1e6f) + pow(ten, 2.0) + 0.5;": 139,
    'if (pixel.in_middle) printf("%d %s\\n", ten, "ten"); assert(ten == 10); result = 1;': 1,
    "volatile int large[3000]; large[ten * 299] = 4; result = fetch((int *)large, 2990);": 4,
}

BAD = {
    "result = mine[ten * 100000];": "line 11: it read outside",
    "result = mine[ten - 11];": "line 11: it read outside",
    "result = squares[ten - 6];": "line 11: it read outside",
    "table[ten * 100000000] = 1;": "line 11: it wrote outside",
    "((volatile int *)ours)[ten - 2] = 1;": "line 11: it wrote outside",
    "if (pixel.in_middle) *(volatile int *)8192 = 1;": "line 11: it wrote outside",
    "atomicAdd(&counter + ten * 1000000, 1);": "line 11: it wrote outside",
    "result = *(int *)((char *)table + ten);": "line 11: it read outside",
    "result = fetch(mine, ten - 6);": "line 3: it read outside",
    "result = fetch(mine, ten * -10);": "line 3: it read outside",
    "volatile int *heap = (int *)malloc(ten * 100000000); *heap = 1;": "line 11: it wrote outside",
    "result = relay(ten);": "line 3: it read outside",
    "result = fib(ten * 1000);": "line 5: the recursion is too deep",
    "assert(ten == 9);": "line 11: an assertion failed",
    "if (pixel.in_middle) __trap();": "line 11: it reached a trap",
}


class Guarded(ProgramTest):
    def draw(self, statements, **options):
        (self.folder / "checked.cu").write_text(KERNEL % statements)
        return self.run_program("render", "--kernel=checked.cu", "--device=cuda", "--size=16x8", "--iterations=10", "--cycle-length=9",
                                "--counts=counts.npy", **options).stderr


class Anywhere(Guarded, NeedsCompiler):
    def test_the_checks_assemble_and_name_the_users_line(self):
        if not shutil.which("ptxas"):
            self.skipTest("needs ptxas")
        ptx = self.folder / "checked.ptx"
        for statements, fault in {**dict.fromkeys(GOOD, ""), **BAD}.items():
            with self.subTest(statements):
                self.draw(statements, environment=driver(FAKE_CUDA_PTX=str(ptx)))
                subprocess.run(["ptxas", "-arch=sm_80", ptx, "-o", self.folder / "checked.cubin"], check=True)
                if fault:
                    self.assertIn(re.search(r"\d+", fault)[0], re.findall(r"\[fault_note\], \{\d, (\d+)", ptx.read_text()))
                ptx.unlink()

    def test_a_kernel_that_uses_no_memory_is_left_as_it_is(self):
        self.run_program("render", "--kernel", self.kernel, "--size=16x8", "-o", "out.png",
                         environment=driver(FAKE_CUDA_PTX="checked.ptx"))
        self.assertNotIn("checked.ptx", self.files())

    def test_a_note_becomes_a_message(self):
        self.assertIn("at line 14: it wrote outside",
                      self.draw("table[ten] = 1;", status=1, environment=driver(FAKE_CUDA_NOTE="2 14")))

    def test_an_old_driver_runs_it_unchecked_and_says_so(self):
        self.assertIn("without checks", self.draw("table[ten] = 1;", environment=driver(FAKE_CUDA_OLD="1")))


class OnACard(Guarded):
    def setUp(self):
        super().setUp()
        try:
            self.draw("")
        except AssertionError as refusal:
            if "needs CUDA and NVRTC" not in str(refusal):
                raise
            self.skipTest("needs an NVIDIA card and NVRTC")
        # Unchecked, the bad kernels would really fault.
        if "without checks" in self.draw("table[ten] = 1;"):
            self.skipTest("needs a driver that is as new as NVRTC")

    def test_good_kernels_give_their_results(self):
        for statements, result in GOOD.items():
            with self.subTest(statements):
                self.assertNotIn("without checks", self.draw(statements))
                self.assertEqual(read_counts(self.folder / "counts.npy"), [[result] * 16] * 8)

    def test_bad_kernels_are_stopped_at_their_line(self):
        for statements, fault in BAD.items():
            self.assertIn(fault, self.draw(statements, status=1), statements)
