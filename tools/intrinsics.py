#!/usr/bin/env python3
"""Writes src/ir/intrinsics/table.txt from the headers of an installed LLVM 22.

With --check, fails instead if the file is not what would be written. The reader,
src/ir/intrinsics/table.rs, describes the format.
"""

import argparse
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

TABLE = Path(__file__).resolve().parent.parent / "src/ir/intrinsics/table.txt"

LEAVES = {
    "Done": "void",
    "VARARG": "...",
    "MMX": "v1 i64",
    "AMX": "x86amx",
    "TOKEN": "token",
    "METADATA": "metadata",
    "PTR": "p0",
    "EXTERNREF": "p10",
    "FUNCREF": "p20",
    "EMPTYSTRUCT": "struct0",
    "AARCH64_SVCOUNT": "svcount",
}
DERIVED = {
    "EXTEND_ARG": "wider",
    "TRUNC_ARG": "narrower",
    "VEC_ELEMENT": "element",
    "SUBDIVIDE2_ARG": "halved",
    "SUBDIVIDE4_ARG": "quartered",
    "VEC_OF_BITCASTS_TO_INT": "bits",
    "SAME_VEC_WIDTH_ARG": "like",
}
OVERLOADS = {
    0: "any",
    1: "anyint",
    2: "anyfloat",
    3: "anyvector",
    4: "anyptr",
    7: "same",
}


def include_folder() -> Path:
    """The headers of the LLVM in LLVM_BIN, or else of llvm-config-22."""
    folder = os.environ.get("LLVM_BIN")
    config = str(Path(folder) / "llvm-config") if folder else "llvm-config-22"
    return Path(subprocess.check_output([config, "--includedir"], text=True).strip())


def array(source: str, name: str) -> str:
    """The initializer of a C++ array, without block comments."""
    body = source.split(f" {name}[] = {{", 1)[1].split("};", 1)[0]
    return re.sub(r"/\*.*?\*/", "", body)


def decode_type(codes: Iterator[int], kinds: dict[int, str], kind: str) -> str:
    """One type of a signature, in prefix notation."""

    def inner() -> str:
        return decode_type(codes, kinds, kinds[next(codes)])

    if kind in LEAVES:
        return LEAVES[kind]
    if re.fullmatch(r"(I|F|BF|PPCF)\d+", kind):
        return kind.lower()
    if re.fullmatch(r"V\d+", kind):
        return f"{kind.lower()} {inner()}"
    if kind in DERIVED:
        word = f"{DERIVED[kind]}{next(codes, 0) >> 3}"
        return f"{word} {inner()}" if kind == "SAME_VEC_WIDTH_ARG" else word
    match kind:
        case "SCALABLE_VEC":
            return f"nx{inner()}"
        case "ANYPTR":
            return f"p{next(codes)}"
        case "STRUCT":
            count = next(codes) + 2
            return " ".join([f"struct{count}", *(inner() for _ in range(count))])
        case "ARG":
            info = next(codes, 0)
            return f"{OVERLOADS[info & 7]}{info >> 3}"
        case "ONE_NTH_ELTS_VEC_ARG":
            return f"part{next(codes)} {next(codes)}"
        case "VEC_OF_ANYPTRS_TO_ELT":
            return f"pointers{next(codes)} {next(codes)}"
    raise ValueError(f"unknown type code IIT_{kind}")


def signatures(source: str) -> list[str]:
    """Each intrinsic's return type and then its parameter types."""
    kinds = {int(n): name for name, n in re.findall(r"IIT_(\w+) = (\d+),", source)}
    long = [int(n) for n in re.findall(r"\d+", array(source, "IIT_LongEncodingTable"))]
    result = []
    for start, packed in re.findall(r"\(1U<<15\) \| (\d+)|0x(\w+)", array(source, "IIT_Table")):
        codes = iter(long[int(start) :] if start else [int(n, 16) for n in reversed(packed)])
        types = [decode_type(codes, kinds, kinds[next(codes)])]
        while code := next(codes, 0):
            types.append(decode_type(codes, kinds, kinds[code]))
        result.append(" ".join(types))
    return result


def attribute_sets(source: str, function: str, spellings: dict[str, str]) -> list[str]:
    """The sets that one of the generated functions can return, by number."""

    def word(call: str) -> str:
        numbers = re.findall(r"(?<![\w])-?\d+", call)
        if "CaptureInfo::none" in call:
            return "captures=0"
        if "MemoryEffects" in call:
            return f"memory={numbers[0]}"
        return "=".join([spellings[re.findall(r"C, Attribute::(\w+)", call)[0]], *numbers])

    body = source.split(f"static AttributeSet {function}(", 1)[1].split("\n}", 1)[0]
    cases = re.split(r"case \d+:", body)[1:]
    return [" ".join(map(word, re.findall(r"Attribute::get.*", case))) for case in cases]


def intrinsics(folder: Path) -> list[tuple[str, str, str]]:
    """Each intrinsic's name, signature and attributes, in LLVM's order."""
    source = (folder / "llvm/IR/IntrinsicImpl.inc").read_text()
    definitions = (folder / "llvm/IR/Attributes.td").read_text()
    spellings = dict(re.findall(r'def (\w+)\s*:\s*\w+Attr<"([^"]+)"', definitions))
    of_function = attribute_sets(source, "getIntrinsicFnAttributeSet", spellings)
    of_argument = attribute_sets(source, "getIntrinsicArgAttributeSet", spellings)
    pairs = re.findall(r"\{(\d+), (\d+)\}", array(source, "ArgAttrIdTable"))
    spans = re.findall(r"\{(\d+), (\d+)\}", array(source, "ArgAttributesInfoTable"))
    rows = re.findall(
        r"(\d+) << 8 \| (\d+), // llvm\.(\S+)",
        array(source, "IntrinsicsToAttributesMap"),
    )
    result = []
    for (function, arguments, name), signature in zip(rows, signatures(source), strict=True):
        start, count = map(int, spans[int(arguments)])
        sets = ["".join(of_function[int(function) : int(function) + 1])]
        sets += [f"{at} {of_argument[int(n)]}" for at, n in pairs[start : start + count]]
        result.append((name, signature, ",".join(sets)))
    return sorted(result)


def table(rows: list[tuple[str, str, str]]) -> str:
    """The rows in five sections. Columns stand apart because that compresses best."""
    types = {row[1]: 0 for row in rows}
    attributes = {row[2]: 0 for row in rows}
    types = {text: number for number, text in enumerate(types)}
    attributes = {text: number for number, text in enumerate(attributes)}
    names = []
    for previous, (name, _, _) in zip(["", *(row[0] for row in rows)], rows, strict=False):
        shared = len(os.path.commonprefix([previous, name]))
        names.append(f"{chr(ord('!') + shared)}{name[shared:]}")

    def column(numbers: list[int]) -> str:
        seen = -1
        words = []
        for number in numbers:
            words.append("+" if number > seen else str(seen - number))
            seen = max(seen, number)
        return " ".join(words)

    sections = [
        "\n".join(names),
        column([types[row[1]] for row in rows]),
        column([attributes[row[2]] for row in rows]),
        "\n".join(types),
        "\n".join(text or "," for text in attributes),
    ]
    return "\n\n".join(sections) + "\n"


def main() -> None:
    """Writes or checks the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    check = parser.parse_args().check
    text = table(intrinsics(include_folder()))
    if not check:
        TABLE.write_text(text)
    elif TABLE.read_text() != text:
        sys.exit(f"{TABLE} is out of date: run {sys.argv[0]}")


if __name__ == "__main__":
    main()
