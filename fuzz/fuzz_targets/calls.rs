//! Runs `fuzz_calls` of the C host.
#![no_main]

use kdpp as _;

unsafe extern "C" {
    fn fuzz_calls(bytes: *const u8, size: usize);
}

// SAFETY: the host reads only the bytes that it is given.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| unsafe { fuzz_calls(bytes.as_ptr(), bytes.len()) });
