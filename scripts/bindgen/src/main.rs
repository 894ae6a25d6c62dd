//! `tutti-bindgen INPUT.wasm OUT_DIR` writes `engine.js`, its types and `engine_bg.wasm`. With `--plain` first, it takes
//! any module, and writes what wasm-bindgen's command does by default.
//!
//! wasm-bindgen's command must match the library's version exactly. Calling it as a library from this
//! workspace makes one lock file guarantee that.

use std::error::Error;
use walrus::ir::{AtomicWait, Call, Instr, InstrLocId, VisitorMut, dfs_pre_order_mut};
use walrus::{FunctionBuilder, FunctionId, Module, ValType};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    match args.as_slice() {
        [flag, input, out_dir] if flag == "--plain" => {
            Ok(Bindgen::new().input_path(input).generate(out_dir)?)
        }
        [input, out_dir] => bind_engine(input, out_dir),
        _ => Err("usage: tutti-bindgen [--plain] INPUT.wasm OUT_DIR".into()),
    }
}

fn bind_engine(input: &str, out_dir: &str) -> Result<(), Box<dyn Error>> {
    let mut output = Bindgen::new()
        .input_path(input)
        .out_name("engine")
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        // The C binding calls its copy module through the function table, which is one of these exports.
        .keep_lld_exports(true)
        .generate_output()?;
    forbid_growth(output.wasm_mut())?;
    isolate_waits(output.wasm_mut());
    Ok(output.emit(out_dir)?)
}

/// The standard library bypasses the global allocator for its records of threads, and gets their memory from
/// `memory.grow`. The heap has a fixed size, so that instruction becomes a call of the engine's `take_pages`.
fn forbid_growth(module: &mut Module) -> Result<(), Box<dyn Error>> {
    let func = module.exports.get_func("take_pages")?;
    module.exports.remove("take_pages")?;
    let functions = functions_of(module);
    visit(module, &functions, |instruction| {
        if instruction.is_memory_grow() {
            *instruction = Call { func }.into();
        }
    });
    Ok(())
}

/// At a `memory.atomic.wait`, the baseline compiler of Node 20 overwrites the function's last local. So each wait,
/// the standard library's too, moves into a function that has no use for its locals afterwards.
fn isolate_waits(module: &mut Module) {
    let originals = functions_of(module);
    let mut waits: Vec<AtomicWait> = Vec::new();
    visit(module, &originals, |instruction| {
        if let Instr::AtomicWait(wait) = instruction {
            waits.push(wait.clone());
        }
    });
    let stand_ins = waits.into_iter().enumerate().map(|(number, wait)| {
        let types = [ValType::I32, if wait.sixty_four { ValType::I64 } else { ValType::I32 }, ValType::I64];
        let parameters = types.map(|ty| module.locals.add(ty));
        let mut builder = FunctionBuilder::new(&mut module.types, &types, &[ValType::I32]);
        // The build tells wasm-opt not to inline functions of this name.
        let mut body = builder.name(format!("wait_alone_{number}")).func_body();
        parameters.iter().for_each(|&parameter| _ = body.local_get(parameter));
        body.instr(wait);
        builder.finish(parameters.into(), &mut module.funcs)
    });
    let mut stand_ins = stand_ins.collect::<Vec<_>>().into_iter();
    visit(module, &originals, |instruction| {
        if instruction.is_atomic_wait() {
            *instruction = Call { func: stand_ins.next().expect("one for each wait") }.into();
        }
    });
}

fn functions_of(module: &Module) -> Vec<FunctionId> {
    module.funcs.iter_local().map(|(id, _)| id).collect()
}

/// Hands `edit` every instruction of `functions`, in the same order each time.
fn visit(module: &mut Module, functions: &[FunctionId], edit: impl FnMut(&mut Instr)) {
    struct Editor<F>(F);
    impl<F: FnMut(&mut Instr)> VisitorMut for Editor<F> {
        fn visit_instr_mut(&mut self, instruction: &mut Instr, _: &mut InstrLocId) {
            (self.0)(instruction);
        }
    }
    let mut editor = Editor(edit);
    for &id in functions {
        let function = module.funcs.get_mut(id).kind.unwrap_local_mut();
        dfs_pre_order_mut(&mut editor, function, function.entry_block());
    }
}
