use tools::*;

fn main() {
    std::fs::write("vis.html", format!("<svg>{:?}</svg>", judge_files())).unwrap();
}
