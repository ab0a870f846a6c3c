//! The compression of what is kept in `.wensity`, which makes Tailwind, linters and searches pass it over.

use std::cell::RefCell;
use std::io::{Read, Write};

use flate2::read::GzDecoder;
use flate2::write::DeflateEncoder;
use flate2::{Compression, Crc};
use wensity_base::limits::Limit;

/// RFC 1952: deflate at its fastest, with no name, time or operating system.
const GZIP_HEADER: [u8; 10] = [0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 4, 255];

/// The same bytes on every machine, so that two branches that add one item do not conflict.
pub fn compress(bytes: &[u8]) -> Vec<u8> {
    // A `GzEncoder` cannot be used again, and making one costs more than compressing a component.
    thread_local! {
        static ENCODER: RefCell<DeflateEncoder<Vec<u8>>> =
            RefCell::new(DeflateEncoder::new(Vec::new(), Compression::fast()));
    }
    let deflated = ENCODER.with_borrow_mut(|encoder| {
        encoder.write_all(bytes).and_then(|()| encoder.reset(Vec::new()))
    });
    let mut checksum = Crc::new();
    checksum.update(bytes);
    let trailer = [checksum.sum(), checksum.amount()].map(u32::to_le_bytes);
    [&GZIP_HEADER[..], &deflated.expect("writing to memory does not fail"), trailer.as_flattened()]
        .concat()
}

pub fn decompress(compressed: &[u8], limit: Limit) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    GzDecoder::new(compressed)
        .take(limit.max as u64 + 1)
        .read_to_end(&mut bytes)
        .ok()
        .filter(|size| *size <= limit.max)
        .map(|_| bytes)
}
