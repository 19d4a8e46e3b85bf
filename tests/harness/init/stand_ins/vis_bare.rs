use tools::*;

fn main() {
    let score = judge_files().unwrap();
    println!("{}", score);
    std::fs::write("out.svg", "<svg/>").unwrap();
}
