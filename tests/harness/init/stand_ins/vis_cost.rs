use tools::*;

fn main() {
    eprintln!("Total Cost = {}", judge_files().unwrap_or(0));
    std::fs::write("vis.png", "PNG").unwrap();
}
