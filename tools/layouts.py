#!/usr/bin/env python3
"""Brings one release's part of src/ir/triple/layouts.txt up to date, from that release's library.

It asks LLVM for the data layout of many triples, and writes the answers as rules. The reader,
src/ir/triple/layouts.rs, describes the format.
"""

import argparse
from collections import defaultdict
from collections.abc import Callable, Sequence
from ctypes import Structure, byref, c_char, c_char_p, c_size_t, c_uint8, c_void_p, create_string_buffer, string_at
from pathlib import Path

from libllvm import Llvm

TABLE = Path(__file__).resolve().parent.parent / "src/ir/triple/layouts.txt"

# What the C API offers only for the targets that were built.
PARSE_TRIPLE = "_ZN4llvm6TripleC1ERKNS_5TwineE"
COMPUTE_LAYOUT = "_ZNK4llvm6Triple17computeDataLayoutB5cxx11ENS_9StringRefE"

ARM_VERSIONS = """v4 v4t v5 v5e v5t v5te v5tej v6 v6j v6k v6kz v6l v6m v6t2 v7 v7a v7em v7hl v7k v7l v7m v7r v7s v7ve
    v8 v8a v8l v8r v8m.base v8m.main v8.1m.main v8.1a v8.2a v8.3a v8.4a v8.5a v8.6a v8.7a v8.8a v8.9a v9 v9a"""
ARCHITECTURES = [
    *"""aarch64 aarch64_32 aarch64_be amd64 amdgcn arc arm64 arm64_32 arm64e arm64ec avr bpf bpfeb bpfel csky dxil
    hexagon i386 i486 i586 i686 lanai loongarch32 loongarch64 m68k mips mips64 mips64el mips64r6 mips64r6el mipsel
    mipsisa32r6 mipsisa32r6el mipsisa64r6 mipsisa64r6el mipsr6 mipsr6el msp430 nvptx nvptx64 powerpc powerpc64
    powerpc64le powerpcle powerpcspe ppc ppc32 ppc32le ppc64 ppc64le ppcle r600 riscv32 riscv32be riscv64 riscv64be
    s390x sparc sparc64 sparcel sparcv9 spir spir64 spirv spirv1.5 spirv1.6 spirv32 spirv64 systemz ve wasm32 wasm64
    x86_64 x86_64h xcore xscale xtensa""".split(),
    *(f"dxilv1.{minor}" for minor in range(9)),
    *(f"spirv{bits}v1.{minor}" for bits in (32, 64) for minor in range(7)),
    *(base + version for base in ("arm", "armeb", "thumb", "thumbeb") for version in ["", *ARM_VERSIONS.split()]),
]

# The other parts of a triple. The first word of each stands for all that is not listed.
PARTS = {
    "vendor": "unknown amd apple",
    "os": """unknown aix amdhsa amdpal bridgeos cheriotrtos cuda darwin dragonfly driverkit elfiamcu emscripten freebsd
        freebsd8 freebsd9 freebsd10 freebsd11 freebsd12 fuchsia haiku hermit hurd ios kfreebsd linux liteos lv2 macos
        managarm mesa3d netbsd nvcl openbsd ps4 ps5 rtems serenity shadermodel solaris tvos uefi visionos vulkan wasi
        watchos win32 windows xros zos""",
    "environment": """unknown android code16 coreclr cygnus eabi eabihf gnu gnu_ilp32 gnuabi64 gnuabin32 gnueabi
        gnueabihf gnux32 itanium llvm macabi mlibc msvc musl muslabi64 muslabin32 musleabi musleabihf muslwali muslx32
        ohos pauthtest simulator""",
    "format": "unknown coff elf macho xcoff",
}
WORDS = [words.split() for words in PARTS.values()]

# For each part the words that it applies to, and last the layout.
Rule = tuple[str, ...]


class Twine(Structure):
    """One that holds a C string."""

    _fields_ = (("text", c_char_p), ("unused", c_size_t * 3), ("left", c_uint8), ("right", c_uint8))


class String(Structure):
    """libstdc++'s, which keeps a short text in itself."""

    _fields_ = (("data", c_void_p), ("size", c_size_t), ("short", c_char * 16))


def layout_of(llvm: Llvm, triple: str) -> str:
    c_string, empty = 3, 1
    parsed = create_string_buffer(256)
    llvm.call(PARSE_TRIPLE, parsed, byref(Twine(text=triple.encode(), left=c_string, right=empty)), returns=None)
    layout = llvm.call(COMPUTE_LAYOUT, parsed, b"", c_size_t(0), returns=String)
    return bytes(layout.short if layout.size < 16 else string_at(layout.data, layout.size)).decode()


def rules(answer: Callable[[Sequence[str]], str], chosen: tuple[str, ...] = ()) -> tuple[Rule, ...]:
    """The rules for the parts after those that are chosen. Words that behave as `unknown` does are left to a `*`."""
    if len(chosen) == len(WORDS):
        return ((answer(chosen),),)
    groups = defaultdict(list)
    for word in WORDS[len(chosen)]:
        groups[rules(answer, (*chosen, word))].append(word)
    others, *listed = groups
    named = [(" ".join(groups[rest]), *rule) for rest in listed for rule in rest]
    return (*named, *(("*", *rule) for rule in others))


def ask(llvm: Llvm) -> dict[str, str]:
    """The rules of each architecture, as lines."""
    tables: dict[str, str] = {}
    by_sample: dict[tuple[str, ...], str] = {}
    for arch in ARCHITECTURES:

        def answer(parts: Sequence[str], arch: str = arch) -> str:
            return layout_of(llvm, "-".join([arch, *parts]))

        # Spellings of one architecture agree wherever one part is varied, and are asked in full only once.
        systems = [("apple", os, "unknown", format) for os in WORDS[1] for format in ("unknown", "macho")]
        environments = [("amd", "linux", environment, "unknown") for environment in WORDS[2]]
        sample = tuple(answer(parts) for parts in systems + environments)
        if sample not in by_sample:
            by_sample[sample] = "".join("\t" + "\t".join(rule) + "\n" for rule in rules(answer))
        tables[arch] = by_sample[sample]
    return tables


def read() -> dict[int, dict[str, str]]:
    releases: dict[int, dict[str, str]] = defaultdict(dict)
    for section in TABLE.read_text().split("\nsince ")[1:] if TABLE.exists() else []:
        head, _, lines = section.partition("\n")
        release, *architectures = head.split()
        releases[int(release)] |= dict.fromkeys(architectures, lines.rstrip("\n") + "\n")
    return releases


def write(releases: dict[int, dict[str, str]]) -> None:
    text = "# Generated by tools/layouts.py.\n"
    text += "".join(f"{part} {' '.join(words[1:])}\n" for part, words in zip(PARTS, WORDS, strict=True))
    earlier: dict[str, str] = {}
    for release, tables in sorted(releases.items()):
        changed = defaultdict(list)
        for arch, lines in tables.items():
            if earlier.get(arch) != lines:
                changed[lines].append(arch)
        text += "".join(f"since {release} {' '.join(archs)}\n{lines}" for lines, archs in changed.items())
        earlier |= tables
    TABLE.write_text(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", help="the path of libLLVM")
    llvm = Llvm(parser.parse_args().library)
    write(read() | {llvm.release(): ask(llvm)})


if __name__ == "__main__":
    main()
