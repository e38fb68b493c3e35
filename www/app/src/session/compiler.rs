//! Turns the source tab's C or C++ into IR. The compiler is large, so it is fetched only once the user has agreed.

use super::Session;
use super::program::Language;
use crate::host::program::{self, Compiled};
use crate::host::{HostError, sleep};
use crate::protocol::{Program, ProgramMatch};
use leptos::{prelude::*, task::spawn_local};
use web_sys::Blob;

/// Typing starts a compile once it has paused for this long.
const PAUSE_MS: i32 = 700;

#[derive(Clone, Default, PartialEq)]
pub enum Compiler {
    #[default]
    Idle,
    /// It waits for the user's word on a download of this size.
    Offered {
        megabytes: u32,
    },
    /// This share of it has arrived.
    Loading(f64),
    Compiling,
    Failed(String),
}

impl Compiler {
    pub fn is_busy(&self) -> bool {
        matches!(self, Compiler::Loading(_) | Compiler::Compiling)
    }
}

impl Session {
    fn compilable(self) -> Option<Program> {
        let is_c_or_cpp = |program: &Program| matches!(Language::of(&program.name), Some(Language::C | Language::Cpp));
        self.tab.program.get_untracked().filter(is_c_or_cpp)
    }

    pub fn compile(self) {
        if self.compilable().is_none() || self.tab.compiler.read_untracked().is_busy() {
            return;
        }
        if self.tab.memory.read_value().has_agreed_to_download {
            return self.agree_and_compile();
        }
        spawn_local(async move {
            let size = async { program::script().await?.megabytes().await };
            self.tab.compiler.set(match size.await {
                Ok(megabytes) => Compiler::Offered { megabytes },
                Err(error) => Compiler::Failed(error.to_string()),
            });
        });
    }

    pub fn agree_and_compile(self) {
        let is_loaded = self.tab.memory.read_value().is_compiler_loaded;
        self.tab.memory.write_value().has_agreed_to_download = true;
        self.tab.compiler.set(if is_loaded { Compiler::Compiling } else { Compiler::Loading(0.0) });
        spawn_local(async move {
            let ended = self.compile_latest().await;
            self.tab.memory.write_value().is_compiler_loaded = ended.is_ok();
            self.tab.compiler.set(match ended {
                Ok(()) | Err(HostError::Lost) => Compiler::Idle,
                Err(error) => Compiler::Failed(error.to_string()),
            });
        });
    }

    /// Goes on until the result is of the text as it is now, or the program is gone.
    async fn compile_latest(self) -> Result<(), HostError> {
        let (script, turn) = (program::script().await?, self.tab.memory.read_value().turn);
        let current = || self.compilable().filter(|_| turn == self.tab.memory.read_value().turn);
        let compiler = self.tab.compiler;
        let on_loaded =
            move |share| compiler.set(if share < 1.0 { Compiler::Loading(share) } else { Compiler::Compiling });
        while let Some(program) = current() {
            let compiled = script.compile(&program, on_loaded).await?;
            if current().as_ref() == Some(&program) {
                self.take_compiled(program, compiled);
                break;
            }
        }
        Ok(())
    }

    fn take_compiled(self, program: Program, compiled: Compiled) {
        if let Some(ir) = compiled.ir().filter(|ir| self.fits("The IR", ir)) {
            self.take_ir(program, ir);
        }
        self.tab.messages.set(compiled.messages);
    }

    fn take_ir(self, program: Program, ir: &Blob) {
        if !program.replaceable {
            self.leave_draft();
        }
        let program = Program { changed: false, replaceable: true, ..program };
        self.name.set(format!("{}.ll", program.name.rsplit_once('.').map_or(&*program.name, |(stem, _)| stem)));
        self.tab.memory.write_value().made = Some(program.clone());
        self.tab.program.set(Some(program));
        self.tab.matched.set(ProgramMatch::default());
        self.replace_ir(ir);
    }

    /// Once the compiler is there, the IR follows the source, unless that would take away the user's own IR.
    pub(super) fn compile_after_pause(self) {
        let changes = self.changes();
        spawn_local(async move {
            sleep(PAUSE_MS).await;
            let Some(program) = self.compilable().filter(|_| changes == self.changes()) else { return };
            if !program.changed {
                self.tab.messages.set(Vec::new());
            } else if program.replaceable && self.tab.memory.read_value().is_compiler_loaded {
                self.compile();
            }
        });
    }

    pub fn cancel_compile(self) {
        spawn_local(async move {
            if let Some(script) = self.check(program::script().await) {
                script.cancel();
            }
        });
    }

    /// Takes the offer of the download, or a failure, off the screen.
    pub fn forget_offer(self) {
        if !self.tab.compiler.read_untracked().is_busy() {
            self.tab.compiler.set(Compiler::Idle);
        }
    }
}
