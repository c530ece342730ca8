//! Serves the scripted agent's model on a free loopback port, and prints its URL.

fn main() {
    let provider = accp_mock::Provider::start(accp_mock::agent::model, accp_mock::Log::Nothing);
    println!("{}", provider.url());
    loop {
        std::thread::park();
    }
}
