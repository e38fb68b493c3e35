//! The flags of function specialization, which have LLVM's names.

use clap::error::ErrorKind;
use irscope::view::{FuncSpec, Options, View};

#[derive(clap::Args)]
#[command(next_help_heading = "Function specialization")]
pub struct Limits {
    /// Specialize every call with a constant argument, whatever it saves
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true", value_parser = boolean())]
    force_specialization: Option<bool>,
    /// Clones in a round, for each function that has a candidate [default: 3]
    #[arg(long, value_name = "N")]
    funcspec_max_clones: Option<u32>,
    /// Rounds [default: 10]
    #[arg(long, value_name = "N")]
    funcspec_max_iters: Option<u32>,
    /// The least size of a function [default: 500]
    #[arg(long, value_name = "N")]
    funcspec_min_function_size: Option<u32>,
    /// The least code that a clone saves [default: 20]
    #[arg(long, value_name = "PERCENT")]
    funcspec_min_codesize_savings: Option<u32>,
    /// The least time that a clone saves [default: 20]
    #[arg(long, value_name = "PERCENT")]
    funcspec_min_latency_savings: Option<u32>,
    /// The gain from inlining that is enough by itself [default: 300]
    #[arg(long, value_name = "PERCENT")]
    funcspec_min_inlining_bonus: Option<u32>,
    /// How many times its size a function's clones may add up to [default: 3]
    #[arg(long, value_name = "N")]
    funcspec_max_codesize_growth: Option<u32>,
    /// Count the address of a variable that may change as a constant
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true", value_parser = boolean())]
    funcspec_on_address: Option<bool>,
    /// Count numbers and structs as constants, and not only pointers [default: true]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true", value_parser = boolean())]
    funcspec_for_literal_constant: Option<bool>,
}

fn boolean() -> clap::builder::BoolishValueParser {
    clap::builder::BoolishValueParser::new()
}

impl Limits {
    pub fn settings(&self) -> FuncSpec {
        fn set<T>(setting: &mut T, given: Option<T>) {
            if let Some(given) = given {
                *setting = given;
            }
        }
        let mut settings = FuncSpec::default();
        set(&mut settings.force, self.force_specialization);
        set(&mut settings.max_clones, self.funcspec_max_clones);
        set(&mut settings.max_iters, self.funcspec_max_iters);
        set(&mut settings.min_function_size, self.funcspec_min_function_size);
        set(&mut settings.min_codesize_savings, self.funcspec_min_codesize_savings);
        set(&mut settings.min_latency_savings, self.funcspec_min_latency_savings);
        set(&mut settings.min_inlining_bonus, self.funcspec_min_inlining_bonus);
        set(&mut settings.max_codesize_growth, self.funcspec_max_codesize_growth);
        set(&mut settings.on_address, self.funcspec_on_address);
        set(&mut settings.for_literal_constant, self.funcspec_for_literal_constant);
        settings
    }
}

/// The flags of the commands that solve.
#[derive(clap::Args)]
pub struct Specialize {
    /// Have IPSCCP specialize functions; any of the flags below implies it
    #[arg(long, help_heading = "Function specialization")]
    specialize: bool,
    /// Specialize this call, whatever it saves. One without a result is named by block and position: `@f:%entry+2`
    #[arg(long, value_name = "@F:%CALL", help_heading = "Function specialization")]
    specialize_call: Vec<String>,
    #[command(flatten)]
    limits: Limits,
}

impl Specialize {
    pub fn apply(self, options: &mut Options) {
        let settings = self.limits.settings();
        options.specialize = (self.specialize || settings != FuncSpec::default()).then_some(settings);
        options.specialize_calls = self.specialize_call;
        if options.view != View::Ipsccp && (options.specialize.is_some() || !options.specialize_calls.is_empty()) {
            clap::Error::raw(ErrorKind::ArgumentConflict, "only `ipsccp` specializes functions\n").exit();
        }
    }
}
