//! Folding as a harness meets it. Requests are judged by the mock provider's reader and rules, which
//! share no code with it.

mod arrival;
mod budget;
mod errors;
mod faults;
mod generate;
mod harness;
mod marks;
mod properties;
mod providers;
mod recall;
mod script;
mod spelling;
mod staying;
mod trails;
