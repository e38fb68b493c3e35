#!/usr/bin/env python3
"""Brings one release's rows of src/ir/intrinsics/table.txt up to date, from that release's library.

With --check, fails instead if they are not current. The reader, src/ir/intrinsics/table.rs, describes the format.
"""

import argparse
import os
import subprocess
import sys
from collections.abc import Iterator
from ctypes import (
    POINTER,
    Structure,
    addressof,
    byref,
    c_bool,
    c_int64,
    c_size_t,
    c_uint,
    c_uint64,
    c_void_p,
    cast,
    string_at,
)
from itertools import count
from pathlib import Path
from typing import NamedTuple

from libllvm import Llvm

TABLE = Path(__file__).resolve().parent.parent / "src/ir/intrinsics/table.txt"

# What the C API does not offer.
GET_DESCRIPTORS = "_ZN4llvm9Intrinsic28getIntrinsicInfoTableEntriesEjRNS_15SmallVectorImplINS0_13IITDescriptorEEE"
GET_ATTRIBUTES = "_ZN4llvm9Intrinsic13getAttributesERNS_11LLVMContextEjPNS_12FunctionTypeE"
GET_SET = "_ZNK4llvm13AttributeList13getAttributesEj"
SET_BEGIN, SET_END = "_ZNK4llvm12AttributeSet5beginEv", "_ZNK4llvm12AttributeSet3endEv"
GET_KIND_NAME = "_ZN4llvm9Attribute19getNameFromAttrKindENS0_8AttrKindE"
IS_INT = "_ZNK4llvm9Attribute14isIntAttributeEv"
GET_RANGE = "_ZNK4llvm9Attribute23getValueAsConstantRangeEv"

MOST_PARAMETERS = 64
FUNCTION_INDEX = c_uint(-1)
# No target's, and after all the others.
LAST_INTRINSIC = "xcore.zext"


class Encoding(NamedTuple):
    """How a release lays out `Intrinsic::IITDescriptor`, from llvm/IR/Intrinsics.h."""

    # Our word for each of its kinds, in the order of their enum.
    kinds: str
    # Where the number of an overload starts in a descriptor's field, and where the constraint on it does.
    number_shift: int
    constraint_shift: int
    constraints: dict[int, str]
    # Whether the function that gives the descriptors also returns a tuple, and keeps `...` to itself.
    returns_tuple: bool


ENCODINGS = {
    22: Encoding(
        kinds="void ... mmx token metadata f16 bf16 f32 f64 f128 i v p struct any wider narrower part like pointers "
        "element halved quartered bits x86amx ppcf128 svcount",
        number_shift=3,
        constraint_shift=0,
        constraints={0: "any", 1: "anyint", 2: "anyfloat", 3: "anyvector", 4: "anyptr", 7: "same"},
        returns_tuple=False,
    ),
    23: Encoding(
        kinds="void ... mmx token metadata f16 bf16 f32 f64 f128 i v p struct x86amx ppcf128 svcount externref "
        "funcref any same wider narrower part like element halved quartered bits pointers",
        number_shift=0,
        constraint_shift=8,
        constraints={
            0x00: "any",
            0x01: "anyint",
            0x02: "anyfloat",
            0x10: "anyvector",
            0x11: "anyintvector",
            0x12: "anyfloatvector",
            0x13: "anyptrvector",
            0x21: "anyintscalar",
            0x22: "anyfloatscalar",
            0x23: "anyptr",
        },
        returns_tuple=True,
    ),
}


class Row(NamedTuple):
    name: str
    signature: str
    attributes: str


class Descriptor(Structure):
    _fields_ = (("kind", c_uint), ("field", c_uint), ("scalable", c_bool))


class SmallVector(Structure):
    _fields_ = (("begin", POINTER(Descriptor)), ("size", c_uint), ("capacity", c_uint), ("room", Descriptor * 256))


class DescriptorTuple(Structure):
    """`std::tuple<ArrayRef<IITDescriptor>, unsigned, bool>`, which is only ever written."""

    _fields_ = (("words", c_uint64 * 4),)


class StringRef(Structure):
    _fields_ = (("data", c_void_p), ("size", c_size_t))


class ConstantRange(Structure):
    _fields_ = (("lower", c_int64), ("lower_width", c_uint), ("upper", c_int64), ("upper_width", c_uint))


def word(descriptor: Descriptor, encoding: Encoding) -> str:
    """One descriptor as src/ir/intrinsics/signature.rs reads it. Both are in prefix notation."""
    kind, field = encoding.kinds.split()[int(descriptor.kind)], descriptor.field
    number = field >> encoding.number_shift & 0x1F
    match kind:
        case "mmx":
            return "v1 i64"
        case "v":
            return f"nxv{field}" if descriptor.scalable else f"v{field}"
        case "i" | "p" | "struct":
            return f"{kind}{field}"
        case "any":
            constraint = (field ^ number << encoding.number_shift) >> encoding.constraint_shift
            return f"{encoding.constraints[constraint]}{number}"
        case "same" | "wider" | "narrower" | "like" | "element" | "halved" | "quartered" | "bits":
            return f"{kind}{number}"
        case "part":
            return f"part{field & 0xFFFF} {field >> 16}"
        case "pointers":
            # The overload that it becomes comes after the one that it depends on.
            model, own = sorted([field & 0xFFFF, field >> 16])
            return f"pointers{own} {model}"
    return kind


