"""Builds selfplay.cu for an H100, and keeps its games and lessons in the GPU's memory."""

import ctypes
import hashlib
import subprocess
from pathlib import Path

import torch

from patience.solver.coach.features import GRIDS, STAGES, starts
from patience.solver.coach.network import NETWORK
from training.coach.lessons import TALLY, blank_counts
from training.coach.model import tables

SCALE = 2048
"""Of the fixed-point first layer, whose units must stay within ±16."""
GAMES_PER_PROCESSOR = 24
CYCLES_A_SECOND = 1.8e9
OPTIONS = ("-O3", "-std=c++17", "--use_fast_math", "-arch=sm_90", "-shared", "-Xcompiler", "-fPIC")
HERE = Path(__file__).parent


def constants():
    yield "UNIT", f"{1 / SCALE}f"
    for name, (layout, offset) in NETWORK.fields.items():
        yield f"AT_{name}", offset // 4
        yield f"{name}_ROWS", layout.shape[0]
    for table, grids in GRIDS.items():
        yield from ((f"{table}_{grid}", start) for grid, start in zip(grids, starts(table), strict=False))


def build():
    flags = [f"-D{name.upper()}={value}" for name, value in constants()]
    source = "".join(flags + [path.read_text() for path in sorted(HERE.glob("*.cu*"))])
    built = HERE / "build" / f"{hashlib.sha256(source.encode()).hexdigest()[:12]}.so"
    if not built.exists():
        built.parent.mkdir(exist_ok=True)
        subprocess.run(["nvcc", *OPTIONS, *flags, HERE / "selfplay.cu", "-o", built], check=True)
    return ctypes.CDLL(str(built))


def address(tensor):
    return ctypes.c_void_p(tensor.data_ptr())


def struct(*fields):
    """Of pointers and 64-bit numbers."""
    return (ctypes.c_int64 * len(fields))(
        *(each.data_ptr() if torch.is_tensor(each) else each for each in fields)
    )


def check(code):
    if code:
        raise RuntimeError(f"CUDA error {code}")


class GpuPlayers:
    """Like selfplay.Players, but `play` only starts the games. They are over when `wait` returns."""

    def __init__(self, rules, options):
        self.rules, self.window, self.seed = rules, options.window, options.seed
        self.kernels, self.stream = build(), torch.cuda.Stream()
        self.count = GAMES_PER_PROCESSOR * torch.cuda.get_device_properties().multi_processor_count
        self.games = torch.zeros(self.count, self.kernels.game_size(), dtype=torch.uint8)
        # Twice the window, so that no lesson is read while it is being written over.
        self.lessons = torch.zeros(2 * self.window, self.kernels.lesson_size(), dtype=torch.uint8)
        self.written, self.shelved = torch.zeros(2, dtype=torch.int64)
        self.tally = torch.zeros(len(TALLY), dtype=torch.float64)
        self.batch, self.known = options.batch, 0

    def play(self, weights, seconds):
        fixed = (weights * SCALE).round().int().view(-1, 2)
        parts = tables(weights)
        head = [parts[f"{name}_to_head"].view(STAGES, -1, 4, 32, 2) for name in ("column", "joint", "suit")]
        head = torch.cat(head, 1).transpose(2, 3).contiguous().half()
        self.in_use = weights.clone(), fixed[:, 0] + fixed[:, 1] * 65536, head
        library = struct(
            self.lessons, self.written, len(self.lessons), self.known, min(self.known, self.window)
        )
        self.stream.wait_stream(torch.cuda.current_stream())
        check(
            self.kernels.play(
                ctypes.c_void_p(self.stream.cuda_stream),
                address(self.games),
                self.count,
                self.rules.ctypes,
                struct(*self.in_use),
                library,
                address(self.tally),
                self.seed,
                ctypes.c_int64(int(seconds * CYCLES_A_SECOND)),
            )
        )

    def wait(self):
        torch.cuda.synchronize()
        self.known = int(self.shelved.copy_(self.written))

    def take_tally(self):
        tally = dict(zip(TALLY, self.tally.tolist(), strict=True))
        self.tally.zero_()
        return tally

    def sample(self):
        ages = torch.randint(1 << 40, (self.batch,)) % self.shelved.clamp(max=self.window)
        picks = (self.shelved - 1 - ages) % len(self.lessons)
        stream = ctypes.c_void_p(torch.cuda.current_stream().cuda_stream)
        suits = int(self.rules["suits"][0])
        counts = blank_counts(self.batch, suits, torch.float16)
        check(
            self.kernels.describe(
                stream, address(self.lessons), address(picks), self.batch, suits, struct(*counts)
            )
        )
        return counts


def recorded(step):
    """A step as one CUDA graph, since launching its kernels one by one takes longer than they run."""
    stream, graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()
    torch.cuda.synchronize()
    with torch.cuda.stream(stream):
        step()
    with torch.cuda.graph(graph, stream=stream):
        step()
    return graph.replay
