//! POSIX's headers, and what its calls do to other processes and to the host's files.

mod headers;
mod locks;
mod sandbox;

use crate::tools::Folder;

#[test]
fn creating_a_thread_links_only_where_its_caller_does_the_work_on_failure() {
    let program = |body: &str| {
        let text = format!(
            "#include <errno.h>\n#include <pthread.h>\n\
             static void *task(void *count) {{ ++*(int *)count; return count; }}\n\
             int main(void) {{ pthread_t thread; int count = 0, other = 0, status; {body}; }}"
        );
        Folder::with(&[("a.c", &text)])
    };
    let create = "(status = pthread_create(&thread, 0, task, &count))";
    let folder = program(&format!(
        "if ({create}) task(&count); return count != 1 || status != EAGAIN"
    ));
    folder.succeed("gpuc-cc a.c");
    folder.succeed("gpu-loader a.elf");
    for body in [
        format!("{create}; task(&count)"),
        format!("if ({create} == 0) task(&count)"),
        format!("if ({create}) task(&other)"),
    ] {
        program(&body).fail("gpuc-cc a.c", 1, &["pthread_create"]);
    }
}

#[test]
fn a_programs_chdir_does_not_move_the_loaders_files() {
    let folder = Folder::built("#include <unistd.h>\nint main(void) { return chdir(\"inner\"); }");
    std::fs::create_dir(folder.path("inner")).unwrap();
    folder.succeed("gpu-loader --stats stats.json a.elf");
    assert!(folder.path("stats.json").exists());
}
