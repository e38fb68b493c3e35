//! Checks what `why` and `reduce` claim.
//!
//! States are read from our own lattice table. `opt` must then rewrite each module just as we do, which it would not
//! if it had other states.

use irscope::view::{Document, Explanation, LatticeTable, Options, Reason, View};

use super::{llvm, without_file_name};

const PASS: &str = "-passes=ipsccp<no-func-spec>";

pub fn all_reasons(chain: &[Reason]) -> Vec<&Reason> {
    let branches = chain.iter().flat_map(|reason| &reason.branches);
    chain.iter().chain(branches.flat_map(|branch| all_reasons(branch))).collect()
}

/// The subjects whose state an explanation gives as final, and the table does not.
pub fn false_states(explanation: &Explanation, table: &LatticeTable) -> Vec<String> {
    let mut claimed = Vec::new();
    for reason in all_reasons(&explanation.causes) {
        claimed.push((&reason.subject, &reason.state, reason.only_where.is_some()));
        claimed.extend(reason.inputs.iter().map(|it| (&it.subject, &it.state, it.only_where.is_some() || it.interim)));
    }
    let is_false = |&(subject, state, is_exempt): &(&String, &String, bool)| {
        let (owner, name) = subject.rsplit_once(':').unwrap_or((subject, subject));
        !is_exempt && table.rows.iter().any(|row| row.owner == owner && row.name == name && row.state != *state)
    };
    claimed.into_iter().filter(is_false).map(|(subject, ..)| subject.clone()).collect()
}

pub struct Claims {
    pub document: Document,
    pub options: Options,
}

impl Claims {
    pub fn new(text: &str) -> Claims {
        let mut options = Options::default();
        options.view = View::Ipsccp;
        Claims { document: Document::load(text, &options).unwrap_or_else(|error| panic!("{error}\n{text}")), options }
    }

    fn causes(&self, function: &str, subject: &str) -> Explanation {
        self.document.causes(&self.options, function, subject).unwrap().value
    }

    /// Gives how many remedies there are.
    pub fn check_remedies(&self, function: &str, subject: &str) -> usize {
        let explanation = self.document.why(&self.options, function, subject).unwrap().value;
        for (number, remedy) in (1..).zip(&explanation.remedies) {
            let text = self.document.remedied(&self.options, function, subject, number).unwrap().value;
            let text = String::from_utf8(text).unwrap();
            let state = &Claims::new(&text).causes(function, subject).causes[0].state;
            assert!(*state == remedy.state && *state != explanation.causes[0].state, "{state}\n{explanation}\n{text}");
            let ours = super::irscope(&["opt", PASS, "-"], &text);
            if !ours.stderr.contains("may differ from LLVM") {
                assert_eq!(code(&ours.text()), code(&llvm("opt", &["-S", PASS], &text).text()), "{}", remedy.sentence);
            }
        }
        explanation.remedies.len()
    }

    /// Gives the reproducer.
    pub fn check_reproducer(&self, function: &str, subject: &str) -> String {
        let text = String::from_utf8(self.document.reduce(&self.options, function, subject).unwrap().value).unwrap();
        let [whole, reduced] = [self, &Claims::new(&text)].map(|claims| claims.causes(function, subject));
        assert_eq!((&reduced.causes[0].state, reduced.root), (&whole.causes[0].state, whole.root), "{text}");
        let test = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&test, &text).unwrap();
        let checked = llvm("FileCheck", &[test.path().to_str().unwrap()], llvm("opt", &["-S", PASS], &text).bytes());
        assert_eq!(checked.status, Some(0), "{}\n{text}", checked.stderr);
        text
    }
}

fn code(ir: &str) -> Vec<String> {
    let text = without_file_name(ir);
    text.lines().map(|line| line.split(';').next().unwrap().trim_end().to_owned()).collect()
}
