//! Rewrites some sections of a module and copies the rest. No index changes, so the names still fit, and a list of
//! moves makes the line tables fit too.

use crate::Result;
use crate::outline::Outline;
use wasm_encoder::{ConstExpr, Encode, ExportKind, GlobalType, SectionId, ValType};
use wasmparser::{BinaryReader, Parser, Payload};

/// The magic number and the version.
pub const HEADER_BYTES: usize = 8;

/// From this offset in the new code on, the code comes from that offset in the old module.
pub type Move = [u32; 2];

/// A code section in the making.
pub struct Code {
    content: Vec<u8>,
    /// They count from the start of the section's content.
    pub moves: Vec<Move>,
}

impl Code {
    pub fn new(functions: usize) -> Self {
        Self { content: encoded(&functions), moves: Vec::new() }
    }

    /// The moves in a module where the section's content starts at this offset.
    pub fn moves_from(&self, offset: u32) -> Vec<Move> {
        self.moves.iter().map(|&[new, old]| [offset + new, old]).collect()
    }

    /// `moves` count from the start of `body`.
    pub fn push(&mut self, body: &[u8], moves: impl IntoIterator<Item = Move>) {
        body.encode(&mut self.content);
        let start = (self.content.len() - body.len()) as u32;
        self.moves.extend(moves.into_iter().map(|[new, old]| [start + new, old]));
    }
}

/// The globals and exports that a module gains. It has some of both already, as any that a C compiler made does.
pub struct Additions {
    old_globals: u32,
    globals: Vec<Vec<u8>>,
    exports: Vec<Vec<u8>>,
}

impl Additions {
    pub fn to(outline: &Outline) -> Self {
        Self { old_globals: outline.globals, globals: Vec::new(), exports: Vec::new() }
    }

    /// Adds and exports a mutable global. Gives its index.
    pub fn global(&mut self, name: &str, val_type: ValType, first_value: &ConstExpr) -> u32 {
        let index = self.old_globals + self.globals.len() as u32;
        let kind = GlobalType { val_type, mutable: true, shared: false };
        self.globals.push([encoded(&kind), encoded(first_value)].concat());
        self.export(name, ExportKind::Global, index);
        index
    }

    pub fn export(&mut self, name: &str, kind: ExportKind, index: u32) {
        self.exports.push([encoded(name), encoded(&kind), encoded(&index)].concat());
    }
}

/// What becomes of a section.
pub enum Edit {
    Keep,
    Remove,
    /// By these bytes, which start with their length.
    Replace(Vec<u8>),
}

pub fn encoded(item: &(impl Encode + ?Sized)) -> Vec<u8> {
    let mut bytes = Vec::new();
    item.encode(&mut bytes);
    bytes
}

/// A section that is a list, with more entries at its end.
pub fn extended(content: &[u8], entries: &[Vec<u8>]) -> Result<Vec<u8>> {
    let mut reader = BinaryReader::new(content, 0);
    let count = encoded(&(reader.read_var_u32()? + entries.len() as u32));
    Ok([&count, &content[reader.current_position()..], &entries.concat()].concat())
}

/// Gives the new module, and where in it the content of the code section starts. `edit` sees the other sections.
pub fn rebuild(
    wasm: &[u8],
    code: &Code,
    additions: &Additions,
    mut edit: impl FnMut(Payload) -> Result<Edit>,
) -> Result<(Vec<u8>, u32)> {
    let (mut output, mut code_offset) = (wasm[..HEADER_BYTES].to_vec(), 0);
    for payload in Parser::new(0).parse_all(wasm) {
        let payload = payload?;
        let Some((id, range)) = payload.as_section() else { continue };
        output.push(id);
        if id == SectionId::Code as u8 {
            code.content.encode(&mut output);
            code_offset = (output.len() - code.content.len()) as u32;
        } else if id == SectionId::Global as u8 {
            extended(&wasm[range], &additions.globals)?.encode(&mut output);
        } else if id == SectionId::Export as u8 {
            extended(&wasm[range], &additions.exports)?.encode(&mut output);
        } else {
            match edit(payload)? {
                Edit::Keep => wasm[range].encode(&mut output),
                Edit::Remove => _ = output.pop(),
                Edit::Replace(section) => output.extend(section),
            }
        }
    }
    Ok((output, code_offset))
}
