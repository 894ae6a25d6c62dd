//! Makes a Tutti program of the linker's output. pkg/cc/postlink.ts and pkg/guest/postlink.ts are its other side.

mod compiler;
mod lines;
mod lower;
mod program;
mod relocate;
mod shared_windows;
mod warm;

use common::call::{pairs_as_bytes, serve};

/// Takes the linked module, the offsets in its code section at which the user's functions start, and the import
/// that starts a thread, as `module.name`. Gives the program.
#[unsafe(no_mangle)]
extern "C" fn finish() -> bool {
    serve(|[linked, own, spawn]| {
        let own = own.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word) as usize).collect();
        Ok(vec![program::finish(&linked, &own, str::from_utf8(&spawn)?)?])
    })
}

/// Takes the DWARF sections of a program that lacks a line table. Gives that table.
#[unsafe(no_mangle)]
extern "C" fn line_table() -> bool {
    const NAMES: [&str; 5] = [".debug_abbrev", ".debug_info", ".debug_line", ".debug_ranges", ".debug_str"];
    serve(|sections: [_; NAMES.len()]| {
        Ok(vec![lines::table(|name| {
            NAMES.iter().position(|known| *known == name).map(|at| &sections[at][..])
        })])
    })
}

/// Takes a program. Gives one that runs in a part of a shared memory, and its moves.
#[unsafe(no_mangle)]
extern "C" fn relocate() -> bool {
    serve(|[wasm]| {
        let (relocated, moves) = relocate::program(&wasm)?;
        Ok(vec![relocated, pairs_as_bytes(&moves)])
    })
}

/// Takes a program. Gives one that sees the memory of shared windows, its moves, and the module of its accessors.
#[unsafe(no_mangle)]
extern "C" fn share_windows(multi_memory: bool) -> bool {
    serve(|[wasm]| {
        let (rewritten, moves, accessors) = shared_windows::program(&wasm, multi_memory)?;
        Ok(vec![rewritten, pairs_as_bytes(&moves), accessors])
    })
}

/// Takes the compiler. Gives one whose instance can be run many times, and whose memory has at most these pages.
#[unsafe(no_mangle)]
extern "C" fn reusable_compiler(max_pages: u32) -> bool {
    serve(|[wasm]| Ok(vec![compiler::reusable(&wasm, max_pages.into())?]))
}
