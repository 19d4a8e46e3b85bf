use tools::*;

fn main() {
    eprintln!("Score = {}", interact(&read_stdin(), &args()).unwrap_or(0));
    eprintln!("Placement cost = {}", 5);
}
