"""Times the CLI against LLVM 22 on the same files, in turn, and prints ratios.

usage: native.py IRSCOPE FILE...
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass
from pathlib import Path

ROUNDS = 9
IPSCCP = "-passes=ipsccp<no-func-spec>"

# For each job, irscope's command and LLVM's.
Jobs = dict[str, tuple[list[str], list[str]]]


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float


def llvm(tool: str) -> str:
    folder = os.environ.get("LLVM_BIN")
    return str(Path(folder, tool)) if folder else f"{tool}-22"


def run(command: Sequence[str]) -> Cost:
    """The wall time, the time on all cores and the peak memory of the whole process."""
    start = time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    seconds = time.perf_counter() - start
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode:
        sys.exit(f"failed with status {child.returncode}: {' '.join(command)}")
    unit = 1 if sys.platform == "darwin" else 1024
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * unit / 2**20)


def compare(*commands: Sequence[str]) -> list[Cost]:
    """The median cost of each command. They take turns, so that a busy moment hits them alike."""
    rounds = [[astuple(run(command)) for command in commands] for _ in range(ROUNDS)]
    return [Cost(*map(statistics.median, zip(*costs, strict=True))) for costs in zip(*rounds, strict=True)]


def text_jobs(irscope: str, file: Path, out: str) -> Jobs:
    rest = [str(file), "-o", out]
    return {
        "as": ([irscope, "as", *rest], [llvm("llvm-as"), "-disable-verify", *rest]),
        "opt": ([irscope, "opt", IPSCCP, *rest], [llvm("opt"), "-disable-verify", "-S", IPSCCP, *rest]),
    }


def bitcode_jobs(irscope: str, file: Path, out: str) -> Jobs:
    """The jobs on what `llvm-as` makes of the file."""
    bitcode = Path(out).with_name("in.bc")
    run([llvm("llvm-as"), str(file), "-o", str(bitcode)])
    rest = [str(bitcode), "-o", out]
    return {
        "fmt of its bitcode": ([irscope, "fmt", *rest], [llvm("llvm-dis"), *rest]),
        "opt of its bitcode": text_jobs(irscope, bitcode, out)["opt"],
    }


def against_llvm(jobs: Callable[[str, Path, str], Jobs], irscope: str, files: Sequence[Path], out: str) -> None:
    print("| File | Job | irscope | LLVM | Times as fast | By CPU time | irscope's memory | LLVM's | Share |")
    print("|---|---|--:|--:|--:|--:|--:|--:|--:|")
    speeds, cpu_speeds, shares = [], [], []
    for file in files:
        for job, commands in jobs(irscope, file, out).items():
            ours, theirs = compare(*commands)
            speeds.append(theirs.seconds / ours.seconds)
            cpu_speeds.append(theirs.cpu_seconds / ours.cpu_seconds)
            shares.append(ours.megabytes / theirs.megabytes)
            print(
                f"| {file.name} | {job} | {ours.seconds:.2f} s | {theirs.seconds:.2f} s "
                f"| {speeds[-1]:.1f} | {cpu_speeds[-1]:.1f} "
                f"| {ours.megabytes:.0f} MB | {theirs.megabytes:.0f} MB | {shares[-1]:.2f} |",
                flush=True,
            )
    print(f"| The weakest | | | | {min(speeds):.1f} | {min(cpu_speeds):.1f} | | | {max(shares):.2f} |\n", flush=True)


def write_chain(path: Path, functions: int) -> None:
    """A module of internal functions, each with a loop, metadata and a call to the one before it."""
    with path.open("w") as out:
        out.write(f"define i32 @main() {{\n  %r = call i32 @f{functions}(i32 3)\n  ret i32 %r\n}}\n")
        out.write("declare i32 @f0(i32)\n")
        for n in range(1, functions + 1):
            out.write(
                f"define internal i32 @f{n}(i32 %x) {{\nentry:\n  br label %loop\nloop:\n"
                f"  %i = phi i32 [ 0, %entry ], [ %next, %loop ]\n  %next = add nuw i32 %i, {n}, !tag !{n}\n"
                f"  %more = icmp ult i32 %next, %x\n  br i1 %more, label %loop, label %done\ndone:\n"
                f'  %r = call i32 @f{n - 1}(i32 %x)\n  ret i32 %r\n}}\n!{n} = !{{!"f{n}", i32 {n}}}\n'
            )


def growth(irscope: str, folder: Path, out: str) -> None:
    small, large = folder / "small.ll", folder / "large.ll"
    write_chain(small, 15_000)
    write_chain(large, 150_000)
    factor = large.stat().st_size / small.stat().st_size
    print(f"| Job, at {factor:.1f} times the input | Times the time | Times the memory |\n|---|--:|--:|")
    for job in ("as", "opt"):
        before, after = compare(*(text_jobs(irscope, file, out)[job][0] for file in (small, large)))
        print(f"| {job} | {after.seconds / before.seconds:.1f} | {after.megabytes / before.megabytes:.1f} |")


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        out = str(Path(folder, "out"))
        for jobs in (text_jobs, bitcode_jobs):
            against_llvm(jobs, sys.argv[1], [Path(file) for file in sys.argv[2:]], out)
        growth(sys.argv[1], Path(folder), out)


if __name__ == "__main__":
    main()
