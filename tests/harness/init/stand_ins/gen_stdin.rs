use tools::*;

fn main() {
    write_inputs(&read_stdin(), "in");
}
