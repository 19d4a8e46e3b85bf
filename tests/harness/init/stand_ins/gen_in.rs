use tools::*;

fn main() {
    if args().len() != 1 {
        return println!("Usage: gen seeds.txt");
    }
    write_inputs(&read(&args()[0]), "in");
}
