//! What passes between machines. A packet is a run of records, each a frame or a note between gateways.
//!
//! A record starts with a byte below 128 that says which it is, and its length is a multiple of 8. Numbers
//! are little-endian. Nothing that comes from another machine is used before [`parse`] has checked it.

use crate::transport::{Envelope, FrameKind};
use std::ffi::CStr;
use std::mem::offset_of;

/// What every data channel can carry in one message.
pub const MAX_PACKET: usize = 64 * 1024;

pub const HEADER: usize = size_of::<Header>();
pub const NOTE: usize = 16;

const FRAME: u8 = 1;
const RECEIPT: u8 = 2;
const PROBE: u8 = 3;
const ANSWER: u8 = 4;
const HALT: u8 = 5;

/// What is wrong with a packet. It completes "the host sent…", and is a C string so that the thread of a
/// page can read it with no allocation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fault(pub &'static CStr);

/// The start of a frame's record. The payload follows.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Header {
    record: u16,
    payload_len: u16,
    /// World ranks.
    pub from: u16,
    pub to: u16,
    pub envelope: Envelope,
}

// A header travels as it lies in memory. A change here needs a new `Envelope::VERSION`.
const _: () = assert!(HEADER == 48 && cfg!(target_endian = "little"));

impl Header {
    pub fn new(from: usize, to: usize, envelope: &Envelope, payload_len: usize) -> Self {
        let (from, to, payload_len) = (from as u16, to as u16, payload_len as u16);
        Self { record: FRAME.into(), payload_len, from, to, envelope: *envelope }
    }

    pub fn read(record: &[u8]) -> Result<Self, Fault> {
        let bytes: &[u8; HEADER] = record.first_chunk().ok_or(CUT_SHORT)?;
        if bytes[offset_of!(Self, envelope.kind)] > FrameKind::Withdrawn as u8 {
            return Err(Fault(c"a frame of an unknown kind"));
        }
        // SAFETY: the kind is valid, and all other fields are integers.
        Ok(unsafe { bytes.as_ptr().cast::<Self>().read_unaligned() })
    }

    /// Writes all of `record` but the payload, and gives the place for that.
    pub fn write(self, record: &mut [u8]) -> &mut [u8] {
        // SAFETY: a header has no padding, so all its bytes are initialised.
        let bytes: [u8; HEADER] = unsafe { std::mem::transmute(self) };
        record[..HEADER].copy_from_slice(&bytes);
        let (payload, padding) = record[HEADER..].split_at_mut(self.payload_len.into());
        padding.fill(0);
        payload
    }

    pub fn payload<'a>(&self, record: &'a [u8]) -> &'a [u8] {
        &record[HEADER..][..self.payload_len.into()]
    }

    pub fn record_len(&self) -> usize {
        HEADER + usize::from(self.payload_len).next_multiple_of(8)
    }
}

/// The frames and receipts that a machine, or all of them, have sent and received. The counts wrap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub sent: u32,
    pub received: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Note {
    /// This rank has read so many more bytes.
    Receipt {
        rank: u32,
        bytes: u32,
    },
    /// Host 0 asks for a tally, as soon as the machine is at rest.
    Probe,
    Answer(Tally),
    /// Host 0 has found that no rank of the job can go on.
    Halt,
}

impl Note {
    pub fn write(self, record: &mut [u8]) {
        let words = match self {
            Self::Receipt { rank, bytes } => [RECEIPT.into(), rank, bytes, 0],
            Self::Probe => [PROBE.into(), 0, 0, 0],
            Self::Answer(Tally { sent, received }) => [ANSWER.into(), sent, received, 0],
            Self::Halt => [HALT.into(), 0, 0, 0],
        };
        record[..NOTE].copy_from_slice(words.map(u32::to_le_bytes).as_flattened());
    }

    fn read(record: &[u8]) -> Result<Self, Fault> {
        let (words, _) = record.get(..NOTE).ok_or(CUT_SHORT)?.as_chunks();
        let (first, second) = (u32::from_le_bytes(words[1]), u32::from_le_bytes(words[2]));
        Ok(match record[0] {
            RECEIPT => Self::Receipt { rank: first, bytes: second },
            PROBE => Self::Probe,
            ANSWER => Self::Answer(Tally { sent: first, received: second }),
            HALT => Self::Halt,
            _ => return Err(Fault(c"a record of an unknown kind")),
        })
    }
}

const CUT_SHORT: Fault = Fault(c"a record that is cut short");

pub enum Record<'a> {
    /// With the bytes of the whole record.
    Frame(Header, &'a [u8]),
    Note(Note),
}

/// Takes the next record off a packet.
pub fn parse<'a>(packet: &mut &'a [u8]) -> Result<Record<'a>, Fault> {
    if packet.first() != Some(&FRAME) {
        let note = Note::read(packet)?;
        *packet = &packet[NOTE..];
        return Ok(Record::Note(note));
    }
    let header = Header::read(packet)?;
    // Above all, an announcement's payload, which `check` adds, is too long to be taken for a loan.
    let expected = match header.envelope.kind {
        FrameKind::Eager | FrameKind::Data => header.envelope.len,
        FrameKind::Announce if usize::from(header.payload_len) > size_of::<u64>() => {
            header.payload_len.into()
        }
        _ => 0,
    };
    if u32::from(header.payload_len) != expected {
        return Err(Fault(c"a frame whose payload does not fit its envelope"));
    }
    Ok(Record::Frame(header, packet.split_off(..header.record_len()).ok_or(CUT_SHORT)?))
}
