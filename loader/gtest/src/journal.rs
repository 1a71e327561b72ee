//! The [updates](Update) that keep the device's `UnitTest` up to date. A fresh load gets them all again.

use std::time::UNIX_EPOCH;

use gpuc_proto::testing::Update;

use crate::answer::Answer;
use crate::outcome::{Entry, Outcome, Timing};
use crate::plan::Plan;

#[derive(Default)]
pub struct Journal {
    /// The image has a `UnitTest`. If not, nothing is kept.
    pub is_kept: bool,
    updates: Answer,
    /// Where the list of tests ends, and where the part that the device has ends.
    listed: usize,
    sent: usize,
}

impl Journal {
    pub fn list(&mut self, plan: &Plan) {
        self.add(Update::ListTests, |answer| {
            answer.number(plan.suites.len());
            for planned in &plan.suites {
                let suite = planned.suite;
                answer.number(planned.tests.len());
                for it in &planned.tests {
                    let [of_type, of_value] = [&suite.type_param, &it.test.value_param]
                        .map(|param| param.as_deref().unwrap_or_default());
                    for text in [&suite.name, of_type, &it.test.name, of_value, &it.test.file] {
                        answer.text(text);
                    }
                    answer.number(it.test.line).number(it.runs);
                    answer.number(it.is_reported).number(it.is_disabled);
                    answer.number(!it.is_in_shard);
                }
            }
        });
        self.listed = self.updates.0.len();
    }

    /// This clears the results, so the updates for them are dropped.
    pub fn order(&mut self, plan: &Plan, iteration: u64) {
        if self.sent == self.updates.0.len() && self.sent > self.listed {
            self.updates.0.truncate(self.listed);
            self.sent = self.listed;
        }
        self.add(Update::OrderTests, |answer| {
            answer.number(iteration);
            answer.number(plan.shuffle_seed.unwrap_or(0));
            for suite in &plan.suites {
                answer.number(suite.index);
                for test in &suite.tests {
                    answer.number(test.index);
                }
            }
        });
    }

    pub fn enter(&mut self, suite: Option<usize>, test: Option<usize>) {
        self.add(Update::Enter, |answer| {
            for index in [suite, test] {
                answer.number(index.map_or(-1, |index| index as i64));
            }
        });
    }

    pub fn add_part(&mut self, entry: &Entry) {
        self.add(Update::AddPart, |answer| _ = answer.part(entry));
    }

    pub fn summarise(&mut self, outcome: &Outcome, timing: Timing) {
        self.add(Update::Summarise, |answer| {
            let start = timing.start.duration_since(UNIX_EPOCH).unwrap_or_default();
            answer.number(start.as_millis());
            answer.number(timing.length.as_millis());
            answer.number(outcome.properties.len());
            for (key, value) in &outcome.properties {
                answer.text(key).text(value);
            }
        });
    }

    pub fn finish(&mut self) {
        self.add(Update::Finish, |_| {});
    }

    pub fn take_unsent(&mut self) -> Answer {
        let start = std::mem::replace(&mut self.sent, self.updates.0.len());
        Answer(self.updates.0[start..].to_vec())
    }

    pub fn rewind(&mut self) {
        self.sent = 0;
    }

    fn add(&mut self, update: Update, write: impl FnOnce(&mut Answer)) {
        if self.is_kept {
            write(self.updates.number(update as u8));
        }
    }
}
