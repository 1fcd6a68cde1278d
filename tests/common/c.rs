//! Compiling and running C and C++ against the shared library that the tests were built with.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use super::root;

/// The folder that holds `libkdpp.so`.
pub fn library_folder() -> PathBuf {
    std::env::current_exe().unwrap().parent().unwrap().to_owned()
}

/// Runs a command that must succeed without a word on stderr, and gives its output.
#[track_caller]
pub fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    assert!(
        output.status.success() && stderr.is_empty(),
        "{command:?}: {}\n{stdout}{stderr}",
        output.status
    );
    stdout
}

/// The compiler, as C99 or C++17, with warnings as errors.
pub fn compiler(cpp: bool) -> Command {
    let target = env!("KDPP_TARGET");
    let mut build = cc::Build::new();
    build.cargo_metadata(false).target(target).host(target).opt_level(1).cpp(cpp);
    let mut command = build.get_compiler().to_command();
    command.arg(if cpp { "-std=c++17" } else { "-std=c99" });
    command
        .args(["-g", "-gdwarf-4", "-Wall", "-Wextra", "-Werror", "-pedantic", "-I"])
        .arg(root().join("include"));
    command
}

/// A compiled program or plugin, removed when dropped.
pub struct Program {
    path: PathBuf,
    _folder: TempDir,
}

impl Program {
    fn build(source: &str, link: impl FnOnce(&mut Command) -> &mut Command) -> Self {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join(Path::new(source).file_stem().unwrap());
        let mut command = compiler(source.ends_with(".cpp"));
        output_of(link(command.arg(root().join(source)).arg("-o").arg(&path)).arg("-lm"));
        Self { path, _folder: folder }
    }

    /// Compiles a `.c` or `.cpp` file, named from the root of the checkout.
    pub fn compile(source: &str) -> Self {
        let folder = library_folder().display().to_string();
        // An old-style run path outranks the LD_LIBRARY_PATH that cargo sets.
        let run_path = format!("-Wl,--disable-new-dtags,-rpath,{folder}");
        Self::build(source, |command| {
            command.args(["-L", &folder, &run_path, "-lkdpp", "-pthread"])
        })
    }

    /// Compiles a shared library against the header alone.
    pub fn compile_plugin(source: &str, flags: &[&str]) -> Self {
        Self::build(source, |command| command.args(["-shared", "-fPIC"]).args(flags))
    }

    /// Where the compiled file is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Runs it and gives its output.
    #[track_caller]
    pub fn run(&self, arguments: &[&dyn AsRef<OsStr>]) -> String {
        output_of(Command::new(&self.path).args(arguments))
    }

    /// The same, for a program that also has something to say on stderr.
    #[track_caller]
    pub fn run_with_notes(&self, arguments: &[&dyn AsRef<OsStr>]) -> [String; 2] {
        let output = Command::new(&self.path).args(arguments).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap())
    }

    /// [`run`](Self::run) under valgrind, where a leak or a bad access is a failure.
    #[track_caller]
    pub fn run_under_valgrind(&self, arguments: &[&dyn AsRef<OsStr>]) -> String {
        let checks = ["--quiet", "--error-exitcode=9", "--leak-check=full"];
        let leaks =
            ["--show-leak-kinds=definite,indirect", "--errors-for-leak-kinds=definite,indirect"];
        output_of(Command::new("valgrind").args(checks).args(leaks).arg(&self.path).args(arguments))
    }
}
