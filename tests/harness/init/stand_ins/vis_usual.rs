use tools::*;

fn main() {
    let score = judge_files().inspect_err(|error| println!("{error}")).unwrap_or(0);
    println!("Score = {}", score);
    std::fs::write("vis.html", "<svg/>").unwrap();
}
