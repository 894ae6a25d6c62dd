//! Heat spreads through a square plate, whose edges are kept cold.

mod picture;
mod strip;

use picture::Picture;
use strip::Strip;
use tutti_mpi::op::Sum;
use tutti_mpi::{AlignedAllocator, Partition, world};
use wasm_bindgen::prelude::*;
use web_sys::OffscreenCanvas;

pub use wasm_bindgen_rayon::init_thread_pool;

#[global_allocator]
static ALLOCATOR: AlignedAllocator = AlignedAllocator;

/// One rank's part of the simulation.
#[wasm_bindgen]
pub struct Plate {
    side: usize,
    strip: Strip,
    /// Only rank 0 has one.
    picture: Option<Picture>,
}

#[wasm_bindgen]
impl Plate {
    /// A cold plate of `side` by `side` cells. Rank 0 gives the canvas to draw it on.
    #[wasm_bindgen(constructor)]
    pub fn new(side: usize, canvas: Option<OffscreenCanvas>) -> Result<Self, JsValue> {
        let world = world();
        let strip = Strip::new(side, strip::rows_of(world.rank(), world.size(), side));
        let picture = canvas.map(|canvas| Picture::new(&canvas, side)).transpose()?;
        Ok(Self { side, strip, picture })
    }

    /// Makes the cells in a disc as hot as they can be.
    pub fn touch(&mut self, x: f32, y: f32, radius: f32) {
        self.strip.heat_disc(x, y, radius);
    }

    /// Takes some steps in time, and gives the heat that is left in the whole plate.
    pub fn advance(&mut self, steps: u32) -> tutti_mpi::Result<f64> {
        let world = world();
        for _ in 0..steps {
            self.strip.exchange_halos(&world)?;
            self.strip.step();
        }
        let mut heat = self.strip.heat();
        world.all_reduce_in_place(&mut heat, Sum)?;
        Ok(heat)
    }

    /// Each rank colours its own cells, and rank 0 draws them all.
    pub fn draw(&mut self) -> Result<(), JsValue> {
        let (world, own) = (world(), picture::colours(self.strip.cells()));
        let root = world.process_at_rank(0);
        let Some(picture) = &mut self.picture else { return Ok(root.gather_varcount_into(&own)?) };
        let cells = |rank| strip::rows_of(rank, world.size(), self.side).len() * self.side;
        let counts: Vec<_> = (0..world.size()).map(cells).collect();
        root.gather_varcount_into_root(&own, &mut Partition::new(&mut picture.pixels, &counts))?;
        picture.show()
    }
}
