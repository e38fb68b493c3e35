//! What `why` and `reduce` claim about the values of generated programs.

use crate::support::claims::{Claims, all_reasons, false_states};
use crate::{programs, setting};

/// How many values of each program get the checks that start LLVM.
const SAMPLED: usize = 2;

#[test]
fn explanations_are_true() {
    let first = setting("IRSCOPE_SEED").unwrap_or(0);
    let (mut remedies, mut losses, mut reproducers, mut whole) = (0, 0, 0, 0);
    for seed in first..first + setting("IRSCOPE_PROGRAMS").unwrap_or(30) {
        let program = programs::generate(seed);
        let text = [program.text, Vec::from_iter(program.declarations).join("\n")].join("\n");
        if let Some(folder) = std::env::var_os("IRSCOPE_KEEP") {
            std::fs::write(std::path::Path::new(&folder).join(format!("explained-{seed}.ll")), &text).unwrap();
        }
        let claims = Claims::new(&text);
        let table = claims.document.lattice(&claims.options).unwrap();
        let mut values: Vec<_> = table.value.rows.iter().filter(|row| ["inst", "arg"].contains(&row.kind)).collect();
        fastrand::Rng::with_seed(seed).shuffle(&mut values);
        for row in values.iter().take(10 * SAMPLED) {
            let explanation = claims.document.causes(&claims.options, &row.owner, &row.name).unwrap().value;
            assert_eq!(false_states(&explanation, &table.value), [""; 0], "seed {seed}\n{explanation:#}");
            losses += all_reasons(&explanation.causes).iter().filter(|cause| cause.loss.is_some()).count();
        }
        // Where we may differ from LLVM, so may a `CHECK` line.
        let is_sure = table.warnings.iter().all(|warning| !warning.message.contains("may differ from LLVM"));
        for row in values.iter().filter(|row| is_sure && !row.name[1..].starts_with(char::is_numeric)).take(SAMPLED) {
            remedies += claims.check_remedies(&row.owner, &row.name);
            whole += usize::from(claims.check_reproducer(&row.owner, &row.name).contains("this is the whole input"));
            reproducers += 1;
        }
    }
    assert!(remedies > 0 && losses > 0, "{remedies} remedies, {losses} losses");
    assert!(10 * whole <= reproducers, "{whole} of {reproducers} reproducers are not reduced");
}
