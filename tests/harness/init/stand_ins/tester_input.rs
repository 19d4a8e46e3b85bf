use tools::*;

fn main() {
    eprintln!("Score = {}", interact(&read(&args()[0]), &args()[1..]).unwrap_or(0));
}
