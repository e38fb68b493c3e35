use crate::{
    Flow,
    support::{irscope, llvm},
};
use fastrand::Rng;
use std::fmt::Write;

const PASS: &[&str] = &["opt", "-passes=ppc-bool-ret-to-int", "-"];

/// A web of boolean phis. It has at most eight definitions, so that LLVM's result does not depend on addresses.
fn random_function(random: &mut Rng, name: usize) -> String {
    let flow = Flow::new(random);
    let mut has_phi: Vec<bool> = (0..flow.targets.len()).map(|block| !flow.sources(block).is_empty()).collect();
    has_phi.iter_mut().filter(|has| **has).skip(3).for_each(|has| *has = false);
    let pick = |random: &mut Rng, block: usize| match random.usize(..14) {
        7.. if has_phi[block] => format!("%p{block}"),
        choice => ["%call", "%a", "true", "%call", "%a", "undef", "%compare"][choice % 7].to_owned(),
    };
    let mut text = format!("define i1 @f{name}(i1 %a, i32 %n) {{\n");
    for (block, &has_phi) in has_phi.iter().enumerate() {
        writeln!(text, "b{block}:").unwrap();
        if block == 0 {
            text += "  %call = call i1 @test(i1 %a)\n  %compare = icmp eq i32 %n, 0\n";
        } else if has_phi {
            let entries =
                flow.sources(block).into_iter().map(|source| format!("[ {}, %b{source} ]", pick(random, source)));
            writeln!(text, "  %p{block} = phi i1 {}", entries.collect::<Vec<_>>().join(", ")).unwrap();
        }
        match random.u8(..8) {
            0 => writeln!(text, "  %not{block} = xor i1 {}, true", pick(random, block)).unwrap(),
            1..4 => writeln!(text, "  call i1 @test(i1 {})", pick(random, block)).unwrap(),
            _ => {}
        }
        text += &flow.terminator(block, &format!("i1 {}", pick(random, block)));
    }
    text + "}\n"
}

fn functions(module: &str) -> Vec<String> {
    let bare = |function: &str| {
        function.lines().map(|line| line.split(';').next().unwrap().trim_end()).collect::<Vec<_>>().join("\n")
    };
    module.split("\ndefine ").skip(1).map(bare).collect()
}

#[test]
fn random_webs_are_widened_as_by_llvm() {
    let mut random = Rng::with_seed(5);
    for (triple, wide) in [("powerpc64le-unknown-linux-gnu", "phi i64"), ("powerpc-unknown-linux-gnu", "phi i32")] {
        let header = format!("target triple = \"{triple}\"\ndeclare i1 @test(i1)\n");
        let source = header + &(0..200).map(|name| random_function(&mut random, name)).collect::<String>();
        let ours = irscope(PASS, &source);
        assert_eq!(ours.stderr, "");
        let (ours, theirs) = (ours.text(), llvm("opt", &["-S", "-ppc-bool-ret-to-int"], &source).text());
        assert!(ours.matches(wide).count() > 50);
        let (ours, theirs) = (functions(&ours), functions(&theirs));
        assert_eq!((ours.len(), theirs.len()), (200, 200));
        for (ours, theirs) in ours.iter().zip(&theirs) {
            assert_eq!(ours, theirs);
        }
    }
}

#[test]
fn debug_info_is_kept_as_by_llvm() {
    let program =
        "_Bool test(_Bool); _Bool f(int n, _Bool a) { _Bool r = a; if (n) r = test(test(a)); return test(r); }";
    let flags = ["-xc", "-", "-S", "-emit-llvm", "-g", "-O1", "--target=powerpc64le-linux-gnu", "-o", "-"];
    let source = llvm("clang", &flags, program).text();
    let ours = irscope(PASS, &source).text();
    assert!(ours.contains("backToBool") && ours.contains("#dbg_value"));
    assert_eq!(functions(&ours), functions(&llvm("opt", &["-S", "-ppc-bool-ret-to-int"], &source).text()));
}

#[test]
fn a_web_that_llvm_orders_by_address_is_flagged() {
    let mut source = "target triple = \"ppc64\"\ndefine i1 @f() {\nb0:\n  %p0 = call i1 @f()\n".to_owned();
    for block in 1..10 {
        writeln!(source, "  br label %b{block}\nb{block}:\n  %p{block} = phi i1 [ %p{0}, %b{0} ]", block - 1).unwrap();
    }
    assert!(irscope(PASS, source + "  ret i1 %p9\n}").stderr.contains("may differ from LLVM"));
}
