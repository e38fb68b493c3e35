//! What the solver takes from a triple: the data layout that is missing, and the C library.

use crate::both_rewrites;
use crate::support::irscope;

#[track_caller]
fn assert_as_llvm(pass: &str, text: &str) -> String {
    let [ours, theirs] = both_rewrites(pass, text);
    let heading = text.lines().next().unwrap();
    assert!(ours == theirs, "{pass}, {heading}\n{}", similar::TextDiff::from_lines(&theirs, &ours).unified_diff());
    ours
}

const SIZES: &str = "%pair = type { i32, i64 }
define i64 @size() {
  %end = getelementptr %pair, ptr null, i32 1
  %size = ptrtoint ptr %end to i64
  ret i64 %size
}
define void @accesses(ptr %p, ptr %q) {
  %slot = alloca i16
  %wide = load i128, ptr %p
  %stated = load i64, ptr %p, align 2
  store double 0.0, ptr %slot
  %old = atomicrmw xchg ptr %p, ptr %q monotonic
  %pair = cmpxchg ptr %p, ptr %q, ptr %old monotonic monotonic
  ret void
}";

#[test]
fn a_missing_layout_is_inferred_as_by_opt() {
    let triples = "x86_64-unknown-linux-gnu x86_64 x86_64-linux-gnux32 x86_64-pc-linux-gnux32 amd64-pc-windows-msvc19.29 \
        x86_64-apple-macosx10.15.0 x86_64-pc-windows-elf x86_64-pc-win32-macho x86_64-unknown-uefi i686-pc-windows-gnu \
        i686-pc-windows-msvc i386-apple-darwin9 i386-pc-elfiamcu i686-- aarch64-linux-gnu arm64-apple-ios14.0-simulator \
        arm64_32-apple-watchos aarch64-pc-windows-msvc aarch64_be-none-linux-gnu_ilp32 armv7-unknown-linux-gnueabihf \
        armv7a-none-eabi thumbv7m-apple-none-macho thumbv7k-apple-watchos thumbv7-apple-ios arm-unknown-netbsd \
        thumbv8.1m.main-none-none-eabi powerpc64-unknown-freebsd12.1 powerpc64-unknown-freebsd13.0 powerpc64-ibm-aix7.2 \
        powerpc64-unknown-linux-musl powerpc64le-unknown-linux-gnu ppc32-- mips64el-unknown-linux-gnuabin32 mips64 mipsel \
        riscv32 riscv64-unknown-elf s390x-ibm-zos s390x-ibm-linux wasm32-unknown-emscripten wasm64-unknown-wasip1 \
        nvptx64-nvidia-cuda spirv64-unknown-unknown bpfel hexagon loongarch64 sparcv9-sun-solaris msp430 \
        dxil-pc-shadermodel6.3-library unknown-unknown-linux";
    for triple in triples.split_whitespace() {
        assert_as_llvm("sccp", &format!("target triple = \"{triple}\"\n{SIZES}"));
    }
    let text = format!("target triple = \"x86_64-unknown-linux-gnu\"\n{SIZES}");
    assert!(assert_as_llvm("ipsccp<no-func-spec>", &text).contains("ret i64 16"));
    assert!(irscope(&["lattice", "ipsccp", "-"], &text).text().contains("range i64 [16, 17)"));
    for unsolved in
        [irscope(&["fmt", "-"], &text), irscope(&["fmt", "-"], irscope(&["as", "-o", "-", "-"], &text).bytes())]
    {
        assert!(unsolved.text().contains("store double 0.000000e+00, ptr %slot, align 8"));
    }
    assert!(!irscope(&["fmt", "-"], &text).text().contains("datalayout"));
}

#[test]
fn a_layout_that_cannot_be_inferred_in_full_warns() {
    let warnings = |head: &str| irscope(&["lattice", "sccp", "-"], format!("{head}\n{SIZES}")).stderr;
    for triple in ["z80-unknown-none", "avr"] {
        assert!(warnings(&format!("target triple = \"{triple}\"")).contains("may differ from LLVM"), "{triple}");
    }
    assert!(warnings("target triple = \"amdgcn\"\n@g = addrspace(\"G\") global i8 0").contains("may differ from LLVM"));
    for head in ["", "target triple = \"x86_64\"", "target datalayout = \"e\"\ntarget triple = \"z80\""] {
        assert_eq!(warnings(head), "");
    }
}

/// A call of each function whose presence depends on the target.
fn library_calls() -> String {
    let names = "floor fabs log2 logb rint nearbyint roundeven sqrt trunc __log_finite";
    let forms =
        names.split(' ').flat_map(|name| [(name.to_owned(), "double"), (name.replace("_finite", "") + "f", "float")]);
    let function = |(name, ty): (String, &str)| {
        let name = if name == "__logf" { "__logf_finite" } else { &name };
        format!(
            "declare {ty} @{name}({ty})\ndefine {ty} @t.{name}() {{\n  %r = call {ty} @{name}({ty} 1.0)\n  ret {ty} %r\n}}\n"
        )
    };
    forms.map(function).collect()
}

#[test]
fn a_triple_has_the_library_that_llvm_gives_it() {
    let triples = "x86_64-pc-linux-gnu x86_64-linux-gnu aarch64-unknown-linux-gnu_ilp32 x86_64-pc-linux-musl \
        x86_64-unknown-freebsd14 x86_64-freebsd x86_64-scei-ps4 x86_64-pc-ps4 amd64-pc-windows-msvc x86_64-windows-msvc \
        x86_64-pc-windows-gnu x86_64-pc-windows-cygnus i686-pc-win32 i686-pc-windows-msvc18.0 x86_64-pc-windows-msvc18 \
        thumbv7-pc-windows-msvc arm64ec-pc-windows-msvc arm64_32-pc-windows-msvc nvptx64 \
        amdgcn-amd-amdhsa x86_64-nvptx-linux";
    for triple in triples.split_whitespace() {
        assert_as_llvm(
            "sccp",
            &format!("target triple = \"{triple}\"\ntarget datalayout = \"e\"\n{}", library_calls()),
        );
    }
}

#[test]
fn sccp_asks_the_caller_about_builtins_and_ipsccp_the_callee() {
    let text = "declare double @floor(double)
declare double @ceil(double) \"no-builtin-ceil\"
define double @barred() \"no-builtins\" {
  %r = call double @floor(double 4.5)
  ret double %r
}
define double @barred_by_name() \"no-builtin-floor\" {
  %r = call double @floor(double 5.5)
  ret double %r
}
define double @open() {
  %r = call double @ceil(double 6.5)
  ret double %r
}";
    assert_eq!(assert_as_llvm("sccp", text).matches("ret double %r").count(), 2);
    assert_eq!(assert_as_llvm("ipsccp<no-func-spec>", text).matches("ret double %r").count(), 1);
}
