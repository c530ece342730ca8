#![allow(dead_code)]
#[derive(clap::Args)]
pub(crate) struct Arguments {}

pub(crate) fn run(_: Arguments) -> anyhow::Result<std::process::ExitCode> {
    anyhow::bail!("this command is not built yet")
}
