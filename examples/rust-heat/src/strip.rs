//! The rows of the plate that one rank has, between two halos: copies of the nearest rows of the ranks above and below.

use rayon::prelude::*;
use std::ops::Range;
use tutti_mpi::{Communicator, Rank, Result, send_receive_into};

/// The share of the difference to a neighbour that flows in a step. Above 1/4 the simulation is unstable.
const FLOW: f32 = 0.2;

pub fn rows_of(rank: Rank, ranks: Rank, side: usize) -> Range<usize> {
    assert!(side >= ranks as usize, "each rank needs a row");
    let start = |rank: Rank| rank as usize * side / ranks as usize;
    start(rank)..start(rank + 1)
}

pub struct Strip {
    width: usize,
    rows: Range<usize>,
    /// Temperatures from 0 to 1, row by row, with the halos. Those beyond the plate's edge stay 0.
    now: Vec<f32>,
    next: Vec<f32>,
}

impl Strip {
    pub fn new(width: usize, rows: Range<usize>) -> Self {
        let cells = vec![0.0; (rows.len() + 2) * width];
        Self { width, rows, now: cells.clone(), next: cells }
    }

    /// Where the rank's own cells lie.
    fn own(&self) -> Range<usize> {
        self.width..self.now.len() - self.width
    }

    pub fn cells(&self) -> &[f32] {
        &self.now[self.own()]
    }

    pub fn heat(&self) -> f64 {
        self.cells().par_iter().map(|&cell| f64::from(cell)).sum()
    }

    pub fn heat_disc(&mut self, x: f32, y: f32, radius: f32) {
        let own = self.own();
        self.now[own].par_chunks_mut(self.width).zip(self.rows.clone()).for_each(|(cells, row)| {
            for (column, cell) in cells.iter_mut().enumerate() {
                if (column as f32 - x).hypot(row as f32 - y) < radius {
                    *cell = 1.0;
                }
            }
        });
    }

    pub fn exchange_halos(&mut self, comm: &Communicator) -> Result<()> {
        let (above, below) = (comm.process_or_null(comm.rank() - 1), comm.process_or_null(comm.rank() + 1));
        let (upper_halo, rest) = self.now.split_at_mut(self.width);
        let (own, lower_halo) = rest.split_at_mut(rest.len() - self.width);
        send_receive_into(&own[..self.width], above, lower_halo, below)?;
        send_receive_into(&own[own.len() - self.width..], below, upper_halo, above)?;
        Ok(())
    }

    /// The pool's threads share the rows. They make no MPI calls.
    pub fn step(&mut self) {
        let (width, own) = (self.width, self.own());
        self.next[own].par_chunks_mut(width).enumerate().for_each(|(row, next)| {
            let [above, here, below] = [0, 1, 2].map(|offset| &self.now[(row + offset) * width..][..width]);
            for x in 1..width - 1 {
                next[x] = here[x] + FLOW * (above[x] + below[x] + here[x - 1] + here[x + 1] - 4.0 * here[x]);
            }
            (next[0], next[width - 1]) = (0.0, 0.0);
        });
        std::mem::swap(&mut self.now, &mut self.next);
    }
}
