"""Prints how the CLI's cost grows on inputs whose shape invites a quadratic algorithm.

usage: shapes.py IRSCOPE FOLDER

FOLDER has a script for each shape, which prints a module of the size that it is given.
"""

import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from native import IPSCCP, compare

FACTOR = 10


@dataclass(frozen=True)
class Shape:
    title: str
    script: str
    size: int
    # The file goes between these.
    before: tuple[str, ...]
    after: tuple[str, ...] = ()


SHAPES = (
    Shape("Slots live across many branches", "mem2reg_live_slots", 5_000, ("opt", "-passes=mem2reg")),
    Shape("Loads from a constant array", "const_array_loads", 20_000, ("opt", IPSCCP)),
    Shape("Undefined structs", "missing_structs", 20_000, ("fmt",)),
    Shape("Notes", "many_notes", 5_000, ("trace", "ipsccp")),
    Shape("Warnings on one line", "one_line_warnings", 3_000, ("lattice", "ipsccp")),
    Shape("`noundef` arguments", "many_args", 10_000, ("opt", IPSCCP)),
    Shape("The same, explained", "many_args", 10_000, ("why",), ("@f", "%r")),
    Shape("An `insertvalue` chain, up to its limit", "wide_struct", 140, ("why",), ("@f", "%r")),
    Shape("The same, past its limit", "wide_struct", 300, ("why",), ("@f", "%r")),
)


def command_for(irscope: str, shape: Shape, size: int, scripts: Path, folder: Path) -> list[str]:
    file = folder / f"{shape.script}-{size}.ll"
    with file.open("wb") as out:
        subprocess.run([sys.executable, scripts / f"{shape.script}.py", str(size)], stdout=out, check=True)
    return [irscope, *shape.before, str(file), *shape.after]


def is_refused(command: list[str]) -> bool:
    # A child's peak memory starts at this process's, so its megabytes of warnings must not be read in.
    with tempfile.TemporaryFile() as messages:
        result = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=messages, check=False)
        messages.seek(0)
        return result.returncode == 1 and b"error: unsupported" in messages.readline()


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    irscope, scripts = sys.argv[1], Path(sys.argv[2])
    print(f"\n| Shape | Command | Size | At {FACTOR} times that | Times the CPU time | Times the memory |")
    print("|---|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for shape in SHAPES:
            sizes = (shape.size, FACTOR * shape.size)
            small, large = (command_for(irscope, shape, size, scripts, Path(folder)) for size in sizes)
            figures = "refused | |"
            if not is_refused(large):
                before, after = compare(small, large)
                figures = (
                    f"{after.cpu_seconds:.2f} s, {after.megabytes:.0f} MB "
                    f"| {after.cpu_seconds / before.cpu_seconds:.1f} | {after.megabytes / before.megabytes:.1f}"
                )
            print(f"| {shape.title} | {shape.before[0]} | {shape.size:,} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
