//! Reduction operations, and calling those that the program wrote.

use super::buffers::Data;
use super::collectives::Operands;
use super::guest::Argument::Word;
use super::guest::Ptr;
use super::{Binding, Library, abi, current};
use crate::bindings::with_rank;
use crate::buffer::Buffer;
use crate::datatype::Datatype;
use crate::op::{Op, Predefined, UserOp, reduce_local};
use crate::{Result, bail};
use std::rc::Rc;

#[derive(Clone, Copy)]
pub enum Operation {
    Predefined(Predefined),
    Custom { function: u32, commutative: bool },
}

/// The most memory that the elements of one call to the function may span, unless a single one needs more.
const BATCH_BYTES: i64 = 256 << 10;

/// Room around the data, since a function may assign whole structs, padding and all.
const MARGIN: i64 = 64;

/// A program's function, in one reduction. Whichever thread advances that calls it.
struct Callback {
    function: u32,
    commutative: bool,
    /// The handle that the reduction was given, which the function is told.
    datatype: u32,
}

impl UserOp for Callback {
    fn commutative(&self) -> bool {
        self.commutative
    }

    /// The function needs both operands in the program's memory, laid out as the datatype says.
    fn apply(&self, input: &[u8], inout: &mut [u8], datatype: &Datatype) -> Result<()> {
        let (guest, size, extent) = (&current().guest, datatype.size(), datatype.extent());
        let batch = (input.len() / size).min((BATCH_BYTES / extent.abs().max(1)).max(1) as usize);
        let spread = (batch as i64 - 1) * extent;
        // Whole multiples of 16 keep both origins as aligned as any C type needs.
        let low = (datatype.true_lb() + spread.min(0) - MARGIN) & !15;
        let span = (datatype.true_lb() + datatype.true_extent() + spread.max(0) + MARGIN - low + 15) & !15;
        let Ok(bytes) = usize::try_from(16 + 2 * span) else {
            bail!(NoMem, "two elements of {datatype} would span more than the program's memory");
        };
        let block = guest.block(bytes as u64)?;
        let (len_at, type_at) = (Ptr::wide(block.start.address), guest.words(block.start.address + 8));
        let origins = [0, span].map(|start| block.start.address as i64 + 16 + start - low);

        for (input, inout) in input.chunks(batch * size).zip(inout.chunks_mut(batch * size)) {
            let count = input.len() / size;
            let [left, right] = origins.map(|origin| Buffer::new(guest.memory(), origin, count, datatype));
            let right = right?;
            left?.unpack(0, input);
            right.unpack(0, inout);
            // An `int` is the first half of an `MPI_Count`, so this serves both kinds of function.
            guest.put_size(len_at, count)?;
            guest.put_handle(type_at, self.datatype)?;
            guest.call(
                self.function,
                &[origins[0] as u64, origins[1] as u64, len_at.address, type_at.address].map(Word),
            )?;
            right.pack(0, inout);
        }
        Ok(())
    }
}

impl Library {
    pub fn define_ops(&self) {
        for (op, name) in Predefined::ALL {
            if let Some(&(handle, _)) =
                abi::OP_NAMES.iter().find(|(_, known)| known.eq_ignore_ascii_case(name))
            {
                self.objects.set(handle, Operation::Predefined(op));
            }
        }
    }
}

impl Binding {
    #[inline(always)]
    pub fn op(&self, handle: u32, datatype: u32) -> Result<Op> {
        Ok(match self.objects.get(handle)? {
            Operation::Predefined(op) => op.into(),
            Operation::Custom { function, commutative } => {
                Op::User(Rc::new(Callback { function, commutative, datatype }))
            }
        })
    }

    pub fn op_create(&self, function: u32, commute: i32, out: Ptr) -> Result<()> {
        self.give(
            Operation::Custom { function: self.guest.check_function(function)?, commutative: commute != 0 },
            out,
        )
    }

    pub fn op_commutative(&self, op: u32, out: Ptr) -> Result<()> {
        self.guest.put(out, self.op(op, abi::DATATYPE_NULL)?.commutative().into())
    }

    pub fn op_free(&self, op: Ptr) -> Result<()> {
        self.release::<Operation>(op)
    }

    pub fn reduce_local(&self, Operands(input, inout, count, datatype, op): Operands) -> Result<()> {
        let [input, inout] = [input, inout].map(|address| self.buffer(Data(address, count, datatype)));
        let (input, inout, op) = (input?, inout?, self.op(op, datatype)?);
        reduce_local(&input, &inout, &op)?;
        // Inside a reduction's function the engine cannot be entered, and the call goes unnoted.
        _ = with_rank(|rank| Ok(rank.is_strict().then(|| rank.note_reduction(&op, inout.datatype()))));
        Ok(())
    }
}
