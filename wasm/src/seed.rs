//! A fixed seed for the validator's hash maps, so that the module asks its host for no randomness.
//! `.cargo/config.toml` selects this backend. Nothing else in the core draws random numbers.

#![allow(unsafe_code, reason = "getrandom's custom backend is a symbol that takes a raw buffer")]

#[unsafe(no_mangle)]
unsafe extern "Rust" fn __getrandom_v03_custom(
    buffer: *mut u8,
    length: usize,
) -> Result<(), getrandom::Error> {
    // Hashers multiply by their seed, so it needs well-mixed bits: these are splitmix64's.
    let mut state = 0_u64;
    for offset in 0..length {
        state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (state ^ (state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        // SAFETY: getrandom passes a buffer that is writable for `length` bytes.
        unsafe { buffer.add(offset).write(mixed.to_be_bytes()[0]) };
    }
    Ok(())
}
