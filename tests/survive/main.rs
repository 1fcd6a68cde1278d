//! Hard conditions, for every kernel and method: small stacks, old processors, little memory,
//! absurd sizes, cancellation and forks.

#[path = "../common/mod.rs"]
mod common;

use std::process::Command;

use common::c::{Program, output_of};

#[test]
fn everything_runs_on_a_small_stack_in_a_forked_child_and_on_threads_that_share_a_kernel() {
    Program::compile("tests/c/survive.c").run(&[]);
}

#[test]
fn a_cap_on_memory_gives_an_error_and_never_an_abort() {
    Program::compile("tests/c/survive_memory.c").run(&[&"cap"]);
}

#[test]
fn making_using_and_freeing_anything_leaves_no_block_behind() {
    Program::compile("tests/c/survive_memory.c").run(&[&"cycles"]);
}

#[test]
fn long_calls_can_be_cancelled() {
    Program::compile("tests/c/survive_cancel.c").run(&[]);
}

#[test]
fn requests_past_a_limit_are_refused_before_any_work() {
    Program::compile("tests/c/survive_limits.c").run(&[]);
}

#[test]
fn what_fuzzing_found_stays_fixed() {
    Program::compile("tests/c/survive_findings.c").run(&[]);
}

#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn a_processor_without_avx_gives_valid_draws_and_the_same_probabilities() {
    let host = Program::compile("tests/c/survive.c");
    let mut emulator = Command::new("qemu-x86_64");
    let portable = output_of(emulator.args(["-cpu", "Nehalem"]).arg(host.path()).arg("answers"));
    let native = host.run(&[&"answers"]);
    assert!(portable.starts_with("AVX 0\n"), "{portable}");
    assert_eq!(portable.lines().count(), native.lines().count());
    for (found, expected) in portable.lines().zip(native.lines()).skip(1) {
        common::assert_close(found.parse().unwrap(), expected.parse().unwrap(), 1e-6);
    }
}
