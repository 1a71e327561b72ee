use std::{fs, thread};

use gpuc_toolchain::fetch;

use crate::machine::{self, assert_fails, calls, lay_out, micromamba, path, script};

#[test]
fn packages_come_from_conda_forge_alone_and_only_once() {
    machine::run(&[], || {
        micromamba("");
        let prefix = path(".cache/gpuc/peer");
        assert_eq!(fetch("peer", &["a=1", "b"]).unwrap(), prefix);
        assert_eq!(fetch("peer", &["a=1", "b"]).unwrap(), prefix);
        let options = "--yes --override-channels --channel conda-forge";
        assert_eq!(
            calls(),
            [format!(
                "create {options} --prefix {} a=1 b",
                prefix.display()
            )]
        );
    });
}

#[test]
fn gpuc_cache_comes_before_the_users_cache_folder() {
    machine::run(&[("GPUC_CACHE", "mine"), ("XDG_CACHE_HOME", "xdg")], || {
        micromamba("");
        assert_eq!(fetch("peer", &["a"]).unwrap(), path("mine/peer"));
    });
}

#[test]
fn an_empty_gpuc_cache_counts_as_unset() {
    machine::run(&[("GPUC_CACHE", ""), ("XDG_CACHE_HOME", "xdg")], || {
        micromamba("");
        assert_eq!(fetch("peer", &["a"]).unwrap(), path("xdg/gpuc/peer"));
    });
}

#[test]
fn an_interrupted_fetch_starts_again_from_nothing() {
    machine::run(&[], || {
        micromamba(r#"touch "$prefix/half"; kill -9 $$"#);
        assert_fails(
            fetch("peer", &["a"]),
            &["cannot fetch a", "micromamba failed", "run again"],
        );
        assert!(path(".cache/gpuc/peer/half").exists());

        micromamba("");
        lay_out("packages", &["whole"]);
        let prefix = fetch("peer", &["a"]).unwrap();
        assert!(prefix.join("whole").exists());
        assert!(!prefix.join("half").exists());
    });
}

#[test]
fn other_specs_or_a_deleted_prefix_are_fetched_again() {
    machine::run(&[], || {
        micromamba("");
        fetch("peer", &["a=1"]).unwrap();
        fs::remove_dir_all(fetch("peer", &["a=2"]).unwrap()).unwrap();
        assert!(fetch("peer", &["a=2"]).unwrap().is_dir());
        assert_eq!(calls().len(), 3);
    });
}

#[test]
fn fetches_at_once_install_once_and_all_wait_for_the_end() {
    machine::run(&[], || {
        micromamba("sleep 0.2");
        lay_out("packages", &["whole"]);
        thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| assert!(fetch("peer", &["a"]).unwrap().join("whole").exists()));
            }
        });
        assert_eq!(calls().len(), 1);
    });
}

#[test]
fn an_installer_that_outlives_its_caller_keeps_the_lock() {
    machine::run(&[], || {
        micromamba("exec 3<&0; (sleep 0.3; echo orphan >> calls) & exit 1");
        assert_fails(fetch("peer", &["a"]), &["micromamba failed"]);
        micromamba("");
        fetch("peer", &["a"]).unwrap();
        assert_eq!(calls()[1], "orphan");
    });
}

#[test]
fn a_folder_that_gpuc_did_not_fetch_is_left_alone() {
    machine::run(&[("GPUC_CACHE", "opt")], || {
        micromamba("");
        lay_out("opt/peer", &["precious"]);
        for _ in 0..2 {
            assert_fails(fetch("peer", &["a"]), &["opt/peer exists", "GPUC_CACHE"]);
        }
        assert!(path("opt/peer/precious").exists());
    });
}

#[test]
fn bad_requests_are_refused_before_anything_runs() {
    machine::run(&[("GPUC_CACHE", "file/cache")], || {
        micromamba("");
        for name in ["", ".", "..", "a/b", "a/"] {
            assert_fails(fetch(name, &["a"]), &["plain folder name"]);
        }
        assert_fails(fetch("peer", &[]), &["at least one package"]);
        lay_out(".", &["file"]);
        assert_fails(
            fetch("peer", &["a"]),
            &["cannot write to the cache", "GPUC_CACHE"],
        );
        assert!(calls().is_empty());
    });
}

#[test]
fn without_micromamba_cargo_runs_the_fetcher() {
    machine::run(&[("GPUC_CACHE", "cache")], || {
        script("bin/cargo", r#"printf '%s\n' "$@" > calls"#);
        fetch("peer", &["a >=1", "b"]).unwrap();
        let manifest = path("cache/rattler/sources/Cargo.toml");
        assert!(manifest.with_file_name("src/main.rs").is_file());
        let manifest = manifest.to_str().unwrap();
        let arguments = calls();
        let (cargo, fetcher) = arguments.split_at(arguments.len() - 4);
        assert!(
            cargo
                .windows(2)
                .any(|pair| pair == ["--manifest-path", manifest])
        );
        let [downloads, prefix] = ["cache/rattler", "cache/peer"].map(path);
        assert_eq!(
            fetcher,
            [
                downloads.to_str().unwrap(),
                prefix.to_str().unwrap(),
                "a >=1",
                "b"
            ]
        );
    });
}
