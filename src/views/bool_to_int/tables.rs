//! The phis of a function, its uses, and the definitions that reach the use at hand.

use super::*;
use std::cell::Ref;

impl BoolToInt<'_> {
    pub(super) fn phis_seen(&self, at: At) -> &[Inst] {
        let phis = &self.function(at.function).phis;
        &phis[..phis.partition_point(|phi| self.record.phis[phi].assumed <= at.step)]
    }

    pub(super) fn phis_panel(&self, at: At) -> Panel {
        let phis = &self.function(at.function).phis;
        let seen = self.phis_seen(at);
        let wanted = at.focus().or(self.mark(at.step).entity);
        let focus = seen.iter().position(|&phi| Some(phi.into()) == wanted);
        let columns = [("Phi", Width::Short), ("State", Width::Short), ("Why", Width::Wide)];
        Panel::table(PHIS, "Boolean phis", &columns, seen.len() as u32, focus.map(|row| row as u32)).caption(
            seen.is_empty().then_some(if phis.is_empty() { "This function has none." } else { "None seen yet." }),
        )
    }

    pub(super) fn phi_row(&self, at: At, index: u32) -> Row {
        let phi = self.function(at.function).phis[index as usize];
        let Phi { assumed, struck } = self.record.phis[&phi];
        let struck = struck.filter(|&(step, ..)| step <= at.step);
        let (state, tone) = self.standing(phi.into(), at).unwrap_or_default();
        Row::new([
            text![self.document.name(phi)],
            text![state],
            text![struck.map(|(.., reason)| self.why_struck(reason))],
        ])
        .tone(self.tone(at, phi.into(), tone))
        .about(phi)
        .made_at(struck.map_or(assumed, |(step, ..)| step))
    }

    pub(super) fn uses_panel(&self, at: At) -> Panel {
        let uses = &self.function(at.function).uses;
        let selected = uses.iter().position(|used| Some(used.at.user.into()) == at.focus());
        let focus = selected.or_else(|| uses.iter().position(|used| Some(used.at) == self.current_use(at.step)));
        let columns = [("Use", Width::Wide), ("Decision", Width::Short), ("Why", Width::Wide)];
        Panel::table(USES, "Uses", &columns, uses.len() as u32, focus.map(|row| row as u32)).caption(
            if uses.is_empty() {
                "The pass sees no i1 passed or returned here."
            } else {
                "Each i1 that is passed to a call or returned."
            },
        )
    }

    pub(super) fn use_row(&self, at: At, index: u32) -> Row {
        let Use { at: used, decided, verdict } = self.function(at.function).uses[index as usize];
        let (decision, tone) = match verdict {
            _ if decided > at.step => ("", Tone::Pending),
            Verdict::Widen => ("widen", Tone::Good),
            _ => ("leave", Tone::Plain),
        };
        let why = (decided <= at.step).then(|| self.reason(used.value, verdict));
        Row::new([text![self.document.name(used.value), " in ", self.user(used.user)], text![decision], text![why]])
            .tone(if self.current_use(at.step) == Some(used) { Tone::Current } else { tone })
            .about(used.user)
            .made_at(decided)
    }

    pub(super) fn definitions_panel(&self, at: At) -> Panel {
        let definitions = self.definitions(at);
        let caption = match self.current_use(at.step) {
            Some(used) => text!["What reaches ", self.user(used.user), "."],
            None => text!["The pass is not at a use."],
        };
        let focus = definitions.iter().position(|&value| Some(value.into()) == self.mark(at.step).entity);
        let columns = [("Definition", Width::Short), ("State", Width::Wide)];
        Panel::table(
            DEFINITIONS,
            "Reaching definitions",
            &columns,
            definitions.len() as u32,
            focus.map(|row| row as u32),
        )
        .slot(Slot::Side)
        .caption(caption)
    }

    pub(super) fn definition_row(&self, at: At, index: u32) -> Row {
        let value = self.definitions(at)[index as usize];
        let (state, tone) = self.standing(value, at).unwrap_or_default();
        Row::new([text![self.document.name(value)], text![state]]).tone(self.tone(at, value, tone)).about(value)
    }

    fn definitions(&self, at: At) -> Ref<'_, [Value]> {
        let value = self.current_use(at.step).map(|used| used.value);
        if self.reached.borrow().0 != value {
            let all = value.into_iter().flat_map(|value| pass::definitions(&self.document.module, value, |_| false));
            self.reached.replace((value, all.collect()));
        }
        Ref::map(self.reached.borrow(), |(_, definitions)| definitions.as_slice())
    }

    /// `tone`, unless the step is about this value.
    pub(super) fn tone(&self, at: At, value: Value, tone: Tone) -> Tone {
        if self.mark(at.step).entity == Some(value.into()) { Tone::Current } else { tone }
    }
}
