//! The best facts seen so far, in a table of fixed size: [`Facts::offer`] fills it, and
//! [`Facts::choose`] picks from it. A fact holds no text, only its place in a message.

const MAX_FACTS: usize = 128;

/// Below this score a fact is not worth its tokens, unless there is nothing else to say.
pub(super) const WORTH_KEEPING: i16 = 30;
/// The most that an identifier scores where the summary can have it from another place.
const REPEATED: i16 = 40;
/// The same for an argument, which still says what its call was about.
const REPEATED_ARGUMENT: i16 = 60;
/// The same for a result that repeats an argument of its call.
const ECHO: i16 = 20;
/// How many of a call's arguments are kept with an answer that matters.
const TELLING_ARGUMENTS: usize = 3;

/// A value of a message, a word in one, or the message itself.
#[derive(Clone, Copy, Default)]
pub(super) struct Fact {
    /// The line of the context, counted from the block's first.
    pub(super) line: u32,
    /// The line after which it is written: for a result its call's, else its own.
    pub(super) anchor: u32,
    /// Its place on the message's tape, or 0 for the message itself.
    pub(super) node: u32,
    /// For a word of a long text, where it ends.
    pub(super) word_end: Option<core::num::NonZeroU32>,
    /// The place of its array or map.
    pub(super) parent: u32,
    pub(super) score: i16,
    pub(super) cost: Cost,
    /// A hash of what is spoken about: the source and, for a result, its call's arguments.
    pub(super) topic: u32,
    /// A hash of the topic and the key. A later fact on a subject outdates an earlier one.
    pub(super) subject: u32,
    pub(super) text_hash: u32,
    pub(super) is_identifier: bool,
    pub(super) is_listed: bool,
    pub(super) is_argument: bool,
    /// It is part of a short answer, which is kept though it says nothing new.
    pub(super) is_sole_answer: bool,
    pub(super) is_failure: bool,
    /// Whether its message reports a failure anywhere.
    pub(super) is_beside_failure: bool,
    pub(super) is_outdated: bool,
}

/// The tokens that a fact takes.
#[derive(Clone, Copy, Default)]
pub(super) struct Cost {
    pub(super) own: u16,
    /// If it is the first from its array or map.
    pub(super) parent: u16,
    /// If it is the first from its message.
    pub(super) line: u16,
}

#[derive(Default)]
pub(super) struct Facts {
    /// In the order of their lines, until some are chosen.
    all: heapless::Vec<Fact, MAX_FACTS>,
    /// No fact scores less, so the search for the weakest can stop at the first that scores this.
    least_score: i16,
    /// How many of them are chosen. They stand first, the strongest first.
    chosen: usize,
}

impl Facts {
    /// Notes that a call has been answered anew. What its earlier answers said may stand only before
    /// what this one says under the same key.
    pub(super) fn outdate(&mut self, topic: u32) {
        for fact in self.all.iter_mut().filter(|fact| fact.topic == topic) {
            fact.is_outdated = true;
        }
    }

    pub(super) fn forget(&mut self, subject: u32) {
        self.all.retain(|fact| fact.subject != subject);
    }

    /// Notes that the message at `line` reports a failure, so that it is never shown as if it did not.
    pub(super) fn mark_failure(&mut self, line: u32) {
        for fact in self.all.iter_mut().filter(|fact| fact.line == line) {
            fact.is_beside_failure = true;
        }
    }

    /// Gives the first arguments of the call at `line` the score of its answer, which means little
    /// without them.
    pub(super) fn raise_arguments(&mut self, line: u32, score: i16) {
        let arguments = self
            .all
            .iter_mut()
            .filter(|fact| fact.line == line && fact.word_end.is_none());
        for (index, fact) in arguments.take(TELLING_ARGUMENTS).enumerate() {
            // The call itself is offered last, and tells nothing where it has arguments.
            if index == 0 || fact.node != 0 {
                fact.score = fact.score.max(score);
            }
        }
    }

