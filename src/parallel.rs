//! Gives part of a large job to a second thread. Results never depend on whether there is one.

use std::panic::resume_unwind;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::sync_channel;
use std::sync::{LazyLock, Mutex};
use std::thread::{self, Builder};

/// That of a main thread, which [`limits::NESTING`](crate::ir::limits::NESTING) is made for.
const STACK_BYTES: usize = 8 << 20;

/// A job on fewer items than this is done before a thread has started.
const LEAST_ITEMS: usize = 10_000;

#[cfg(test)]
thread_local! {
    /// Lets a test share every job, or none.
    pub(crate) static FORCED: std::cell::Cell<Option<bool>> = const { std::cell::Cell::new(None) };
}

/// Whether to share a job on so many instructions, nodes or lines.
#[inline(always)]
pub(crate) fn pays(items: usize) -> bool {
    static HAS_CORES: LazyLock<bool> = LazyLock::new(|| thread::available_parallelism().is_ok_and(|n| n.get() > 1));
    #[cfg(test)]
    if let Some(forced) = FORCED.get() {
        return forced;
    }
    !cfg!(target_family = "wasm") && items >= LEAST_ITEMS && *HAS_CORES
}

/// Runs two jobs, side by side if they are `shared` and the system grants a thread.
#[inline]
pub(crate) fn join<A, B: Send>(shared: bool, here: impl FnOnce() -> A, there: impl FnOnce() -> B + Send) -> (A, B) {
    if cfg!(target_family = "wasm") || !shared {
        return (here(), there());
    }
    // Whoever comes first takes the job, so it is done even if no thread starts.
    let job = Mutex::new(Some(there));
    let take = || job.lock().ok().and_then(|mut job| job.take()).map(|job| job());
    thread::scope(|scope| {
        let helper = Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, take);
        let first = here();
        let second = take().or_else(|| helper.ok()?.join().unwrap_or_else(|panic| resume_unwind(panic)));
        (first, second.expect("one of the two threads took the job"))
    })
}

/// Works through `parts` on two threads, each of which takes the next part when it is free. `take` gets the results in
/// order, on this thread.
pub(crate) fn in_order<T: Sync, R: Send>(
    parts: &[T],
    mut here: impl FnMut(&T) -> R,
    mut there: impl FnMut(&T) -> R + Send,
    mut take: impl FnMut(R),
) {
    /// How many results of the other thread may wait.
    const LEAD: usize = 8;
    let next = AtomicUsize::new(0);
    let claim = || next.fetch_add(1, Ordering::Relaxed).min(parts.len());
    thread::scope(|scope| {
        let (sender, receiver) = sync_channel(LEAD);
        let help = move || std::iter::from_fn(|| parts.get(claim())).try_for_each(|part| sender.send(there(part)));
        // If the system grants no thread, this one claims every part.
        _ = Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, help);
        let mut taken = 0;
        while taken < parts.len() {
            let index = claim();
            let own = parts.get(index).map(&mut here);
            receiver.iter().take(index - taken).chain(own).for_each(&mut take);
            taken = index + 1;
        }
    });
}

/// Splits a list in at most `count` parts of about the same weight.
pub(crate) fn parts<T>(items: &[T], count: usize, weight: impl Fn(&T) -> usize) -> Vec<&[T]> {
    let share = items.iter().map(&weight).sum::<usize>().div_ceil(count);
    let mut taken = 0;
    let ends_part = |item: &T| {
        taken += weight(item);
        let is_full = taken >= share;
        if is_full {
            taken = 0;
        }
        is_full
    };
    items.split_inclusive(ends_part).collect()
}

/// Splits a list in two parts of about the same weight.
pub(crate) fn halves<T>(items: &[T], weight: impl Fn(&T) -> usize) -> (&[T], &[T]) {
    let mut left = items.iter().map(&weight).sum::<usize>() / 2;
    let fits = |item: &&T| left.checked_sub(weight(item)).map(|rest| left = rest).is_some();
    items.split_at(items.iter().take_while(fits).count())
}

#[cfg(test)]
mod tests {
    use super::FORCED;
    use crate::{bitcode, text};

    /// The messages, and for a module its text and its bitcode.
    fn results(input: &[u8], shared: bool) -> (Vec<String>, Option<[Vec<u8>; 2]>) {
        FORCED.set(Some(shared));
        let load = text::load(input, text::LoadOptions::default());
        let files = load.module.map(|module| [text::print::module(&module, "m"), bitcode::write(&module, "m", true)]);
        (load.diagnostics.iter().map(|it| format!("{:?} {}", it.span, it.message)).collect(), files)
    }

    #[test]
    fn a_second_thread_changes_no_result() {
        let mut loaded = 0;
        for folder in ["tests/text/modules", "tests/sccp/cases", "www/examples"] {
            for entry in std::fs::read_dir(format!("{}/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap() {
                let path = entry.unwrap().path();
                let input = std::fs::read(&path).unwrap();
                let alone = results(&input, false);
                assert!(alone == results(&input, true), "{}", path.display());
                loaded += usize::from(alone.1.is_some());
            }
        }
        assert!(loaded > 25);
    }

    #[test]
    fn a_second_thread_changes_no_error() {
        let unverified =
            |n| format!("define void @f{n}() {{\n  %a = add i8 %a, 1\n  call void @f0(i8 nonnull 0)\n  ret void\n}}\n");
        let unparsed = |n| format!("define void @f{n}() {{\n  %a = plus\n  call cc10 void @f0()\n  ret void\n}}\n");
        for function in [&unverified as &dyn Fn(usize) -> String, &unparsed] {
            for count in [4, 3000] {
                let input: String = (0..count).map(function).collect();
                let alone = results(input.as_bytes(), false);
                assert!(alone.0.len() >= 4 && alone.1.is_none());
                assert_eq!(alone.0, results(input.as_bytes(), true).0);
            }
        }
    }
}
