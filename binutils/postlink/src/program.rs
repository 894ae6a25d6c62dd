//! Rewrites the linked module's functions and adds its line table and the manifest, which pkg/guest/format.ts describes.

use crate::lower::Lowering;
use crate::{lines, warm};
use common::Result;
use common::edit::{Additions, Code, Edit, Move, rebuild};
use common::outline::Outline;
use std::collections::BTreeSet;
use wasm_encoder::{CustomSection, Section};
use wasmparser::{FunctionBody, Payload};

const MANIFEST_SECTION: &str = "tutti";
/// An old offset beyond all code. Libraries have no lines to keep, and their moves would be most of the manifest.
const NO_LINES: u32 = i32::MAX as u32;

/// `body` with `prologue` before its first instruction.
fn copied(wasm: &[u8], body: &FunctionBody, prologue: &[u8]) -> Result<(Vec<u8>, Vec<Move>)> {
    let (range, first) = (body.range(), body.get_operators_reader()?.original_position());
    let moves = vec![[0, range.start as u32], [(first - range.start + prologue.len()) as u32, first as u32]];
    Ok(([&wasm[range.start..first], prologue, &wasm[first..range.end]].concat(), moves))
}

/// The moves as the manifest has them, in JSON.
fn shifts(moves: &[Move], old_code_offset: usize) -> String {
    let (mut entries, mut last) = (Vec::new(), 0);
    for &[new, old] in moves {
        let shift = match old {
            NO_LINES => -i64::from(NO_LINES),
            _ => i64::from(new) - (i64::from(old) - old_code_offset as i64),
        };
        if std::mem::replace(&mut last, shift) != shift {
            entries.push(format!("[{new},{shift}]"));
        }
    }
    format!("[{}]", entries.join(","))
}

/// `own` has the offsets in the code section at which the user's functions start, with their lengths.
pub fn finish(linked: &[u8], own: &BTreeSet<usize>, spawn_import: &str) -> Result<Vec<u8>> {
    let outline = Outline::of(linked)?;
    let memory = outline.imported_memory.ok_or("it does not import its memory")?;
    let spawn = spawn_import.split_once('.');
    let threads = outline.imports.iter().any(|import| Some((import.module, import.name)) == spawn);
    let is_own = |body: &FunctionBody| {
        let (start, length) = (body.range().start, common::edit::encoded(&body.range().len()));
        own.contains(&(start - length.len() - outline.code_offset))
    };

    let mut additions = Additions::to(&outline);
    let candidates = outline.bodies().filter(|(_, body)| is_own(body)).collect();
    let warmed = warm::choose(candidates, &mut additions)?;
    let prologue = warm::prologue(&mut additions);
    let lowering = memory.memory64.then(|| Lowering::new(linked, &outline, threads, &mut additions));
    let mut code = Code::new(outline.bodies().len());
    for (index, body) in outline.bodies() {
        let prologue = if warmed.contains(&index) { &prologue[..] } else { &[] };
        let (bytes, moves) = match &lowering {
            Some(lowering) => lowering.function(index, body, prologue, is_own(body))?,
            None => copied(linked, body, prologue)?,
        };
        code.push(&bytes, if is_own(body) { moves } else { vec![[0, NO_LINES]] });
    }

    let (mut wasm, code_offset) = rebuild(linked, &code, &additions, |payload| match payload {
        _ if let Some(lowering) = &lowering => lowering.section(payload),
        // It only zeroes static arrays. A new memory is zero, and untouched it costs nothing.
        Payload::StartSection { .. } => Ok(Edit::Remove),
        _ => Ok(Edit::Keep),
    })?;
    let (format, pages) = (if memory.memory64 { 2 } else { 1 }, memory.initial);
    let shifts = shifts(&code.moves, outline.code_offset);
    let manifest = format!(
        r#"{{"format":{format},"pages":{pages},"threads":{threads},"codeOffset":{code_offset},"shifts":{shifts}}}"#
    );
    let lines = lines::table(|name| outline.custom_section(name));
    for (name, data) in [(lines::SECTION, &lines[..]), (MANIFEST_SECTION, manifest.as_bytes())] {
        CustomSection { name: name.into(), data: data.into() }.append_to(&mut wasm);
    }
    Ok(wasm)
}
