//! Settings of the GNU C library. With any other library, these functions do nothing.

pub use library::{keep_little_spare, share_one_heap, trim, use_built_in_name_lookup};

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code, reason = "glibc has no safe controls")]
mod library {
    use nix::libc::{
        M_ARENA_MAX, M_MMAP_THRESHOLD, M_TRIM_THRESHOLD, c_char, c_int, malloc_trim, mallopt,
    };

    const SPARE_BYTES: c_int = 2 << 20;

    unsafe extern "C" {
        fn __nss_configure_lookup(database: *const c_char, services: *const c_char) -> c_int;
    }

    /// [`trim`] does not reach the end of a worker's heap, where glibc would come to keep up to 64 MiB.
    pub fn keep_little_spare() {
        set(M_TRIM_THRESHOLD, SPARE_BYTES);
        set(M_MMAP_THRESHOLD, SPARE_BYTES);
    }

    /// glibc reserves 64 MiB more for each thread, and where it cannot, maps each allocation by itself.
    pub fn share_one_heap() {
        set(M_ARENA_MAX, 1);
    }

    fn set(parameter: c_int, value: c_int) {
        // SAFETY: it sets a number, before any other thread has been started.
        unsafe { mallopt(parameter, value) };
    }

    /// Gives freed memory back to the system.
    pub fn trim() {
        // SAFETY: it releases only free pages, under the allocator's own locks.
        unsafe { malloc_trim(0) };
    }

    /// A static build would crash on loading the name services of a machine that has another glibc.
    pub fn use_built_in_name_lookup() {
        if cfg!(target_feature = "crt-static") {
            for (database, services) in [(c"hosts", c"files dns"), (c"passwd", c"files")] {
                // SAFETY: both are C strings that live for ever, and no look-up has begun.
                unsafe { __nss_configure_lookup(database.as_ptr(), services.as_ptr()) };
            }
        }
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
mod library {
    pub fn keep_little_spare() {}

    pub fn share_one_heap() {}

    pub fn trim() {}

    pub fn use_built_in_name_lookup() {}
}
