//! A type's plan: its bytes as nested runs, with no trace of basic types or constructors.
//!
//! Adjacent runs are merged and evenly spaced ones become loops, so that the same bytes cost the same
//! however the user described them. No piece is empty, except the whole plan of an empty type.

use super::{Datatype, Derived, Family, Repr};
use std::rc::Rc;

/// `size` packed bytes, of which the first lies at `offset` from the first byte of the enclosing piece.
#[derive(Clone)]
pub struct Piece {
    pub offset: i64,
    pub size: usize,
    /// `None` is one run.
    pub node: Option<Rc<Node>>,
}

pub struct Node {
    pub shape: Shape,
    pub facts: Facts,
}

pub enum Shape {
    /// At least two rounds. The body's offset is 0.
    Loop { count: usize, stride: i64, body: Piece },
    /// At least two pieces, each after the number of packed bytes that precede it.
    List(Vec<(usize, Piece)>),
}

#[derive(Clone, Copy)]
pub struct Facts {
    /// All bytes lie in `low..high`, counted from the piece's first byte.
    pub low: i64,
    pub high: i64,
    pub runs: usize,
    /// The moves that it takes if each innermost loop is one.
    pub moves: usize,
    /// Its structure shows that no byte occurs twice.
    pub disjoint: bool,
}

impl Facts {
    /// Whether copies `stride` apart stay clear of each other.
    pub fn clear_at(&self, stride: i64) -> bool {
        stride.abs() >= self.high - self.low
    }
}

impl Piece {
    pub fn run(offset: i64, size: usize) -> Self {
        Self { offset, size, node: None }
    }

    pub fn shape(&self) -> Option<&Shape> {
        self.node.as_deref().map(|node| &node.shape)
    }

    pub fn facts(&self) -> Facts {
        let run = Facts { low: 0, high: self.size as i64, runs: 1, moves: 1, disjoint: true };
        self.node.as_ref().map_or(run, |node| node.facts)
    }

    pub fn shifted(self, by: i64) -> Self {
        Self { offset: self.offset + by, ..self }
    }

    pub fn repeated(self, count: usize, stride: i64) -> Self {
        let (offset, size, inner) = (self.offset, self.size * count, self.facts());
        match self.shape() {
            _ if count == 1 => return self,
            None if stride == self.size as i64 || size == 0 => return Self::run(offset, size),
            Some(Shape::Loop { count: rounds, stride: step, body }) if *rounds as i64 * step == stride => {
                return body.clone().repeated(count * rounds, *step).shifted(offset);
            }
            _ => {}
        }
        let reach = (count as i64 - 1) * stride;
        let facts = Facts {
            low: inner.low + reach.min(0),
            high: inner.high + reach.max(0),
            runs: inner.runs * count,
            moves: if self.node.is_none() { 1 } else { inner.moves * count },
            disjoint: inner.disjoint && inner.clear_at(stride),
        };
        let shape = Shape::Loop { count, stride, body: Self { offset: 0, ..self } };
        Self { offset, size, node: Some(Rc::new(Node { shape, facts })) }
    }

    fn list(pieces: &mut dyn Iterator<Item = Self>) -> Self {
        let mut merged: Vec<Self> = Vec::new();
        for piece in pieces {
            match merged.last_mut() {
                Some(last)
                    if last.node.is_none()
                        && piece.node.is_none()
                        && last.offset + last.size as i64 == piece.offset =>
                {
                    last.size += piece.size;
                }
                _ => merged.push(piece),
            }
        }
        let offset = merged.first().map_or(0, |first| first.offset);
        let mut facts = Facts { low: 0, high: 0, runs: 0, moves: 0, disjoint: true };
        let (mut items, mut size, mut rest) = (Vec::new(), 0, &merged[..]);
        while !rest.is_empty() {
            let (count, stride) = leading_loop(rest);
            let piece = rest[0].clone().repeated(count, stride).shifted(-offset);
            let inner = piece.facts();
            let (low, high) = (piece.offset + inner.low, piece.offset + inner.high);
            facts = Facts {
                low: facts.low.min(low),
                high: facts.high.max(high),
                runs: facts.runs + inner.runs,
                moves: facts.moves + inner.moves,
                disjoint: facts.disjoint
                    && inner.disjoint
                    && (size == 0 || low >= facts.high || high <= facts.low),
            };
            let start = size;
            size += piece.size;
            items.push((start, piece));
            rest = &rest[count..];
        }
        if items.len() < 2 {
            return items.pop().map_or(Self::run(0, 0), |(_, only)| only.shifted(offset));
        }
        Self { offset, size, node: Some(Rc::new(Node { shape: Shape::List(items), facts })) }
    }
}

/// The count and stride of the equal, evenly spaced pieces that `pieces` starts with, if a loop would pay.
fn leading_loop(pieces: &[Piece]) -> (usize, i64) {
    const SHORTEST: usize = 4;
    let [first, second, ..] = pieces else { return (1, 0) };
    let stride = second.offset - first.offset;
    let identity = |piece: &Piece| (piece.size, piece.node.as_ref().map(Rc::as_ptr));
    let continues =
        |pair: &&[Piece]| identity(&pair[1]) == identity(first) && pair[1].offset - pair[0].offset == stride;
    let count = 1 + pieces.windows(2).take_while(continues).count();
    if count >= SHORTEST { (count, stride) } else { (1, 0) }
}

impl Datatype {
    /// The plan of one element, with its offset counted from the type's origin. It is built on first use.
    pub(crate) fn plan(&self) -> Piece {
        match &self.0 {
            _ if self.summary().dense => Piece::run(self.true_lb(), self.size()),
            Repr::Derived(derived) => derived.plan.get_or_init(|| derived.make_plan()).clone(),
            Repr::Basic((basic, _)) => {
                let Family::Pair(value, index) = basic.family() else { unreachable!("only pairs have gaps") };
                let index = Piece::run(self.true_extent() - index.size() as i64, index.size());
                Piece::list(&mut [Piece::run(0, value.size()), index].into_iter())
            }
        }
    }
}

impl Derived {
    fn make_plan(&self) -> Piece {
        let mut blocks = self.layout.blocks.iter().map(|block| {
            block.old.plan().repeated(block.length as usize, block.old.extent()).shifted(block.displacement)
        });
        Piece::list(&mut blocks).repeated(self.layout.count as usize, self.layout.stride)
    }
}
