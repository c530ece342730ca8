fn main() {
    println!("cargo::rerun-if-changed=.");
    println!("cargo::rerun-if-changed=../../include/accp.h");
    let sources = ["run.c", "codec.c", "host.c"];
    cc::Build::new()
        .files(sources)
        .include("../../include")
        .warnings_into_errors(true)
        .compile("calls");
}
