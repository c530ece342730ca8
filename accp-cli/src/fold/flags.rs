//! The options of folding, which every command that folds takes alike.

use accp_fold::{Format, Options};

#[derive(clap::Args)]
#[command(next_help_heading = "Folding")]
pub(crate) struct FoldFlags {
    /// The requests' format: chat, responses or anthropic [default: found from each body]
    #[arg(long)]
    format: Option<Format>,
    /// How many of the newest turns never leave
    #[arg(long, value_name = "TURNS", default_value_t = Options::default().keep_turns)]
    keep_turns: usize,
    /// The price of a token read from the cache, where a plain one costs 1 [default: the model's]
    #[arg(long, value_name = "PRICE")]
    read_price: Option<f64>,
    /// The price of a token written to the cache [default: the model's]
    #[arg(long, value_name = "PRICE")]
    write_price: Option<f64>,
    /// The most tokens that a prompt may have; this comes before all other rules
    #[arg(long, value_name = "TOKENS")]
    budget: Option<usize>,
    /// Without tools, take the user's long messages after the first for a command's output
    #[arg(long)]
    user_results: bool,
    /// Never shorten this tool's results while they are in the prompt; may be repeated
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    exact_tool: Vec<String>,
    /// Never let a turn that calls this tool leave; may be repeated
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    keep_tool: Vec<String>,
    /// The recall tool's name
    #[arg(long, value_name = "NAME", default_value_t = Options::default().recall_name)]
    recall_name: String,
}

impl FoldFlags {
    pub(crate) fn options(&self) -> Options {
        let mut options = Options::default();
        options.format = self.format;
        options.keep_turns = self.keep_turns;
        options.read_price = self.read_price;
        options.write_price = self.write_price;
        options.budget = self.budget;
        options.user_results = self.user_results;
        options.exact_tools.clone_from(&self.exact_tool);
        options.keep_tools.clone_from(&self.keep_tool);
        options.recall_name.clone_from(&self.recall_name);
        options
    }
}
