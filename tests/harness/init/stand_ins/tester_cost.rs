use tools::*;

fn main() {
    match interact(&read_stdin(), &args()) {
        Ok(cost) => eprintln!("Total Cost = {}", cost),
        Err(error) => eprintln!("{}", error),
    }
}
