use tools::*;

fn main() {
    let folder = args().get(1).map_or("in".into(), |word| word.replace("--dir=", ""));
    write_inputs(&read(&args()[0]), &folder);
}
