fn main() {
    let words: Vec<String> = std::env::args().collect();
    let folder = words[2].strip_prefix("--dir=").unwrap();
    let verbose = words.len() > 3;
    std::fs::create_dir_all(folder).unwrap();
    if verbose {
        println!("file,seed,E,K");
    }
    for (id, line) in std::fs::read_to_string(&words[1]).unwrap().lines().enumerate() {
        let seed: u64 = line.parse().unwrap();
        let input = format!("{} {}\n", seed + 2, 7 + seed % 3);
        std::fs::write(format!("{folder}/{id:04}.txt"), input).unwrap();
        if verbose {
            println!("{id:04},{seed},{},{}", 2 + seed * seed, 7 + seed % 3);
        }
    }
}
