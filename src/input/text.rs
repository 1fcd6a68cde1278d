//! A whole input as text: unzipped, without its byte order mark.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

use crate::error::{Error, Result, ensure, failure, quoted};
use crate::memory::{self, Grow};
use crate::work::Work;

/// The most text that a reader takes, after unzipping.
const MOST_BYTES: u64 = 8 << 30;
const CHUNK: usize = 1 << 18;
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

/// The contents of a file or buffer. They hold no NUL.
pub(crate) struct Text {
    /// What messages call the input.
    pub origin: String,
    pub bytes: Vec<u8>,
}

impl Text {
    /// Reads a file, plain or gzipped.
    pub fn from_path(path: &Path, work: &Work) -> Result<Self> {
        let origin = path.display().to_string();
        let file =
            File::open(path).map_err(|cause| failure!(Io, "cannot open {origin}: {cause}"))?;
        let size = file.metadata().map_or(0, |metadata| metadata.len());
        Self::load(origin, BufReader::with_capacity(1 << 16, file), size, work)
    }

    /// Reads a buffer, plain or gzipped.
    pub fn from_memory(bytes: &[u8], work: &Work) -> Result<Self> {
        Self::load("the text".to_owned(), bytes, bytes.len() as u64, work)
    }

    fn load(origin: String, mut source: impl BufRead, size: u64, work: &Work) -> Result<Self> {
        let unreadable = |cause: io::Error| match cause.raw_os_error() {
            Some(_) => failure!(Io, "cannot read {origin}: {cause}"),
            None => failure!(Parse, "{origin} is a truncated or damaged gzip file: {cause}"),
        };
        let within_limit = |size: u64| {
            ensure!(size <= MOST_BYTES, TooLarge, "{origin} is past the limit of 8 GiB of text");
            Ok(())
        };
        within_limit(size)?;
        let zipped = source.fill_buf().map_err(unreadable)?.starts_with(&GZIP_MAGIC);
        let (source, total): (Box<dyn Read>, u64) = if zipped {
            (Box::new(MultiGzDecoder::new(source)), 0)
        } else {
            (Box::new(source), size)
        };
        let mut source =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source);

        // Room that is never written costs nothing, and saves moving the text as it grows.
        let likely_size = if zipped { size.saturating_mul(16).min(MOST_BYTES) } else { size };
        let mut bytes = memory::with_capacity(likely_size as usize).unwrap_or_default();
        let mut chunk = memory::zeroed(CHUNK.min(likely_size as usize + 4096))?;
        loop {
            work.tick("reading", bytes.len() as u64, total)?;
            let fresh = match source.read(&mut chunk) {
                Ok(0) => return Ok(Self { origin, bytes }),
                Ok(count) => &chunk[..count],
                Err(cause) if cause.kind() == io::ErrorKind::Interrupted => continue,
                Err(cause) => return Err(unreadable(cause)),
            };
            within_limit((bytes.len() + fresh.len()) as u64)?;
            bytes.make_room(fresh.len())?;
            bytes.extend_from_slice(fresh);
            if let Some(nul) = memchr::memchr(0, fresh) {
                let offset = bytes.len() - fresh.len() + nul;
                let problem = "a NUL byte, so this is not text; save it as UTF-8, plain or gzipped";
                return Err(Self { origin, bytes }.error_at(offset, problem));
            }
        }
    }

    /// How many rows to make room for. One takes at least four bytes, however many lines are blank.
    pub fn likely_rows(&self) -> usize {
        (memchr::memchr_iter(b'\n', &self.bytes).count() + 1).min(self.bytes.len() / 4)
    }

    /// Where a piece of [`bytes`](Self::bytes) starts.
    pub fn offset_of(&self, piece: &[u8]) -> usize {
        piece.as_ptr().addr().wrapping_sub(self.bytes.as_ptr().addr()).min(self.bytes.len())
    }

    /// The line and the column, in characters, of a byte. Both count from 1.
    pub fn position(&self, offset: usize) -> (usize, usize) {
        let before = &self.bytes[..offset.min(self.bytes.len())];
        let (mut line, mut line_start) = (1, 0);
        for end in memchr::memchr2_iter(b'\n', b'\r', before) {
            line += usize::from(!self.bytes[end..].starts_with(b"\r\n"));
            line_start = end + 1;
        }
        let continues_character = |byte: u8| byte & 0xc0 == 0x80;
        (line, 1 + before[line_start..].iter().filter(|&&byte| !continues_character(byte)).count())
    }

    /// A parse error that gives the file, line and column of a byte.
    #[cold]
    pub fn error_at(&self, offset: usize, problem: impl Display) -> Error {
        let (line, column) = self.position(offset);
        failure!(Parse, "{}, line {line}, column {column}: {problem}", self.origin)
    }

    /// A label found at `offset`, as a string. Only labels need be UTF-8: comments may be anything.
    #[inline]
    pub fn label<'a>(&self, offset: usize, label: &'a [u8]) -> Result<&'a str> {
        if label.is_ascii() {
            // SAFETY: ASCII is UTF-8. On a short label this test is several times faster.
            return Ok(unsafe { str::from_utf8_unchecked(label) });
        }
        str::from_utf8(label).map_err(|_| {
            self.error_at(offset, format!("{} is not UTF-8; save the file as UTF-8", quoted(label)))
        })
    }
}
