//! A task for tests. The input is `N 7`, with N = seed + 2. The answer is N * N, and so is the score.
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

pub fn args() -> Vec<String> {
    std::env::args().skip(1).collect()
}

pub fn read(path: &str) -> String {
    std::fs::read_to_string(path).unwrap()
}

pub fn read_stdin() -> String {
    std::io::read_to_string(std::io::stdin()).unwrap()
}

/// The files are named by line, not by seed.
pub fn write_inputs(seeds: &str, folder: &str) {
    std::fs::create_dir_all(folder).unwrap();
    for (line, seed) in seeds.split_whitespace().enumerate() {
        let n = seed.parse::<u64>().unwrap() + 2;
        std::fs::write(format!("{folder}/{line:04}.txt"), format!("{n} 7\n")).unwrap();
    }
}

pub fn judge(input: &str, output: &str) -> Result<u64, String> {
    let n: u64 = input.split(' ').next().unwrap().parse().unwrap();
    match output.trim().parse() {
        Ok(answer) if answer == n * n => Ok(answer),
        _ => Err("that is no square".into()),
    }
}

pub fn judge_files() -> Result<u64, String> {
    judge(&read(&args()[0]), &read(&args()[1]))
}

pub fn interact(input: &str, command: &[String]) -> Result<u64, String> {
    let mut start = Command::new(&command[0]);
    start.args(&command[1..]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut solver = start.spawn().unwrap();
    let _ = solver.stdin.as_mut().unwrap().write_all(input.as_bytes());
    let mut answer = String::new();
    BufReader::new(solver.stdout.take().unwrap()).read_line(&mut answer).unwrap();
    print!("{answer}");
    solver.wait().unwrap();
    judge(input, &answer)
}
