//! The generator alone, for the root `CMakeLists.txt`. It builds in a small part of the time that the
//! whole `accp` program takes, and has the arguments that CMake would give `accp schema generate`.

use std::error::Error;
use std::path::Path;
use std::process::ExitCode;
use std::{env, fs};

use accp_schemas::generate::{Language, generate};
use accp_schemas::model::Model;

const USAGE: &str = "usage: accp-generate --lang c|cpp PATH --out FOLDER --name NAME";

fn main() -> ExitCode {
    run()
        .inspect_err(|error| eprintln!("accp-generate: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn run() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let ["--lang", language, path, "--out", folder, "--name", name] = arguments[..] else {
        return Err(USAGE.into());
    };
    let language = match language {
        "c" => Language::C,
        "cpp" => Language::Cpp,
        _ => return Err(USAGE.into()),
    };
    let mut model = Model::load(Path::new(path))?;
    model.name = name.into();
    fs::create_dir_all(folder).map_err(|error| format!("{folder}: {error}"))?;
    for file in generate(&model, language)? {
        let path = Path::new(folder).join(file.name);
        fs::write(&path, file.text).map_err(|error| format!("{}: {error}", path.display()))?;
    }
    Ok(())
}
