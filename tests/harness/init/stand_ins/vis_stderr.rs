use tools::*;

fn main() {
    eprintln!("Score = {}", judge_files().unwrap_or(0));
    std::fs::write("out.svg", "<svg/>").unwrap();
}