def signature(llvm: Llvm, intrinsic: int) -> str:
    encoding, vector = ENCODINGS[llvm.release()], SmallVector()
    vector.begin, vector.capacity = cast(addressof(vector.room), POINTER(Descriptor)), len(vector.room)
    llvm.call(GET_DESCRIPTORS, intrinsic, byref(vector), returns=DescriptorTuple if encoding.returns_tuple else None)
    return " ".join(word(vector.begin[index], encoding) for index in range(vector.size))


def attribute(llvm: Llvm, handle: c_void_p) -> str:
    kind = llvm.call("LLVMGetEnumAttributeKind", handle, returns=c_uint)
    spelling = llvm.call(GET_KIND_NAME, kind, returns=StringRef)
    name = string_at(spelling.data, spelling.size).decode()
    if name == "range":
        bounds = llvm.call(GET_RANGE, byref(handle), returns=POINTER(ConstantRange)).contents
        return f"range={bounds.lower}={bounds.upper}"
    if llvm.call(IS_INT, byref(handle), returns=c_bool):
        return f"{name}={llvm.call('LLVMGetEnumAttributeValue', handle, returns=c_uint64)}"
    return name


def attributes(llvm: Llvm, intrinsic: int, function_type: c_void_p, positions: int) -> str:
    whole = llvm.call(GET_ATTRIBUTES, llvm.context, intrinsic, function_type)

    def words(index: int | c_uint) -> str:
        members = llvm.call(GET_SET, byref(whole), index)
        begin, end = (llvm.call(symbol, byref(members)).value or 0 for symbol in (SET_BEGIN, SET_END))
        return " ".join(attribute(llvm, c_void_p.from_address(at)) for at in range(begin, end, 8))

    sets = [f"{index} {text}" for index in range(positions) if (text := words(index))]
    return ",".join([words(FUNCTION_INDEX), *sets]) or ","


def intrinsics(llvm: Llvm) -> Iterator[Row]:
    # The function type only gives a `range` its width.
    i64 = llvm.call("LLVMInt64TypeInContext", llvm.context)
    parameters = (c_void_p * MOST_PARAMETERS)(*[i64] * MOST_PARAMETERS)
    function_type = llvm.call("LLVMFunctionType", i64, parameters, MOST_PARAMETERS, False)
    for intrinsic in count(1):
        base = llvm.call("_ZN4llvm9Intrinsic11getBaseNameEj", intrinsic, returns=StringRef)
        name, types = string_at(base.data, base.size).decode().removeprefix("llvm."), signature(llvm, intrinsic)
        yield Row(name, types, attributes(llvm, intrinsic, function_type, types.count(" ") + 1))
        if name == LAST_INTRINSIC:
            return


def read_column(section: str) -> Iterator[int]:
    last = -1
    for entry in section.split():
        last += entry == "+"
        yield last if entry == "+" else last - int(entry)


def read_table(text: str) -> dict[Row, set[int]]:
    """Each row, and the releases that have it."""
    names, *sections = text.split("\n\n")
    columns = [
        [values[index] for index in read_column(column)]
        for column, values in zip(sections[:3], map(str.splitlines, sections[3:]), strict=True)
    ]
    rows, name = {}, ""
    for line, types, attrs, releases in zip(names.splitlines(), *columns, strict=True):
        name = name[: ord(line[0]) - ord("!")] + line[1:]
        rows[Row(name, types, attrs)] = set(map(int, releases.split()))
    return rows


def write_column(values: list[str]) -> tuple[str, str]:
    """The column, and the distinct values that it refers to."""
    numbers: dict[str, int] = {}
    entries = []
    for value in values:
        entries.append(str(len(numbers) - 1 - numbers[value]) if value in numbers else "+")
        numbers.setdefault(value, len(numbers))
    return " ".join(entries), "\n".join(numbers)


def write_table(table: dict[Row, set[int]]) -> str:
    """Columns stand apart because that compresses best."""
    rows = sorted((row for row in table if table[row]), key=lambda row: (row.name, min(table[row])))
    names, previous = [], ""
    for row in rows:
        shared = min(len(os.path.commonprefix([previous, row.name])), ord("~") - ord("!"))
        names.append(chr(ord("!") + shared) + row.name[shared:])
        previous = row.name
    columns = [
        write_column([row.signature for row in rows]),
        write_column([row.attributes for row in rows]),
        write_column([" ".join(map(str, sorted(table[row]))) for row in rows]),
    ]
    return "\n\n".join(["\n".join(names), *(pair[0] for pair in columns), *(pair[1] for pair in columns)]) + "\n"


def default_library() -> str:
    """That of the LLVM in LLVM_BIN, or else of llvm-config-22."""
    folder = os.environ.get("LLVM_BIN")
    config = str(Path(folder) / "llvm-config") if folder else "llvm-config-22"
    return subprocess.check_output([config, "--link-shared", "--libfiles", "core"], text=True).strip()


def main() -> None:
    """Writes or checks the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", nargs="?", help="the path of libLLVM; by default, LLVM 22's")
    parser.add_argument("--check", action="store_true")
    given = parser.parse_args()
    llvm, old = Llvm(given.library or default_library()), TABLE.read_text()
    table = {row: releases - {llvm.release()} for row, releases in read_table(old).items()}
    for row in intrinsics(llvm):
        table.setdefault(row, set()).add(llvm.release())
    if not given.check:
        TABLE.write_text(write_table(table))
    elif write_table(table) != old:
        sys.exit(f"{TABLE} is out of date for LLVM {llvm.release()}: run {sys.argv[0]}")


if __name__ == "__main__":
    main()
