//! `wasm-bindgen`, for the flags that Trunk and `./x` pass.
//!
//! The official command is the same library plus a test runner with an HTTP client and server, which take most of
//! its minutes to build. `./x` builds this one unless the official one is installed.

use lexopt::prelude::*;
use std::{error::Error, path::PathBuf};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let mut bindgen = Bindgen::new();
    bindgen.web(true)?.typescript(false).demangle(true).omit_default_module_path(false);
    let mut out_dir = PathBuf::from(".");
    let mut arguments = lexopt::Parser::from_env();
    while let Some(argument) = arguments.next()? {
        match argument {
            Long("version") => {
                println!("wasm-bindgen {}", env!("CARGO_PKG_VERSION"));
                return Ok(());
            }
            Long("target") => {
                if arguments.value()? != "web" {
                    return Err("the only target is web".into());
                }
            }
            Long("out-dir") => out_dir = arguments.value()?.into(),
            Long("out-name") => _ = bindgen.out_name(&arguments.value()?.string()?),
            Long("no-demangle") => _ = bindgen.demangle(false),
            Long("no-typescript") => {}
            Value(input) => _ = bindgen.input_path(input),
            _ => return Err(argument.unexpected().into()),
        }
    }
    Ok(bindgen.generate(out_dir)?)
}
