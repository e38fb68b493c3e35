//! Keeps `www/protocol/types.ts` current. `./x protocol` writes it afresh.

use irscope::view::protocol::{Export, Request, Response};
use std::{collections::BTreeMap, env, fs};
use ts_rs::{Config, TS, TypeVisitor};

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/www/protocol/types.ts");

/// The declaration of each type that the messages reach, by name.
#[derive(Default)]
struct Declarations(BTreeMap<String, String>);

impl TypeVisitor for Declarations {
    fn visit<T: TS + ?Sized + 'static>(&mut self) {
        let config = Config::new().with_large_int("number");
        if T::output_path().is_some() && self.0.insert(T::ident(&config), T::decl(&config)).is_none() {
            T::visit_dependencies(self);
        }
    }
}

#[test]
fn the_typescript_types_are_those_of_the_protocol() {
    let mut declarations = Declarations::default();
    declarations.visit::<Request>();
    declarations.visit::<Response>();
    declarations.visit::<Export>();
    let mut text = "// Generated from src/protocol by `./x protocol`. Do not edit.\n".to_owned();
    for declaration in declarations.0.values() {
        text.push('\n');
        for line in format!("export {declaration}").lines() {
            text.push_str(line.trim_end());
            text.push('\n');
        }
    }
    if env::var_os("WRITE_PROTOCOL").is_some() {
        fs::write(FILE, &text).unwrap();
    }
    assert!(fs::read_to_string(FILE).unwrap() == text, "{FILE} is out of date: run `./x protocol`");
}
