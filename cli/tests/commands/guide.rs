//! Follows the guide from its first block to its last.

use crate::support::*;

const GUIDE: &str = include_str!("../../../docs/guide.md");

#[test]
fn each_command_prints_what_the_guide_shows() {
    let folder = Folder::new();
    folder.write("weather.json", before());
    let mut exit_codes = Vec::new();
    for part in GUIDE.split("```") {
        if let Some(config) = part.strip_prefix("jsonc\n") {
            folder.write(CONFIG, config);
        } else if let Some(session) = part.strip_prefix("console\n") {
            for step in session.split("$ sentinel ").skip(1) {
                let (line, shown) = step.split_once('\n').unwrap();
                let run = folder.run(line);
                let printed = run.stdout + &run.stderr;
                assert!(printed.ends_with(shown), "sentinel {line} printed:\n{printed}");
                exit_codes.extend(run.code);
            }
        } else if part.contains("## Meet a break") {
            folder.write("weather.json", renamed());
        }
    }
    assert_eq!(exit_codes, [0, 0, 1, 0, 0]);
}
