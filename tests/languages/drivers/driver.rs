//! The Rust driver. ../drivers.py says what a driver does.

mod sample;

use std::io::{BufRead, stdin};

use accp_core::{AccpSchema, Error};

type Again = fn(&[u8], &mut [u8], &mut [u8]) -> Result<usize, Error>;

macro_rules! again {
    ($message:ident) => {
        |frame, scratch, out| {
            let (header, message) = sample::$message::decode(frame, scratch)?;
            message.encode(&header, out)
        }
    };
}

fn main() {
    let messages: &[Again] = &include!("messages.rs");
    let mut scratch = vec![0; 1 << 20];
    let mut out = vec![0; 1 << 20];
    for case in stdin().lock().split(0) {
        let case = String::from_utf8(case.unwrap()).unwrap();
        let (index, frame) = case.split_once(' ').unwrap();
        let again = messages[index.parse::<usize>().unwrap()];
        match again(frame.as_bytes(), &mut scratch, &mut out) {
            Ok(len) => println!("{}", String::from_utf8_lossy(&out[..len])),
            Err(error) => println!("!{}", error.to_string().replace('\n', " ")),
        }
    }
}