    /// Keeps the fact if there is room, or in place of a weaker one. `cost` is asked only then.
    pub(super) fn offer(&mut self, mut fact: Fact, cost: impl FnOnce() -> Cost) {
        for earlier in &mut self.all {
            if earlier.subject == fact.subject && earlier.line < fact.line {
                earlier.is_outdated = true;
                if !fact.is_listed {
                    fact.score = fact.score.max(earlier.score);
                }
            }
        }
        if fact.is_identifier {
            self.weigh_repeat(&mut fact);
        }
        if self.all.is_full() {
            if fact.score < self.least_score {
                return;
            }
            let index = self.weakest();
            let weakest = &self.all[index];
            if (weakest.score, weakest.line) >= (fact.score, fact.line) {
                return;
            }
            self.all.remove(index);
        }
        fact.cost = cost();
        self.least_score = self.least_score.min(fact.score);
        // It has room.
        let _ = self.all.push(fact);
    }

    /// The index of the earliest fact with the lowest score.
    fn weakest(&mut self) -> usize {
        let first_with = |score: i16| self.all.iter().position(|fact| fact.score == score);
        first_with(self.least_score).unwrap_or_else(|| {
            self.least_score = self.all.iter().map(|fact| fact.score).min().unwrap_or(0);
            first_with(self.least_score).unwrap_or(0)
        })
    }

    /// An identifier is needed once. It counts where it came first, unless a call has taken it up since
    /// or the same question has been answered with it again.
    fn weigh_repeat(&mut self, fact: &mut Fact) {
        let same = self
            .all
            .iter_mut()
            .filter(|earlier| earlier.is_identifier && earlier.text_hash == fact.text_hash);
        let Some(earlier) = same.max_by_key(|earlier| earlier.score) else {
            return;
        };
        let is_news = fact.is_argument || fact.subject == earlier.subject;
        if earlier.line == fact.line {
            fact.score = fact.score.min(REPEATED);
        } else if is_news && fact.word_end.is_none() {
            fact.score = fact.score.max(earlier.score);
            earlier.score = earlier.score.min(if earlier.is_argument {
                REPEATED_ARGUMENT
            } else {
                REPEATED
            });
            self.least_score = self.least_score.min(earlier.score);
        } else if !fact.is_sole_answer {
            fact.score = fact.score.min(if earlier.line == fact.anchor {
                ECHO
            } else {
                REPEATED
            });
        }
    }

    /// Takes facts from the strongest down, as far as `budget` tokens go. An outdated one is taken only
    /// once the latest on its subject is.
    pub(super) fn choose(&mut self, mut budget: usize) {
        self.all.sort_unstable_by_key(|fact| {
            (-fact.score, u32::MAX - fact.line, fact.node, fact.word_end)
        });
        for index in 0..self.all.len() {
            let fact = self.all[index];
            let chosen = &self.all[..self.chosen];
            let is_latest_on_subject =
                |other: &Fact| other.subject == fact.subject && !other.is_outdated;
            let would_mislead = fact.is_outdated && !chosen.iter().any(is_latest_on_subject);
            let is_slight = fact.score < WORTH_KEEPING && !chosen.is_empty();
            let mut beside = chosen.iter().filter(|other| other.line == fact.line);
            let mut tokens = usize::from(fact.cost.own);
            if beside.clone().next().is_none() {
                tokens += usize::from(fact.cost.line);
            }
            if !beside.any(|other| other.parent == fact.parent) {
                tokens += usize::from(fact.cost.parent);
            }
            if tokens <= budget && !would_mislead && !is_slight {
                budget -= tokens;
                self.all.swap(self.chosen, index);
                self.chosen += 1;
            }
        }
    }

    /// Gives up the weakest facts that were chosen, to save about `tokens`. Tells whether there was one.
    pub(super) fn drop_weakest(&mut self, tokens: usize) -> bool {
        let had_any = self.chosen > 0;
        let mut saved = 0;
        while self.chosen > 0 && saved < tokens.max(1) {
            self.chosen -= 1;
            saved += usize::from(self.all[self.chosen].cost.own) + 1;
        }
        had_any
    }

    /// The chosen facts, in the order in which they are written.
    pub(super) fn in_order(&self) -> heapless::Vec<&Fact, MAX_FACTS> {
        let mut chosen: heapless::Vec<&Fact, MAX_FACTS> = self.all[..self.chosen].iter().collect();
        chosen.sort_unstable_by_key(|fact| (fact.anchor, fact.line, fact.node, fact.word_end));
        chosen
    }
}
