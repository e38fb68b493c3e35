//! Brings an older data layout string up to date, as LLVM's bitcode reader does and its text parser does not.

const MIXED_POINTERS: &str = "-p270:32:32-p271:32:32-p272:64:64";

pub fn upgrade(layout: &str, triple: &str) -> String {
    let arch = triple.split('-').next().unwrap_or_default();
    let is = |prefixes: &[&str]| prefixes.iter().any(|prefix| arch.starts_with(prefix));
    let is_32_bit_x86 = matches!(arch.as_bytes(), [b'i', b'3'..=b'9', b'8', b'6']);
    let mut layout = layout.to_owned();
    if is(&["r600", "spir32", "spir64", "spirv32", "spirv64"]) || arch == "spir" {
        add_if_missing(&mut layout, "G", "G1");
    } else if is(&["loongarch64", "riscv64"]) {
        layout = layout.replacen("-n64-", "-n32:64-", 1);
    } else if arch == "amdgcn" {
        upgrade_amdgcn(&mut layout);
    } else if is(&["aarch64", "arm64"]) {
        if !layout.is_empty() {
            add_if_missing(&mut layout, "Fn32", "Fn32");
        }
        add_mixed_pointers(&mut layout);
    } else if is(&["sparc", "powerpc64", "ppc64", "wasm"]) || is(&["mips64", "mipsisa64"]) && !layout.contains("m:m") {
        if !layout.contains("-i128:128") {
            layout = layout.replacen("-i64:64", "-i64:64-i128:128", 1);
        }
    } else if is_32_bit_x86 || is(&["x86_64", "amd64"]) {
        add_mixed_pointers(&mut layout);
        if !triple.contains("elfiamcu") {
            add_x86_i128(&mut layout);
        }
        let is_windows = triple.contains("-windows") || triple.contains("-win32");
        if is_32_bit_x86 && is_windows && !["-gnu", "-cygnus", "-itanium"].iter().any(|other| triple.contains(other)) {
            layout = layout.replacen("-f80:32-", "-f80:128-", 1);
        }
    }
    if is(&["powerpc", "ppc"]) && triple.contains("-aix") && !layout.is_empty() && !layout.contains("f64:32:64") {
        layout.insert_str(layout.find("-S128").unwrap_or(layout.len()), "-f64:32:64");
    }
    if arch == "r600" {
        add_mangling(&mut layout);
    }
    layout
}

fn has(layout: &str, prefix: &str) -> bool {
    layout.split('-').any(|part| part.starts_with(prefix))
}

fn add_if_missing(layout: &mut String, prefix: &str, part: &str) {
    if !has(layout, prefix) {
        layout.extend([if layout.is_empty() { "" } else { "-" }, part]);
    }
}

fn add_mangling(layout: &mut String) {
    if !has(layout, "m:e") {
        layout.insert_str(0, "m:e-");
    }
}

fn upgrade_amdgcn(layout: &mut String) {
    let more_spaces = [("ni:7", ":8:9"), ("ni:7:8", ":9")].into_iter().find(|(end, _)| layout.ends_with(end));
    layout.extend(more_spaces.map(|(_, more)| more));
    add_if_missing(layout, "G", "G1");
    add_if_missing(layout, "ni", "ni:7:8:9");
    add_if_missing(layout, "p7", "p7:160:256:256:32");
    add_if_missing(layout, "p8", "p8:128:128:128:48");
    *layout = layout.replacen("-p8:128:128-", "-p8:128:128:128:48-", 1);
    add_if_missing(layout, "p9", "p9:192:256:256:32");
    add_mangling(layout);
}

/// They go after the byte order, the mangling and a 32-bit default pointer, if more follows.
fn add_mixed_pointers(layout: &mut String) {
    let starts_well = matches!(layout.as_bytes(), [b'e' | b'E', b'-', b'm', b':', b'a'..=b'z', b'-', ..]);
    if starts_well && !layout.contains(MIXED_POINTERS) {
        let place = if layout[5..].starts_with("-p:32:32-") { 13 } else { 5 };
        layout.insert_str(place, MIXED_POINTERS);
    }
}

/// It goes after the mangling, pointers and integers, if those all come first.
fn add_x86_i128(layout: &mut String) {
    let mut parts: Vec<_> = layout.split('-').collect();
    let comes_first = |part: &&str| part.starts_with(['m', 'p', 'i']);
    let place = 1 + parts[1..].iter().copied().take_while(comes_first).count();
    if parts[0] == "e" && !layout.contains("-i128:128") && !parts[place..].iter().any(comes_first) {
        parts.insert(place, "i128:128");
        *layout = parts.join("-");
    }
}
