//! Record locks hold between a device program and another process.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use crate::tools::Folder;

/// Takes a command from each line of `stdin`, and prints its outcome.
const PROGRAM: &str = r#"
    #include <errno.h>
    #include <fcntl.h>
    #include <stdio.h>
    #include <unistd.h>
    int main(void) {
        int file = open("locked", O_RDWR | O_CREAT, 0600);
        for (char line[3]; read(0, line, 3) == 3; fflush(stdout)) {
            struct flock lock = {F_WRLCK, SEEK_SET, line[1] - '0', 2, 0};
            if (*line == 'c')
                printf("%d\n", close(dup(file)));
            else if (*line == 'p')
                printf("%d\n", getpid());
            else if (*line != 'g')
                puts(fcntl(file, *line == 'w' ? F_SETLKW : F_SETLK, &lock) == 0 ? "locked" : errno == EAGAIN ? "busy" : "?");
            else if (fcntl(file, F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK)
                printf("%ld+%ld %d\n", lock.l_start, lock.l_len, lock.l_pid);
            else
                puts("free");
        }
    }"#;

struct Process(Child, BufReader<ChildStdout>);

impl Process {
    fn start(folder: &Folder, line: &str) -> Self {
        let mut command = folder.command(line);
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        Self(child, output)
    }

    fn send(&mut self, command: &str) {
        // In one write, since the program takes a short read for the end.
        let (line, stdin) = (format!("{command}\n"), self.0.stdin.as_mut().unwrap());
        stdin.write_all(line.as_bytes()).unwrap();
    }

    fn answer(&mut self) -> String {
        (&mut self.1).lines().next().unwrap().unwrap()
    }

    fn ask(&mut self, command: &str) -> String {
        self.send(command);
        self.answer()
    }
}

#[test]
fn each_side_sees_the_others_locks_and_waits_for_them() {
    let folder = Folder::built(PROGRAM);
    folder.succeed("cc a.c");
    let [mut device, mut host] = ["gpu-loader --timeout 100 a.elf", "timeout 100 ./a.out"]
        .map(|line| Process::start(&folder, line));
    assert_eq!([device.ask("s1"), host.ask("s4")], ["locked"; 2]);
    assert_eq!([device.ask("s5"), host.ask("s0")], ["busy"; 2]);
    assert_eq!(device.ask("g3"), format!("4+2 {}", host.ask("p0")));
    assert_eq!(host.ask("g2"), format!("1+2 {}", device.ask("p0")));

    // Closing any descriptor of the file releases all of a process's locks on it.
    device.send("w4");
    assert_eq!(host.ask("c0"), "0");
    assert_eq!([device.answer(), host.ask("s4")], ["locked", "busy"]);
    assert_eq!([device.ask("c0"), host.ask("g4")], ["0", "free"]);
    for Process(mut child, _) in [device, host] {
        assert!(child.wait().unwrap().success());
    }
}
